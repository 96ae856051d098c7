#include "diagnose/edge_habit.hpp"

#include "scenario/edits/edits.hpp"

#include <cmath>
#include <numeric>

namespace texelscope {
namespace {

/// The place value of the last digit that a person would have typed, from hundredths on.
std::optional<double> lastTypedPlace(double value) {
    constexpr int mostDecimals = 6;
    for (int decimals = 2; decimals <= mostDecimals; ++decimals) {
        const double scale = std::pow(10.0, decimals);
        if (static_cast<float>(std::round(value * scale) / scale) == static_cast<float>(value)) return 1 / scale;
    }
    return std::nullopt;
}

/// Whether the values are (i + shift) / steps, rounded or cut to a few places, and too many fit for that to be luck.
bool typedFrom(const AxisValues& axis, double steps, double shift = 0) {
    constexpr double tooLucky = 0.01;
    constexpr double floatSlack = 1e-7;
    double luck = 1;
    std::size_t telling = 0;
    for (const double value : axis.values) {
        if (value == 0 || value == 1) continue;
        const std::optional<double> place = lastTypedPlace(value);
        if (!place) return false;
        const double lost = (std::round(value * steps - shift) + shift) / steps - value;
        if (lost < -*place / 2 - floatSlack || lost >= *place) return false;
        luck *= std::min(1.5 * *place * steps, 1.0);
        ++telling;
    }
    return telling >= 2 && luck <= tooLucky;
}

bool fits(const AxisValues& axis, double steps) { return axis.allOnEdges(steps) || typedFrom(axis, steps); }

/// Quarters and tenths are places in a large texture, though they happen to be edges too.
bool areRoundProbes(const AxisValues& axis) {
    constexpr double largeTexture = 16;
    constexpr double tenths = 10;
    return axis.size >= largeTexture && (axis.allWhole(4) || axis.allWhole(tenths));
}

std::optional<EdgeHabit> habitOf(const AxisValues& axis, bool normalized) {
    if (!normalized) return axis.allOnEdges() ? std::optional(EdgeHabit{axis.k, "i", 1, 1}) : std::nullopt;
    const double n = axis.size;
    if (axis.allOnCentres(n) || typedFrom(axis, n, halfTexel)) return std::nullopt;
    constexpr double roundedOne = 1 + 1e-6;
    const bool cornerToCorner = n > 1 && fits(axis, n - 1) && axis.lowest() >= 0 && axis.highest() <= roundedOne;
    // 0 alone fits both habits, so this one must reach 1 or be the only one that fits.
    if (cornerToCorner && (isWhole(axis.highest()) || !fits(axis, n)))
        return EdgeHabit{axis.k, "i / (N - 1)", n - 1, n};
    return fits(axis, n) ? std::optional(EdgeHabit{axis.k, "i / N", n, n}) : std::nullopt;
}

/// Whether the edges that are read are those that a reduction or a blur reads, and not those of texels 0 to N - 1.
bool averagesOnPurpose(const AxisValues& axis, const EdgeHabit& habit) {
    if (habit.texelsPerUnit > 1 && areRoundProbes(axis)) return true;
    const double first = std::round(axis.lowest() * habit.steps);
    const double last = std::round(axis.highest() * habit.steps);
    const bool countsTexels = habit.steps == habit.texelsPerUnit;
    if (countsTexels && first + last == axis.size) return true;
    constexpr double largestExact = 1e15;
    if (axis.values.size() < 2 || std::max(-first, last) > largestExact) return false;
    std::int64_t stride = 0;
    for (const double value : axis.values) stride = std::gcd(stride, std::llround(value * habit.steps - first));
    if (stride == 0) return false;
    const std::int64_t phase = (std::llround(first) % stride + stride) % stride;
    const bool middlesOfBlocks = stride % 2 == 0 && (phase == stride / 2 || (countsTexels && phase % 2 == 1));
    const bool withNextTexel = countsTexels && first == 1 && last == axis.size && axis.values.size() > 2;
    return middlesOfBlocks || withNextTexel;
}

/// Every other edge, or every fourth: what a reduction reads, wherever its window starts.
bool skipsEvenly(const AxisValues& axis, const EdgeHabit& habit) {
    const std::optional<double> step = axis.step();
    return step && isWhole(*step * habit.steps / 2) && *step * habit.steps > 1;
}

/// The side of the blocks, if the axis cuts the whole texture into equal ones and fetches at the start of each.
double blockOf(const AxisValues& axis, const EdgeHabit& habit) {
    const double block = std::round(axis.step().value_or(0) * habit.steps);
    const bool coversAll = block * static_cast<double>(axis.values.size()) == axis.size;
    return habit.steps == habit.texelsPerUnit && axis.lowest() == 0 && axis.values.size() > 2 && coversAll ? block : 1;
}

} // namespace

std::vector<EdgeHabit> edgeHabits(const Scenario& scenario, const Axes& axes) {
    std::vector<EdgeHabit> habits;
    std::vector<EdgeHabit> undecided;
    bool averages = false;
    for (const AxisValues& axis : axes) {
        auto habit = habitOf(axis, readsNormalized(scenario));
        if (!habit) continue;
        habit->block = blockOf(axis, *habit);
        if (averagesOnPurpose(axis, *habit)) averages = averages || axis.values.size() > 1;
        else (axis.values.size() == 1 || skipsEvenly(axis, *habit) ? undecided : habits).push_back(*habit);
    }
    // One value, or every other edge, shows no habit of its own, so it follows the other axes.
    if (!averages) habits.insert(habits.end(), undecided.begin(), undecided.end());
    // Whoever adds the half on one axis knows of it, so one odd x beside it is a column of a halving.
    const bool knowsOfCentres = std::ranges::any_of(axes, [&](const AxisValues& axis) {
        return axis.values.size() > 1 && axis.allOnCentres(readsNormalized(scenario) ? axis.size : 1);
    });
    std::erase_if(habits, [&](const EdgeHabit& habit) {
        const AxisValues& axis = *std::ranges::find(axes, habit.k, &AxisValues::k);
        const double edge = std::round(axis.lowest() * habit.steps);
        return knowsOfCentres && habit.k == 0 && axis.values.size() == 1 && std::fmod(edge, 2) == 1;
    });
    std::ranges::sort(habits, {}, &EdgeHabit::k);
    return habits;
}

Scenario atCentres(Scenario scenario, std::span<const EdgeHabit> habits) {
    std::vector<Point> points = scenario.fetch.points.copy();
    for (const EdgeHabit& habit : habits) {
        const double toCentre = habit.block * halfTexel;
        for (Point& point : points)
            point[habit.k] = (std::round(point[habit.k] * habit.steps) + toCentre) / habit.texelsPerUnit;
        if (points.empty()) {
            scenario = withArgumentMapped(std::move(scenario), habit.k, habit.steps / habit.texelsPerUnit,
                                          toCentre / habit.texelsPerUnit);
        }
    }
    scenario.fetch.points = Shared<Point>(std::move(points));
    return scenario;
}

} // namespace texelscope
