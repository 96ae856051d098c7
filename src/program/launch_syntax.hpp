#pragma once

#include "program/tokens.hpp"

namespace texelscope {

/// If `kernel<<<sizes>>>(arguments)` has its first < here, makes it `(configure(sizes), kernel(arguments))`. C++ then
/// chooses the overload and converts the arguments, as nvcc would.
void rewriteLaunch(Tokens& tokens, std::size_t index);

/// If cudaLaunchKernel is called here, drops the cast that hides its kernel's parameters.
void rewriteLaunchCall(Tokens& tokens, std::size_t index);

} // namespace texelscope
