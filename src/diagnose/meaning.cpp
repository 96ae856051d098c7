#include "diagnose/meaning.hpp"

#include "diagnose/edge_habit.hpp"
#include "diagnose/wording.hpp"
#include "scenario/fetches/places.hpp"
#include "scenario/surface/surface_functions.hpp"

#include <cmath>
#include <map>

namespace texelscope {
namespace {

/// Each texel's share of a fetch, by its place in the data. The border colour is `borderIndex`.
using Shares = std::map<std::int64_t, double>;

/// One argument, as its author reads it.
struct MeantAxis {
    std::int64_t size = 1;
    double unit = 1;
    bool isInteger = false;
    bool blends = false;
    AddressMode mode = AddressMode::Clamp;
};

struct Reading {
    Shares shares;
    std::array<bool, 3> blended{};
    bool outside = false;
};

AddressMode meantMode(const Scenario& scenario, std::size_t k) {
    const Role role = argumentsOf(scenario.fetch.function)[k].role;
    if (role == Role::Layer) return AddressMode::Clamp;
    if (statesAddressMode(scenario.texture, k)) return scenario.texture.addressMode[k];
    if (role == Role::Index) return AddressMode::Border;
    return scenario.texture.normalizedCoords ? AddressMode::Wrap : AddressMode::Clamp;
}

std::vector<MeantAxis> meantAxes(const Scenario& scenario) {
    std::vector<MeantAxis> axes;
    for (std::size_t k = 0; k < placeArguments(scenario); ++k) {
        const bool isInteger = argumentsOf(scenario.fetch.function)[k].isInteger();
        axes.push_back({static_cast<std::int64_t>(placeSize(scenario)[k]), texelsPerUnit(scenario, k), isInteger,
                        !isInteger && scenario.texture.filterMode == FilterMode::Linear, meantMode(scenario, k)});
    }
    return axes;
}

/// What rescaling a float coordinate can move, and nobody means.
constexpr double negligibleShare = 0.02;

Reading read(std::span<const MeantAxis> axes, const Point& point) {
    constexpr double farOutside = 1e12;
    constexpr double roundingSlack = 2e-3;
    Reading reading{.shares = {{0, 1}}};
    std::int64_t stride = 1;
    for (std::size_t k = 0; k < axes.size(); ++k) {
        const MeantAxis& axis = axes[k];
        const double place = std::clamp(sanitized(point[k]) * axis.unit, -farOutside, farOutside);
        const double lower = std::floor(axis.blends ? place - 0.5 : place + roundingSlack);
        const double fraction = axis.blends ? place - 0.5 - lower : 0;
        Shares shares;
        for (const auto& [side, part] : {std::pair{0, 1 - fraction}, {1, fraction}}) {
            const std::int64_t index = static_cast<std::int64_t>(lower) + side;
            const std::int64_t texel = applyAddressMode(index, axis.size, axis.mode);
            reading.outside = reading.outside || (texel != index && part > negligibleShare);
            for (const auto& [sofar, share] : reading.shares)
                shares[sofar == borderIndex || texel == borderIndex ? borderIndex : sofar + texel * stride] +=
                    share * part;
        }
        reading.shares = std::move(shares);
        reading.blended[k] = axis.size > 1 && std::min(fraction, 1 - fraction) > negligibleShare;
        stride *= axis.size;
    }
    return reading;
}

bool agree(Shares wanted, const Shares& got) {
    for (const auto& [texel, share] : got) wanted[texel] -= share;
    return std::ranges::all_of(wanted, [](const auto& left) { return std::abs(left.second) <= 3 * negligibleShare; });
}

std::string endsFiltering(const Scenario& meant, const Scenario& fixed, std::size_t k) {
    if (fixed.texture.filterMode == FilterMode::Point || info(fixed.fetch.function).takesIndex())
        return "This ends the filtering: a fetch between texels gets one of them, not a blend.";
    return fmt::format("This ends the filtering along {}.", argumentsOf(meant.fetch.function)[k].name);
}

constexpr std::string_view changesEdges = "This changes what a fetch past the edge gets.";

bool stillBlends(std::span<const MeantAxis> axes, std::size_t k) { return k < axes.size() && axes[k].blends; }

/// The automatic grid stands for any fetch at all.
std::string lossAnywhere(const Scenario& meant, const Scenario& fixed) {
    const std::vector<MeantAxis> before = meantAxes(meant);
    const std::vector<MeantAxis> after = meantAxes(fixed);
    for (std::size_t k = 0; k < before.size(); ++k) {
        if (before[k].blends && before[k].size > 1 && !stillBlends(after, k)) return endsFiltering(meant, fixed, k);
        if (statesAddressMode(meant.texture, k) && meant.texture.addressMode[k] != fixed.texture.addressMode[k] &&
            !before[k].isInteger)
            return std::string(changesEdges);
    }
    return {};
}

std::string lossAtTheFetches(const Scenario& meant, const Scenario& fixed) {
    constexpr std::string_view readsOthers = "This reads other texels than those asked for.";
    constexpr std::size_t mostCompared = 1024;
    const Coordinates asked(meant);
    const Coordinates made(fixed);
    if (asked.size() != made.size()) return std::string(readsOthers);
    const std::vector<MeantAxis> before = meantAxes(meant);
    const std::vector<MeantAxis> after = meantAxes(fixed);
    for (const std::size_t sample : asked.spread(mostCompared)) {
        const Reading wanted = read(before, asked.at(sample));
        if (agree(wanted.shares, read(after, made.at(sample)).shares)) continue;
        for (std::size_t k = 0; k < before.size(); ++k) {
            if (wanted.blended[k] && !stillBlends(after, k)) return endsFiltering(meant, fixed, k);
        }
        return std::string(wanted.outside ? changesEdges : readsOthers);
    }
    return {};
}

std::string lossOfAbility(const Scenario& meant, const Scenario& fixed) {
    const FunctionInfo& before = info(meant.fetch.function);
    const FunctionInfo& after = info(fixed.fetch.function);
    if (before.gathers && !after.gathers) return "This returns one value where the gather gave four texels.";
    if (before.choosesLevel() && hasMipLevels(meant) && !(after.choosesLevel() && hasMipLevels(fixed)))
        return "This gives up the mip levels: only level 0 is read.";
    if (before.takes(Role::Direction) && !after.takes(Role::Direction))
        return "This gives up reading by direction: the kernel must find the face and the place on it.";
    if (after.takes(Role::Direction) && !before.takes(Role::Direction) && placeArguments(meant) < 3)
        return "This takes the coordinates as part of a direction, so it reads other texels.";
    if (after.takes(Role::Direction) && meant.texture.filterMode == FilterMode::Linear &&
        fixed.texture.filterMode == FilterMode::Point)
        return endsFiltering(meant, fixed, 0);
    return {};
}

bool readsAlike(const Scenario& a, const Scenario& b) {
    return a.fetch.function == b.fetch.function && a.fetch.points == b.fetch.points && a.fetch.grid == b.fetch.grid &&
           a.fetch.transform == b.fetch.transform && a.texture.filterMode == b.texture.filterMode &&
           a.texture.addressMode == b.texture.addressMode && a.texture.normalizedCoords == b.texture.normalizedCoords &&
           a.data.size == b.data.size && geometryOf(a) == geometryOf(b);
}

std::string lossOfTexels(const Scenario& meant, const Scenario& fixed) {
    if (readsAlike(meant, fixed) || placeArguments(meant) == 0 || placeArguments(fixed) == 0) return {};
    if (meant.fetch.coordinatesAssumed || (hasAutomaticRange(meant) && hasAutomaticRange(fixed)))
        return lossAnywhere(meant, fixed);
    std::string loss = lossAtTheFetches(meant, fixed);
    if (loss.empty() || meant.texture.filterMode != FilterMode::Linear) return loss;
    // Whole coordinates under a linear filter mostly name texels, and ask for no blend.
    const std::vector<EdgeHabit> habits = edgeHabits(meant, spatialAxes(meant, Coordinates(meant)));
    return !habits.empty() && lossAtTheFetches(atCentres(meant, habits), fixed).empty() ? "" : loss;
}

std::string changeOfValues(const Scenario& meant, const Scenario& fixed) {
    const ScalarType type = texelOf(fixed).type;
    const bool wasFloat = kindOf(meant.fetch.type) == ChannelKind::Float;
    const bool isFloat = kindOf(fixed.fetch.type) == ChannelKind::Float;
    if (info(type).normalizable && storageOf(meant).isPlain() && storageOf(fixed).isPlain() &&
        meant.texture.readMode != fixed.texture.readMode) {
        return fmt::format(
            fmt::runtime(fixed.texture.readMode == ReadMode::NormalizedFloat
                             ? "Values then come back divided by {0}; multiply by {0} for the stored numbers."
                             : "Values then come back as the stored integers; divide by {0}.0f for fractions."),
            number(highestOf(type)));
    }
    if (wasFloat == isFloat || meant.data.type == ScalarType::Float64) return {};
    return isFloat ? "The result is then a float; convert it where an integer is needed."
                   : "The result is then an integer; convert it where a float is needed.";
}

std::string changeOfArguments(const Scenario& meant, const Scenario& fixed) {
    const std::size_t before = placeArguments(meant);
    const std::size_t after = placeArguments(fixed);
    const Extent size = placeSize(before > after ? meant : fixed);
    if (before == 0 || after == 0 || before == after || size[0] == texelCount(size)) return {};
    if (after == 1 && placeSize(fixed)[0] == texelCount(size)) {
        return before == 2 ? fmt::format("Pass y * {} + x as the index.", size[0])
                           : fmt::format("Pass (z * {} + y) * {} + x as the index.", size[1], size[0]);
    }
    if (before == 1 && countsThrough(meant))
        return fmt::format("Split the index i: it lies in column i % {0} of row i / {0}.", size[0]);
    if (after < before) return {};
    return fmt::format("Pass the {} that you want; here it is the first.",
                       argumentsOf(fixed.fetch.function)[after - 1].name);
}

} // namespace

void weighAgainst(const Scenario& meant, Fix& fix) {
    const Scenario& fixed = fix.result;
    // The labs' and the surfaces' rules say for themselves what their fixes change.
    if (meant.lab != Lab::Texture || readsSurface(meant) || readsSurface(fixed)) return;
    if (fix.tradeOff.empty()) fix.tradeOff = lossOfAbility(meant, fixed);
    if (fix.tradeOff.empty()) fix.tradeOff = lossOfTexels(meant, fixed);
    if (fix.followUp.empty())
        fix.followUp = joinSentences(changeOfArguments(meant, fixed), changeOfValues(meant, fixed));
}

} // namespace texelscope
