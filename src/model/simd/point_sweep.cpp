#include "model/simd/point_sweep.hpp"

#include "model/quick/quick_sampler.hpp"
#include "model/simd/lanes.hpp"
#include "model/simd/packing.hpp"
#include "model/simd/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <oneapi/tbb/parallel_for.h>

namespace texelscope {

namespace {

static_assert(blockPoints % lanePadding == 0, "a block's arrays have no padding of their own");

/// Fetches a block at a time: a lane for each fetch finds the texels, and then a lane for each channel blends them.
class BlockSweeper {
public:
    BlockSweeper(const QuickLayout& layout, const QuickSampler& quick, const Coordinates& coordinates,
                 Function function)
        : layout_(layout), quick_(quick), coordinates_(coordinates), slots_(argumentsOf(function)) {}

    void sweepBlock(std::size_t first, std::size_t count, std::size_t components, std::uint32_t* out) {
        takeArguments(first, count);
        const std::size_t channels = layout_.channels;
        // Writing a little past the end is harmless only within our own buffer.
        const bool direct = components == channels && count == blockPoints;
        std::uint32_t* words = direct ? out : words_.data();
        if (layout_.choosesLevel || layout_.codec.sRGB) {
            for (std::size_t i = 0; i < count; ++i) fetchSingly(i, words);
        } else {
            const bool anyUnplaced = locateLanes(layout_, arguments_, count, footprints_);
            const bool anyUnblended = readLanes(count, words);
            for (std::size_t i = 0; (anyUnplaced || anyUnblended) && i < count; ++i) {
                if (footprints_.unresolved[i] != 0 ||
                    (anyUnblended && hasUnresolvedLane(words + i * channels, channels)))
                    fetchSingly(i, words);
            }
        }
        if (!direct) copyComponents(words, channels, count, components, out);
    }

private:
    /// The coordinates are already rounded to their types.
    static void convert(const Argument& slot, std::span<const double> values, std::uint32_t* out) {
        const auto asInteger = [](double value) {
            return static_cast<std::uint32_t>(static_cast<std::int32_t>(value));
        };
        if (slot.isInteger()) std::ranges::transform(values, out, asInteger);
        else narrowLanes(values, out);
    }

    void transformRow(std::size_t k, const Point& rowStart, std::span<const double> xs, std::uint32_t* out) const {
        const float slope = coordinates_.transform().rows[k][0];
        const float rest = coordinates_.transform().rowPart(k, rowStart);
        std::ranges::transform(xs, out, [&](double x) {
            const float value = std::fma(slope, static_cast<float>(x), rest);
            return slots_[k].isInteger() ? argumentWord(slots_[k], value) : asWord(value);
        });
    }

    void takeArguments(std::size_t first, std::size_t count) {
        const std::size_t width = coordinates_.shape()[0];
        for (std::size_t done = 0; done < count;) {
            const std::size_t column = (first + done) % width;
            const std::size_t length = std::min(count - done, width - column);
            const Point rowStart = coordinates_.isList() ? Point() : coordinates_.beforeTransform(first + done);
            for (std::size_t k = 0; k < slots_.size(); ++k) {
                std::uint32_t* words = &arguments_[k][done];
                const std::span values(coordinates_.axis(k));
                if (k < coordinates_.transform().moved)
                    transformRow(k, rowStart, std::span(coordinates_.axis(0)).subspan(column, length), words);
                else if (coordinates_.isList()) convert(slots_[k], values.subspan(first + done, length), words);
                else if (k == 0) convert(slots_[k], values.subspan(column, length), words);
                else std::fill_n(words, length, argumentWord(slots_[k], rowStart[k]));
            }
            done += length;
        }
    }

    /// Returns whether any lane is unresolved.
    bool readLanes(std::size_t count, std::uint32_t* words) {
        const std::size_t lanes = count * layout_.channels;
        if (!layout_.filters) {
            decodeLanes(layout_.codec, picked(0, count), lanes, words);
            return false;
        }
        std::array<QuadRun, 2> both;
        const std::span quads = std::span(both).first(layout_.addressing == Addressing::Volume ? 2 : 1);
        for (std::size_t q = 0; q < quads.size(); ++q) {
            quads[q] = {.xFraction = footprints_.xFraction.data(),
                        .yFraction = {footprints_.yFraction.data()},
                        .total = {quads.size() > 1 ? footprints_.totals[q].data() : nullptr, fullWeight}};
            for (std::size_t corner = 0; corner < 4; ++corner) quads[q].texels[corner] = picked(4 * q + corner, count);
        }
        return blendLanes(layout_.codec, quads, lanes, words);
    }

    const std::byte* picked(std::size_t tap, std::size_t count) {
        const auto texelBytes = static_cast<std::size_t>(layout_.level.axes[0].strideBytes);
        std::byte* texels = &picks_[tap * blockPoints * texelBytes];
        pickTexels(layout_.level.texels, std::span(footprints_.texels[tap]).first(count),
                   std::span(layout_.border).first(texelBytes), texels);
        return texels;
    }

    void fetchSingly(std::size_t i, std::uint32_t* words) const {
        ArgumentWords arguments{};
        for (std::size_t k = 0; k < slots_.size(); ++k) arguments[k] = arguments_[k][i];
        const Words result = quick_.fetch(arguments);
        for (std::size_t channel = 0; channel < layout_.channels; ++channel)
            words[i * layout_.channels + channel] = result[channel];
    }

    static constexpr std::size_t cacheLine = 64;

    alignas(cacheLine) BlockArguments arguments_{};
    BlockFootprints footprints_{};
    std::array<std::byte, std::tuple_size_v<decltype(BlockFootprints::texels)> * blockPoints * sizeof(Words)> picks_{};
    BlockFootprints::ForChannels<std::uint32_t> words_{};
    const QuickLayout& layout_;
    const QuickSampler& quick_;
    const Coordinates& coordinates_;
    std::span<const Argument> slots_;
};

} // namespace

void sweepPoints(const Sampler& sampler, const Coordinates& coordinates, std::size_t components,
                 std::span<std::uint32_t> out) {
    const std::optional<QuickLayout> layout = quickLayout(sampler);
    if (!layout) {
        forEachFetch(coordinates.size(), [&](std::size_t i) {
            std::copy_n(sampler.fetch(coordinates.at(i)).begin(), components, &out[i * components]);
        });
        return;
    }
    const QuickSampler quick(sampler);
    // Enough to pay for clearing a sweeper's buffers.
    constexpr std::size_t taskPoints = 32 * blockPoints;
    tbb::parallel_for(std::size_t{0}, coordinates.size(), taskPoints, [&](std::size_t start) {
        BlockSweeper sweeper(*layout, quick, coordinates, sampler.scenario().fetch.function);
        const std::size_t end = std::min(start + taskPoints, coordinates.size());
        for (std::size_t first = start; first < end; first += blockPoints)
            sweeper.sweepBlock(first, std::min(blockPoints, end - first), components, &out[first * components]);
    });
}

} // namespace texelscope
