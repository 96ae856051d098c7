#pragma once

#include "support/support.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace texelscope::test {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

} // namespace texelscope::test
