#include "scenario/data/patterns.hpp"

#include "scenario/data/shape.hpp"

#include <cmath>
#include <numbers>
#include <oneapi/tbb/parallel_for.h>

namespace texelscope {

namespace {

struct Place {
    Extent at;
    Extent size;
    std::size_t index = 0;
    std::size_t channel = 0;

    void advance() {
        ++index;
        for (std::size_t axis = 0; axis < 3 && ++at[axis] == size[axis]; ++axis) at[axis] = 0;
    }

    [[nodiscard]] double along(std::size_t axis) const {
        return (static_cast<double>(at[axis]) + 0.5) / static_cast<double>(size[axis]);
    }
};

double noise(const Place& place) {
    std::uint64_t state = (place.index * 4 + place.channel + 1) * 0x9E3779B97F4A7C15ULL;
    state = (state ^ (state >> 31)) * 0xD6E8FEB86659FD93ULL;
    return static_cast<double>((state ^ (state >> 29)) >> 40) / (1 << 24);
}

double card(const Place& place) {
    const double u = place.along(0);
    const double v = place.along(1);
    const auto within = [&](double left, double top, double right, double bottom) {
        return u > left && u < right && v > top && v < bottom;
    };
    if (place.channel == 3) return 1;
    if (within(0.25, 0.18, 0.42, 0.82) || within(0.25, 0.18, 0.75, 0.33) || within(0.25, 0.44, 0.64, 0.57)) return 0.97;
    const double shift = place.size[2] > 1 ? place.along(2) - 0.5 : 0;
    const std::array<double, 3> field{0.08 + 0.85 * u * (1 - 0.2 * v), 0.2 + 0.5 * v + 0.35 * shift,
                                      0.72 - 0.5 * u - 0.4 * shift};
    return field[place.channel];
}

/// From 0 to 1.
double brightness(Pattern pattern, const Place& place) {
    const auto [x, y, z] = place.at;
    switch (pattern) {
    case Pattern::Gradient: return place.channel == 3 ? 1 : place.along(place.channel);
    case Pattern::Checker: return static_cast<double>((x + y + z) % 2);
    case Pattern::Card: return card(place);
    case Pattern::Noise: return noise(place);
    case Pattern::Impulse: return x == place.size[0] / 2 && y == place.size[1] / 2 && z == place.size[2] / 2 ? 1 : 0;
    case Pattern::Rings: {
        double squared = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) squared += (place.along(axis) - 0.5) * (place.along(axis) - 0.5);
        return 0.5 + 0.5 * std::cos(20 * std::numbers::pi * squared + static_cast<double>(place.channel));
    }
    default: return 0;
    }
}

} // namespace

void writePattern(const Data& data, std::span<std::byte> bytes) {
    const Level level{atLeastOne(data.size)};
    const TexelFormat format = dataFormat(data);
    const bool integers = kindOf(data.type) != ChannelKind::Float;
    const double period = integers || data.type == ScalarType::Float16 ? highestOf(data.type) + 1 : 0x1p53;
    const double fullScale = integers ? std::min(highestOf(data.type), 65535.0) : 1;
    const auto valueAt = [&](const Place& place) {
        if (data.pattern != Pattern::Ramp && data.pattern != Pattern::Slices)
            return fullScale * brightness(data.pattern, place);
        const auto count =
            static_cast<double>((data.pattern == Pattern::Ramp ? place.index : 10 * (place.at[2] + 1)) + place.channel);
        return count < period ? count : std::fmod(count, period);
    };
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, level.texels(), 16384), [&](const auto& range) {
        const std::size_t row = range.begin() / level.size[0];
        Place place{
            {range.begin() % level.size[0], row % level.size[1], row / level.size[1]}, level.size, range.begin()};
        for (; place.index != range.end(); place.advance()) {
            for (place.channel = 0; place.channel < format.channels; ++place.channel)
                storeScalar(data.type, bytes.data(), place.index * format.channels + place.channel, valueAt(place));
        }
    });
}

} // namespace texelscope
