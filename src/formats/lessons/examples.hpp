#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace texelscope {

/// The example programs, by file name.
std::vector<std::string> exampleNames();

/// An example as a student meets it, or once it is fixed: one side of each `#ifdef FIXED`, and no hint of the other.
/// Throws UserError for an unknown name.
std::string exampleText(std::string_view name, bool fixed);

} // namespace texelscope
