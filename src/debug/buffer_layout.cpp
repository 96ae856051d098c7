#include "debug/value_picture.hpp"

#include <cmath>

namespace texelscope {

namespace {

/// For a buffer of structs, whose type is not known. Doubles give themselves away by halves that are no likely floats.
TexelFormat guessedFormat(std::span<const std::byte> bytes) {
    constexpr std::size_t mostLookedAt = 4096;
    if (bytes.size() % sizeof(float) != 0) return {ScalarType::Uint8};
    const auto isLikely = [](double value) { return std::abs(value) > 1e-9 && std::abs(value) < 1e12; };
    std::size_t doubles = 0;
    std::size_t floats = 0;
    for (std::size_t i = 0; i < std::min(bytes.size() / sizeof(double), mostLookedAt); ++i) {
        doubles += isLikely(loadScalar(ScalarType::Float64, bytes.data(), i)) ? 1U : 0U;
        floats += isLikely(loadScalar(ScalarType::Float32, bytes.data(), 2 * i)) ? 1U : 0U;
    }
    return {doubles > 2 * floats ? ScalarType::Float64 : ScalarType::Float32};
}

struct Shape {
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t channels = 1; ///< more where each pixel is several of the buffer's elements
};

/// How well a launch's size and arguments go with a shape of its buffer. 0 for not at all.
int likelihoodOf(const Shape& shape, std::size_t elements, std::size_t elementBytes, const LaunchClues& clues) {
    const std::size_t slices = elements / (shape.width * shape.height * shape.channels);
    const auto isArgument = [&](std::size_t side) { return std::ranges::count(clues.numbers, side) > 0; };
    const auto covers = [&](std::size_t axis, std::size_t side) {
        return side > 1 && (axis == 0 || clues.grid[axis] * clues.block[axis] > 1) &&
               divideUp(side, clues.block[axis]) == clues.grid[axis];
    };
    const bool isFlatLaunch = clues.grid[1] * clues.block[1] == 1;
    const int ofWidth = (clues.rowDistance == shape.width * shape.channels * elementBytes ? 8 : 0) +
                        (covers(0, shape.width) && !isFlatLaunch ? 4 : 0) + (isArgument(shape.width) ? 2 : 0) +
                        (isFlatLaunch && shape.width == clues.block[0] && shape.height == clues.grid[0] ? 1 : 0);
    const bool isRowForEachBlock = isFlatLaunch && shape.height * slices == clues.grid[0];
    const int ofHeight =
        (covers(1, shape.height) ? 4 : 0) + (isArgument(shape.height) ? 2 : 0) + (isRowForEachBlock ? 1 : 0);
    const int ofSlices = slices == 1 ? 2 : covers(2, slices) ? 3 : isArgument(slices) ? 1 : -4;
    // A flat launch's blocks alone say little.
    return ofWidth < 2 ? 0 : std::max(ofWidth + ofHeight + ofSlices - (shape.channels > 1 ? 1 : 0), 1);
}

std::vector<std::size_t> divisorsOf(std::size_t count) {
    std::vector<std::size_t> divisors;
    for (std::size_t low = 1; low * low <= count; ++low) {
        if (count % low == 0) divisors.insert(divisors.end(), {low, count / low});
    }
    return divisors;
}

std::optional<Shape> likeliestShape(std::size_t elements, TexelFormat format, const LaunchClues& clues) {
    // Of two that are as likely, the first argument is the width.
    const auto orderOf = [&](std::size_t side) { return clues.numbers.end() - std::ranges::find(clues.numbers, side); };
    std::optional<Shape> best;
    std::pair<int, std::ptrdiff_t> bestRank{0, std::numeric_limits<std::ptrdiff_t>::max()};
    const std::vector<std::size_t> sides = divisorsOf(elements);
    for (const std::size_t channels : {1U, 2U, 3U, 4U}) {
        for (const std::size_t width : channels == 1 || format.channels == 1 ? sides : std::vector<std::size_t>()) {
            for (const std::size_t height : sides) {
                if (width == 1 || height == 1 || elements / width % height != 0 ||
                    elements / width / height % channels != 0)
                    continue;
                const Shape shape{width, height, channels};
                const std::pair rank(likelihoodOf(shape, elements, format.bytes(), clues), orderOf(width));
                if (rank <= bestRank) continue;
                bestRank = rank;
                best = shape;
            }
        }
    }
    return best;
}

} // namespace

std::optional<std::size_t> BufferLayout::cellAt(std::size_t byte) const {
    const std::size_t row = (byte - offset) / rowDistance();
    const std::size_t column = (byte - offset) % rowDistance() / format.bytes();
    return byte >= offset && column < size[0] && row < size[1] * size[2] ? std::optional(row * size[0] + column)
                                                                         : std::nullopt;
}

std::size_t foldedWidth(std::size_t count) {
    constexpr std::size_t longestRow = 16;
    if (count <= longestRow) return std::max<std::size_t>(count, 1);
    const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(count)));
    return side * side == count ? side : std::bit_ceil(side);
}

BufferLayout fittedLayout(BufferLayout layout, std::size_t bytes) {
    const std::size_t left = bytes - std::min(bytes, layout.offset);
    const std::size_t room =
        std::max<std::size_t>((layout.pitch != 0 ? layout.pitch : left) / layout.format.bytes(), 1);
    layout.size[0] = std::clamp<std::size_t>(layout.size[0], 1, room);
    const std::size_t rows = std::max<std::size_t>(divideUp(left, layout.rowDistance()), 1);
    layout.size[1] = layout.size[1] == 0 ? rows : std::min(layout.size[1], rows);
    layout.size[2] = divideUp(rows, layout.size[1]);
    return layout;
}

BufferLayout layoutOf(const BufferFacts& buffer, std::span<const std::byte> bytes, std::size_t level) {
    BufferLayout layout{.format = buffer.element.value_or(guessedFormat(bytes))};
    if (level < buffer.levels.size()) {
        for (const Extent& earlier : std::span(buffer.levels).first(level))
            layout.offset += texelCount(earlier) * layout.format.bytes();
        layout.size = buffer.levels[level];
        // The layers of a 1D array are the rows of one picture.
        if (layout.size[1] == 1) std::swap(layout.size[1], layout.size[2]);
        return layout;
    }
    const std::size_t elements = std::max<std::size_t>(buffer.bytes / layout.format.bytes(), 1);
    layout.size = {foldedWidth(elements), 0, 1};
    if (buffer.pitch != 0) {
        layout.pitch = buffer.pitch != buffer.rowBytes ? buffer.pitch : 0;
        layout.size = {buffer.rowBytes / layout.format.bytes(), buffer.rowsInSlice, 1};
    } else if (const auto shape =
                   buffer.clues ? likeliestShape(elements, layout.format, *buffer.clues) : std::nullopt) {
        layout.size = {shape->width, shape->height, 1};
        layout.format.channels *= shape->channels;
    }
    return fittedLayout(layout, buffer.bytes);
}

} // namespace texelscope
