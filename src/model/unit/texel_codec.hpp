#pragma once

#include "scenario/data/shape.hpp"

namespace texelscope {

/// How one channel's stored bits become a result.
struct ChannelCodec {
    ScalarType type = ScalarType::Float32;
    bool normalized = false;
    bool sRGB = false;
    bool tenBits = false;   ///< stored and filtered in 16 bits, of which an unfiltered fetch reads the top 10
    bool alwaysOne = false; ///< the alpha of blocks that have none, in the border too

    bool operator==(const ChannelCodec&) const = default;
};

ChannelCodec channelCodec(const Scenario& scenario, std::size_t channel);

/// The stored bits, sign-extended where the type is signed.
std::uint32_t loadStored(ScalarType type, const std::byte* array, std::size_t index);

/// What an unfiltered fetch returns.
std::uint32_t unfiltered(const ChannelCodec& codec, std::uint32_t stored);

/// The texel's value with no rounding.
double exactValue(const ChannelCodec& codec, std::uint32_t stored);

/// The border colour is first cut down to the texel's format, and then read like any texel.
std::uint32_t storedBorder(const ChannelCodec& codec, float color);

} // namespace texelscope
