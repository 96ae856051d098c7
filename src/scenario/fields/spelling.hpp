#pragma once

#include "scenario/values.hpp"

#include <string>

namespace texelscope {

// Values as a scenario file spells them, which is also how a difference between two scenarios is shown.

std::string quotedToml(std::string_view text);
std::string numberToml(ScalarType type, double value);
std::string pointToml(Function function, const Point& point);

} // namespace texelscope
