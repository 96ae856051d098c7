#include "codegen/code_writer.hpp"

#include "scenario/tables/scalar.hpp"

#include <cmath>

namespace texelscope {

std::string numberLiteral(ScalarType type, double value) {
    if (std::isnan(value)) return std::signbit(value) ? "-NAN" : "NAN";
    if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
    std::string text = formatScalar(type, value);
    if (kindOf(type) != ChannelKind::Float) return text;
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    return type == ScalarType::Float64 ? text : text + "f";
}

std::string floatLiteral(float value) { return numberLiteral(ScalarType::Float32, value); }

} // namespace texelscope
