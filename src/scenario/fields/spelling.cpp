#include "scenario/fields/spelling.hpp"

#include "base/toml_library.hpp"
#include "scenario/fetches/coordinates.hpp"

#include <cmath>
#include <fmt/ranges.h>
#include <sstream>

namespace texelscope {

std::string quotedToml(std::string_view text) {
    const toml::value<std::string> value{std::string(text)};
    std::ostringstream out;
    out << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
    return out.str();
}

std::string numberToml(ScalarType type, double value) {
    // The parser drops the sign of a bare -nan.
    if (std::isnan(value) && std::signbit(value)) return "\"-nan\"";
    const std::string text = formatScalar(type, value);
    const bool looksWhole = text.find_first_not_of("-0123456789") == std::string::npos;
    return kindOf(type) == ChannelKind::Float && looksWhole ? text + ".0" : text;
}

std::string pointToml(Function function, const Point& point) {
    std::vector<std::string> numbers;
    for (const Argument& argument : argumentsOf(function))
        numbers.push_back(
            numberToml(argument.isInteger() ? ScalarType::Int32 : ScalarType::Float64, point[numbers.size()]));
    return fmt::format("[{}]", fmt::join(numbers, ", "));
}

} // namespace texelscope
