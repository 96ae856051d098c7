#pragma once

#include "diagnose/outline.hpp"
#include "program/check.hpp"

namespace texelscope {

/// A sentence on how the program ended, and how much it did.
std::string describeEnd(const CheckResult& result);

} // namespace texelscope
