#pragma once

#include <string>
#include <string_view>

namespace texelscope {

/// The very source that the product runs, as one text: a built-in file such as "labs/table.cuh", with each of the
/// project's own files that it includes put in its place.
std::string kernelText(std::string_view name);

} // namespace texelscope
