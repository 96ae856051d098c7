#pragma once

#include <cstdint>
#include <set>
#include <string>

namespace texelscope {

// Each puts spaces in the place of what it leaves out, so lines and offsets stay the same.

std::string withoutComments(std::string text);
/// Also without the lines that conditions skip.
std::string withoutDirectives(std::string text, const std::set<std::uint32_t>& skippedLines);

} // namespace texelscope
