#include "scenario/tables/scalar.hpp"

#include <Imath/half.h>
#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace texelscope {

namespace {

template <class Action> auto withType(ScalarType type, Action action) {
    switch (type) {
    case ScalarType::Float16: return action(Imath::half(0.0F));
    case ScalarType::Float32: return action(float{});
    case ScalarType::Int8: return action(std::int8_t{});
    case ScalarType::Int16: return action(std::int16_t{});
    case ScalarType::Int32: return action(std::int32_t{});
    case ScalarType::Uint8: return action(std::uint8_t{});
    case ScalarType::Uint16: return action(std::uint16_t{});
    case ScalarType::Uint32: return action(std::uint32_t{});
    case ScalarType::Float64: break;
    }
    return action(double{});
}

} // namespace

bool holds(ScalarType type, double value) {
    if (kindOf(type) != ChannelKind::Float)
        return value == std::trunc(value) && value >= lowestOf(type) && value <= highestOf(type);
    std::array<std::byte, sizeof(double)> stored{};
    storeScalar(type, stored.data(), 0, value);
    return !std::isfinite(value) || std::isfinite(loadScalar(type, stored.data(), 0));
}

double loadScalar(ScalarType type, const std::byte* array, std::size_t index) {
    return withType(type, [&]<class T>(T value) {
        std::memcpy(static_cast<void*>(&value), array + index * sizeof(T), sizeof(T));
        return static_cast<double>(value);
    });
}

void storeScalar(ScalarType type, std::byte* array, std::size_t index, double value) {
    withType(type, [&]<class T>(T stored) {
        if constexpr (std::is_integral_v<T>) {
            using Range = std::numeric_limits<T>;
            stored = std::isnan(value)
                         ? T{}
                         : static_cast<T>(std::clamp<double>(std::round(value), Range::min(), Range::max()));
        } else if constexpr (std::is_same_v<T, double>) {
            stored = value;
        } else {
            stored = static_cast<float>(value);
        }
        std::memcpy(array + index * sizeof(T), &stored, sizeof(T));
    });
}

Bytes packScalars(ScalarType type, std::span<const double> values) {
    Bytes bytes(values.size() * bytesOf(type));
    for (std::size_t i = 0; i < values.size(); ++i) storeScalar(type, bytes.data(), i, values[i]);
    return bytes;
}

Bytes convertScalars(std::span<const std::byte> values, ScalarType from, ScalarType to) {
    const std::size_t count = values.size() / bytesOf(from);
    Bytes bytes(count * bytesOf(to));
    for (std::size_t i = 0; i < count; ++i) storeScalar(to, bytes.data(), i, loadScalar(from, values.data(), i));
    return bytes;
}

std::string formatScalar(ScalarType type, double value) {
    if (kindOf(type) != ChannelKind::Float) return fmt::format("{:.0f}", value);
    if (type == ScalarType::Float64) return fmt::format("{}", value);
    // Text is read as a double and then narrowed; a very few shortest spellings do not survive those two roundings.
    const std::string text = fmt::format("{}", static_cast<float>(value));
    const bool survives =
        std::isnan(value) || static_cast<float>(std::strtod(text.c_str(), nullptr)) == static_cast<float>(value);
    return survives ? text : fmt::format("{}", value);
}

float halfToFloat(std::uint16_t bits) { return imath_half_to_float(bits); }
std::uint16_t floatToHalf(float value) { return imath_float_to_half(value); }

double wordValue(ChannelKind kind, std::uint32_t word) {
    if (kind == ChannelKind::Float) return asFloat(word);
    return kind == ChannelKind::Signed ? static_cast<double>(static_cast<std::int32_t>(word)) : word;
}

std::string formatWord(ChannelKind kind, std::uint32_t word) {
    const double value = wordValue(kind, word);
    return std::isnan(value)
               ? "nan"
               : formatScalar(kind == ChannelKind::Float ? ScalarType::Float32 : ScalarType::Int32, value);
}

} // namespace texelscope
