#include "model/simd/point_sweep.hpp"

#include "model/simd/block_fetcher.hpp"
#include "model/simd/packing.hpp"
#include "model/simd/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <oneapi/tbb/parallel_for.h>

namespace texelscope {

namespace {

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
        fetcher_.fetch(layout_, quick_, count, words);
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
                std::uint32_t* words = &fetcher_.arguments[k][done];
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

    BlockFetcher fetcher_;
    BlockFetcher::Results words_{};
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
