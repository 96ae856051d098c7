#pragma once

#include "resources.hpp"

namespace texelscope::inject {

/// The name under which the code that holds this kernel is kept beside the log. Empty if that code is not known.
std::string imageOf(CUfunction function);

} // namespace texelscope::inject
