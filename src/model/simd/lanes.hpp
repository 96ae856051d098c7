#pragma once

#include "model/unit/texel_codec.hpp"
#include "outcome/outcome.hpp"

namespace texelscope {

// The vectorized inner loops. Each lane is one channel of one sample, so texels stay interleaved as they are stored.
// Inputs and outputs must have room for `lanePadding` more values than are asked for.

constexpr std::size_t lanePadding = 64;

/// One quad for every lane of a run along x.
struct QuadRun {
    std::array<const std::byte*, 4> texels{};
    const std::int32_t* xFraction = nullptr;
    int yFraction = 0;
    int total = 0;
    std::span<const std::byte> upcoming; ///< memory that the next run will probably read
};

/// Same bits as `unfiltered`, for any codec but sRGB.
void decodeLanes(const ChannelCodec& codec, const std::byte* stored, std::size_t count, std::uint32_t* out);

/// Same bits as `blend`, for any codec but sRGB. Lanes with non-finite, denormal or negative-zero values are left to
/// the scalar path: they get `unresolvedLane`, and the function returns true if there were any.
bool blendLanes(const ChannelCodec& codec, std::span<const QuadRun> quads, std::size_t count, std::uint32_t* out);
constexpr std::uint32_t unresolvedLane = 0xFFFFFFFF;

/// Adds interleaved words to each component's statistics. Needs no padding.
void measureLanes(std::span<const std::uint32_t> words, ChannelKind kind, std::span<ComponentStatistics> components);

} // namespace texelscope
