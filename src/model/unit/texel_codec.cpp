#include "model/unit/texel_codec.hpp"

#include "model/unit/srgb.hpp"

#include <algorithm>
#include <cmath>

namespace texelscope {

namespace {

std::uint32_t halfTowardZero(float value) {
    const std::uint16_t nearest = floatToHalf(value);
    return std::abs(halfToFloat(nearest)) > std::abs(value) ? nearest - 1U : nearest;
}

std::uint32_t normalizedBorder(const ChannelCodec& codec, float color) {
    const double top = highestOf(codec.type);
    const double value =
        std::isnan(color) ? 0 : std::clamp<double>(color, kindOf(codec.type) == ChannelKind::Signed ? -1 : 0, 1);
    if (codec.sRGB) return srgbBorderCode(static_cast<float>(value));
    const double steps = 16 * (top + 1);
    const double magnitude = std::ceil(std::floor(std::abs(value) * steps) / steps * top - 0.5);
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(std::copysign(magnitude, value)));
}

} // namespace

ChannelCodec channelCodec(const Scenario& scenario, std::size_t channel) {
    const StorageFormat storage = storageOf(scenario);
    const TexelFormat format = storage.texel;
    const bool normalized = kindOf(format.type) != ChannelKind::Float && resultKind(scenario) == ChannelKind::Float;
    const bool alpha = format.channels > 1 && channel == format.channels - 1;
    return {format.type, normalized, normalized && scenario.texture.sRGB && format.type == ScalarType::Uint8 && !alpha,
            storage.family == KindFamily::TenBits && !alpha,
            storage.family == KindFamily::Blocks && channel >= 3 && info(storage.compression).channels < 4};
}

std::uint32_t loadStored(ScalarType type, const std::byte* array, std::size_t index) {
    const auto load = [&]<class T>(T value) {
        std::memcpy(&value, array + index * sizeof(T), sizeof(T));
        return static_cast<std::uint32_t>(+value);
    };
    switch (type) {
    case ScalarType::Int8: return load(std::int8_t{});
    case ScalarType::Uint8: return load(std::uint8_t{});
    case ScalarType::Int16: return load(std::int16_t{});
    case ScalarType::Uint16:
    case ScalarType::Float16: return load(std::uint16_t{});
    default: return load(std::uint32_t{});
    }
}

std::uint32_t unfiltered(const ChannelCodec& codec, std::uint32_t stored) {
    if (codec.type == ScalarType::Float16) {
        const bool notANumber = (stored & 0x7FFF) > 0x7C00;
        return notANumber ? (stored & 0x8000) << 16 | 0x7F800000 | (stored & 0x3FF) << 13
                          : asWord(halfToFloat(static_cast<std::uint16_t>(stored)));
    }
    if (codec.sRGB) return asWord(static_cast<float>(srgbEntry(stored).value) / 16384);
    if (codec.tenBits) return asWord(static_cast<float>(stored >> 6) / 1023);
    if (!codec.normalized) return stored;
    return asWord(std::max(
        static_cast<float>(static_cast<std::int32_t>(stored)) / static_cast<float>(highestOf(codec.type)), -1.0F));
}

double exactValue(const ChannelCodec& codec, std::uint32_t stored) {
    if (codec.tenBits) return (stored >> 6) / 1023.0;
    if (!codec.normalized) return wordValue(kindOf(codec.type), unfiltered(codec, stored));
    const double value = std::max(static_cast<std::int32_t>(stored) / highestOf(codec.type), -1.0);
    return codec.sRGB ? srgbToLinear(value) : value;
}

std::uint32_t storedBorder(const ChannelCodec& codec, float color) {
    if (codec.type == ScalarType::Float16) return halfTowardZero(codec.alwaysOne ? 1 : color);
    if (codec.normalized) return normalizedBorder(codec, color);
    const std::uint32_t bits = asWord(color);
    return loadStored(codec.type, reinterpret_cast<const std::byte*>(&bits), 0);
}

} // namespace texelscope
