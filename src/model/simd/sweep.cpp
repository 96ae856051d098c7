#include "model/simd/sweep.hpp"

#include "model/quick/quick_sampler.hpp"
#include "model/simd/lanes.hpp"
#include "model/simd/packing.hpp"
#include "model/simd/point_sweep.hpp"
#include "model/simd/windows.hpp"

#include <algorithm>
#include <oneapi/tbb/parallel_for.h>

namespace texelscope {

namespace {

constexpr std::size_t runLength = 1024;

/// What every row of a grid has in common on one mip level: the addressing along x, worked out once.
struct Columns {
    std::array<std::vector<std::int32_t>, 2> index;
    std::vector<std::int32_t> fraction; ///< repeated for each channel
    std::optional<Windows> windows;

    Columns(const Sampler& sampler, std::size_t level, const std::vector<double>& xs) {
        const Axis axis = sampler.axis(level, 0);
        const std::size_t channels = sampler.format().channels;
        for (auto& side : index) side.resize(xs.size());
        fraction.resize(xs.size() * channels + lanePadding);
        for (std::size_t column = 0; column < xs.size(); ++column) {
            const AxisStep step = stepAlong(axis, xs[column]);
            index[0][column] = static_cast<std::int32_t>(step.index[0]);
            index[1][column] = static_cast<std::int32_t>(step.index[1]);
            std::fill_n(&fraction[column * channels], channels, static_cast<std::int32_t>(step.fraction));
        }
        if (sampler.filters() && sampler.format().type == ScalarType::Float32)
            windows = windowsFor(index, sampler.levels()[level].size[0], channels);
    }
};

/// Sweeps the same run of columns down many rows. Unless they can be read through windows, texels are first copied next
/// to each other, and those copies are kept since neighbouring rows read the same texture rows.
class RunSweeper {
public:
    RunSweeper(const Sampler& sampler, const QuickSampler& quick, const Coordinates& coordinates,
               std::span<const Columns> columns, std::size_t first, std::size_t count)
        : sampler_(sampler), quick_(quick), coordinates_(coordinates), columns_(columns), first_(first), count_(count),
          leftmost_(static_cast<std::size_t>(
              std::max(0, std::ranges::min(std::span(columns[0].index[0]).subspan(first, count))))),
          channels_(sampler.format().channels), words_(count * channels_ + lanePadding) {
        const std::size_t scalarBytes = bytesOf(sampler.format().type);
        for (std::size_t channel = 0; channel < channels_; ++channel)
            std::memcpy(&border_[channel * scalarBytes], &sampler.border()[channel], scalarBytes);
    }

    void sweepRow(std::size_t row, std::size_t components, std::uint32_t* out) {
        const std::size_t start = row * coordinates_.shape()[0] + first_;
        // Writing a little past the end is harmless only within our own buffer.
        const bool direct = components == channels_ && count_ * channels_ % lanePadding == 0;
        std::uint32_t* words = direct ? out : words_.data();
        rowStart_ = coordinates_.at(start);
        const Footprint footprint = sampler_.footprint(rowStart_);
        const bool isLast = start + coordinates_.shape()[0] >= coordinates_.size();
        const std::uint32_t* nextWords = direct && !isLast ? out + coordinates_.shape()[0] * components : words;
        if (!sampler_.filters()) {
            readRow(footprint.taps[0], words, nextWords);
        } else if (blendRow(footprint, words, nextWords)) {
            for (std::size_t i = 0; i < count_; ++i) {
                if (hasUnresolvedLane(words + i * channels_, channels_)) fetchSingly(i, words);
            }
        }
        if (!direct) copyComponents(words, channels_, count_, components, out);
    }

private:
    struct Pick {
        std::array<std::int64_t, 4> key{-2};
        std::size_t lastUse = 0;
        Bytes texels;
    };

    void fetchSingly(std::size_t column, std::uint32_t* words) const {
        const Function function = sampler_.scenario().fetch.function;
        Point point = rowStart_;
        point[0] = coordinates_.axis(0)[first_ + column];
        std::copy_n(quick_.fetch(argumentWords(function, point)).begin(), channels_, words + column * channels_);
    }

    void readRow(const Tap& tap, std::uint32_t* words, const std::uint32_t* nextWords) {
        if (sampler_.format().bytes() == sizeof(Words) && rowOf(tap) != nullptr)
            pickResults(rowOf(tap), columnTexels(tap, 0), border_.data(), {nextRowOf(tap), nextWords}, words);
        else decodeLanes(sampler_.codec(0), picked(tap, 0), count_ * channels_, words);
    }

    /// Returns whether any lane is unresolved.
    bool blendRow(const Footprint& footprint, std::uint32_t* words, const std::uint32_t* nextWords) {
        const Tap& lower = footprint.taps[0];
        const Tap& upper = footprint.taps[3];
        const Columns& columns = columns_[lower.level];
        if (footprint.tapCount > 4 || !columns.windows || rowOf(lower) == nullptr || rowOf(upper) == nullptr)
            return blendPicks(footprint, words);
        const Windows& windows = *columns.windows;
        const std::size_t firstLane = first_ * channels_;
        const WindowRun run{.rows = {rowOf(lower), rowOf(upper)},
                            .windowStart = &windows.start[firstLane / windows.lanes],
                            .within = {&windows.within[0][firstLane], &windows.within[1][firstLane]},
                            .xFraction = &columns.fraction[firstLane],
                            .yFraction = static_cast<int>(footprint.steps[0][1].fraction),
                            .upcoming = {nextRowOf(upper), nextWords}};
        const bool anyUnresolved = blendWindows(run, count_ * channels_, words);
        for (const std::size_t column : windows.misfitsAmong(first_, count_)) fetchSingly(column - first_, words);
        return anyUnresolved;
    }

    bool blendPicks(const Footprint& footprint, std::uint32_t* words) {
        std::array<QuadRun, 4> quads;
        for (std::size_t i = 0; i < footprint.tapCount; ++i) {
            const Tap& tap = footprint.taps[i];
            QuadRun& quad = quads[i / 4];
            quad.texels[i % 4] = picked(tap, i % 2);
            quad.total.shared += static_cast<int>(tap.weight);
            quad.xFraction = &columns_[tap.level].fraction[first_ * channels_];
            quad.yFraction.shared = static_cast<int>(footprint.steps[tap.level - footprint.level.level][1].fraction);
        }
        std::size_t quadCount = footprint.tapCount / 4;
        // Where only the second level has two slices, a quad with no weight keeps them a pair.
        if (quadCount == 3 && footprint.taps[4].level != footprint.taps[0].level) {
            quads[quadCount++] = quads[1];
            quads[1].total.shared = 0;
        }
        quads[0].upcoming = rowAfter(footprint.taps[3]);
        return blendLanes(sampler_.codec(0), std::span(quads).first(quadCount), count_ * channels_, words);
    }

    std::span<const std::byte> rowAfter(const Tap& tap) const {
        if (tap.level != 0 || tap.texel[1] == borderIndex || tap.texel[2] == borderIndex) return {};
        const std::size_t start = sampler_.levels()[0].index(leftmost_, static_cast<std::size_t>(tap.texel[1]) + 1,
                                                             static_cast<std::size_t>(tap.texel[2]));
        const std::span memory = sampler_.memory().view();
        return memory.subspan(std::min(start * sampler_.format().bytes(), memory.size()));
    }

    /// The left or right texel of every column, from the tap's row.
    const std::byte* picked(const Tap& tap, std::size_t side) {
        const std::array key{static_cast<std::int64_t>(tap.level), tap.texel[1], tap.texel[2],
                             static_cast<std::int64_t>(side)};
        const std::span pool = std::span(picks_).first(sampler_.filters() ? (columns_.size() > 1 ? 16 : 8) : 1);
        auto found = std::ranges::find(pool, key, &Pick::key);
        if (found == pool.end()) {
            found = std::ranges::min_element(pool, {}, &Pick::lastUse);
            found->key = key;
            found->texels.resize((count_ + lanePadding) * sampler_.format().bytes());
            pickTexels(rowOf(tap), columnTexels(tap, side), std::span(border_).first(sampler_.format().bytes()),
                       found->texels.data());
        }
        found->lastUse = ++clock_;
        return found->texels.data();
    }

    std::span<const std::int32_t> columnTexels(const Tap& tap, std::size_t side) const {
        return std::span(columns_[tap.level].index[side]).subspan(first_, count_);
    }

    /// The last row stands in for its own next.
    const std::byte* nextRowOf(Tap tap) const {
        if (static_cast<std::size_t>(tap.texel[1]) + 1 < sampler_.levels()[tap.level].size[1]) ++tap.texel[1];
        return rowOf(tap);
    }

    /// Null for a row of the border.
    const std::byte* rowOf(const Tap& tap) const {
        if (tap.texel[1] == borderIndex || tap.texel[2] == borderIndex) return nullptr;
        const std::size_t texel = sampler_.levels()[tap.level].index(0, static_cast<std::size_t>(tap.texel[1]),
                                                                     static_cast<std::size_t>(tap.texel[2]));
        return &sampler_.memory()[texel * sampler_.format().bytes()];
    }

    const Sampler& sampler_;
    const QuickSampler& quick_;
    const Coordinates& coordinates_;
    std::span<const Columns> columns_;
    std::size_t first_;
    std::size_t count_;
    std::size_t leftmost_;
    std::size_t channels_;
    std::vector<std::uint32_t> words_;
    std::array<std::byte, 16> border_{};
    std::array<Pick, 16> picks_;
    Point rowStart_{};
    std::size_t clock_ = 0;
};

bool sweepsByRows(const Sampler& sampler, const Coordinates& coordinates) {
    const Function function = sampler.scenario().fetch.function;
    const bool blendsIntegers = sampler.filters() && resultKind(sampler.scenario()) != ChannelKind::Float;
    return !blendsIntegers && !info(function).takesGradients() && !info(function).readsSurface() &&
           !coordinates.isList() && !coordinates.isTransformed() && !sampler.isCube() && !info(function).gathers &&
           !sampler.codec(0).sRGB && !sampler.codec(0).tenBits && canRead(function, sampler.geometry());
}

} // namespace

void forEachFetch(std::size_t count, const std::function<void(std::size_t)>& fetch) {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, 128), [&](const auto& range) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) fetch(i);
    });
}

void sweep(const Sampler& sampler, const Coordinates& coordinates, std::size_t components,
           std::span<std::uint32_t> out) {
    const bool addsAlpha =
        sampler.codec(3).alwaysOne && components > std::max<std::size_t>(sampler.format().channels, 3);
    if (addsAlpha || !sweepsByRows(sampler, coordinates)) {
        sweepPoints(sampler, coordinates, components, out);
        return;
    }
    const QuickSampler quick(sampler);
    std::vector<Columns> columns;
    columns.reserve(sampler.levels().size());
    for (std::size_t level = 0; level < sampler.levels().size(); ++level)
        columns.emplace_back(sampler, level, coordinates.axis(0));

    constexpr std::size_t bandHeight = 32;
    const std::size_t width = coordinates.shape()[0];
    const std::size_t rows = coordinates.size() / width;
    const std::size_t runs = divideUp(width, runLength);
    tbb::parallel_for(std::size_t{0}, runs * divideUp(rows, bandHeight), [&](std::size_t tile) {
        const std::size_t first = tile % runs * runLength;
        const std::size_t top = tile / runs * bandHeight;
        RunSweeper sweeper(sampler, quick, coordinates, columns, first, std::min(runLength, width - first));
        for (std::size_t row = top; row < std::min(top + bandHeight, rows); ++row)
            sweeper.sweepRow(row, components, &out[(row * width + first) * components]);
    });
}

} // namespace texelscope
