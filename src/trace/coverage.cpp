#include "trace/coverage.hpp"

#include "scenario/compression/packing.hpp"
#include "scenario/tables/fetch_type.hpp"

#include <cmath>
#include <ranges>

namespace texelscope {

namespace {

constexpr std::size_t mostDots = 6000;
constexpr std::uint64_t goldenRatio = 0x9E3779B97F4A7C15;
constexpr int knownBits = 14;

} // namespace

AimFinder::AimFinder(const Scenario& scenario, const Sampler* sampler)
    : arguments_(argumentsOf(scenario.fetch.function)), sampler_(sampler), isNormalized_(readsNormalized(scenario)),
      accessBytes_(static_cast<double>(sizeOf(scenario.fetch.type))),
      texelBytes_(static_cast<double>(texelOf(scenario).bytes())) {
    std::ranges::transform(textureLevels(scenario)[0].size, sides_.begin(),
                           [](std::size_t side) { return static_cast<double>(side); });
}

std::array<double, 3> AimFinder::placeOf(const Point& point) const {
    std::array<double, 3> place{0.5, 0.5, 0.5};
    for (std::size_t k = 0; k < arguments_.size(); ++k) {
        const Role role = arguments_[k].role;
        if (arguments_[k].isSpatial()) place[k] = point[k] * (isNormalized_ ? sides_[k] : 1);
        if (role == Role::Index || role == Role::Row) place[k] = point[k] + 0.5;
        if (role == Role::Byte) place[0] = (point[k] + accessBytes_ / 2) / texelBytes_;
        if (role == Role::Layer || role == Role::Slice) place[2] = point[k] + 0.5;
    }
    return place;
}

Aim AimFinder::aimAt(const std::array<double, 3>& place) const {
    Aim aim{place[0], place[1], place[2] >= 0 ? static_cast<std::int64_t>(std::min(place[2], sides_[2] - 1)) : 0};
    for (std::size_t axis = 0; axis < place.size(); ++axis)
        aim.isOutside = aim.isOutside || !(place[axis] >= 0 && place[axis] <= sides_[axis]);
    return aim;
}

Aim AimFinder::aimOf(const Point& point) const {
    if (arguments_[0].role != Role::Direction) return aimAt(placeOf(point));
    const Footprint footprint = sampler_ != nullptr ? sampler_->footprint(point) : Footprint();
    return {footprint.coordinate[0] * sides_[0], footprint.coordinate[1] * sides_[1], footprint.slice};
}

std::size_t offsetOfTap(const Tap& tap, const StorageFormat& storage, std::span<const Level> levels,
                        std::size_t pitch) {
    const Extent texel{static_cast<std::size_t>(tap.texel[0]), static_cast<std::size_t>(tap.texel[1]),
                       static_cast<std::size_t>(tap.texel[2])};
    if (pitch != 0) return texel[1] * pitch + texel[0] * storage.blockBytes;
    if (storage.blockSide > 1) return blockOffset(storage, levels, tap.level, texel);
    return levels[tap.level].index(texel[0], texel[1], texel[2]) * storage.blockBytes;
}

void CoverageTally::Dots::add(std::uint64_t rank, const Aim& aim) {
    if (rank > highestRank) return;
    ranked.emplace_back(rank, aim);
    if (ranked.size() >= 2 * mostDots) trim();
}

void CoverageTally::Dots::trim() {
    std::ranges::stable_sort(ranked, {}, [](const auto& dot) { return dot.first; });
    if (ranked.size() <= mostDots) return;
    ranked.resize(mostDots);
    highestRank = ranked.back().first;
}

CoverageTally::CoverageTally(const Scenario& scenario, const Sampler* sampler)
    : aims_(scenario, sampler), sampler_(sampler), levels_(textureLevels(scenario)),
      gathers_(info(scenario.fetch.function).gathers),
      filters_(gathers_ || scenario.texture.filterMode == FilterMode::Linear),
      isCube_(info(scenario.fetch.function).takes(Role::Direction)), reads_(levels_.back().endTexel()),
      sums_{.highest = {static_cast<double>(levels_[0].size[0]), static_cast<double>(levels_[0].size[1])}} {
    const FunctionInfo& function = info(scenario.fetch.function);
    // With other coordinates, or a function that is not the texture's own, the place does not say which texels.
    if (levels_.size() == 1 && !isCube_ && !function.takes(Role::Gradient) && !function.readsSurface() &&
        function.geometry == geometryOf(scenario))
        known_.resize(std::size_t{1} << knownBits);
}

std::uint64_t CoverageTally::keyOf(const std::array<double, 3>& place) const {
    constexpr double farthest = 1 << 17;
    constexpr double edgeMargin = 1.0 / 32;
    // By how many axes blend. So far from a texel's centre, no product of weights rounds to 0.
    constexpr std::array centreMargins{0.0, 1.0 / 32, 1.0 / 10, 1.0 / 4};
    std::uint64_t key = 1;
    std::size_t blending = 0;
    double nearestCentre = 1;
    for (const double along : place) {
        if (!(std::abs(along) < farthest)) return 0;
        const auto halves = static_cast<std::uint64_t>(2 * (along + farthest));
        const std::uint64_t texel = halves / 2;
        const double fromCentre = std::abs(along + farthest - static_cast<double>(texel) - 0.5);
        if (fromCentre != 0) {
            ++blending;
            nearestCentre = std::min(nearestCentre, fromCentre);
        }
        if (!filters_ && fromCentre > 0.5 - edgeMargin) return 0;
        key = key << 20 | halves << 1 | (fromCentre == 0 ? 1 : 0);
    }
    return !filters_ || nearestCentre >= centreMargins[blending] ? key : 0;
}

void CoverageTally::findTexels(const Point& point) {
    texels_.clear();
    const Footprint footprint = sampler_->footprint(point);
    for (const Tap& tap : footprint.allTaps()) {
        if (!tap.used || tap.isBorder() || (tap.weight == 0 && !gathers_)) continue;
        const std::size_t texel =
            levels_[tap.level].index(static_cast<std::size_t>(tap.texel[0]), static_cast<std::size_t>(tap.texel[1]),
                                     static_cast<std::size_t>(tap.texel[2]));
        if (texel < reads_.size() && std::ranges::count(texels_, texel) == 0)
            texels_.push_back(static_cast<std::uint32_t>(texel));
    }
}

void CoverageTally::add(const Point& point) {
    const std::array<double, 3> place = aims_.placeOf(point);
    const Aim aim = isCube_ ? aims_.aimOf(point) : aims_.aimAt(place);
    // Steps of the golden ratio choose evenly, and fall in with no row's length.
    (aim.isOutside ? outside_ : inside_).add(++sums_.fetches * goldenRatio, aim);
    sums_.outside += aim.isOutside ? 1 : 0;
    if (aim.isOutside && std::isfinite(aim.x) && std::isfinite(aim.y)) {
        sums_.lowest = {std::min(sums_.lowest[0], aim.x), std::min(sums_.lowest[1], aim.y)};
        sums_.highest = {std::max(sums_.highest[0], aim.x), std::max(sums_.highest[1], aim.y)};
    }
    if (sampler_ == nullptr) return;
    const std::uint64_t key = known_.empty() ? 0 : keyOf(place);
    if (key == 0) {
        findTexels(point);
        for (const std::uint32_t texel : texels_) ++reads_[texel];
        return;
    }
    KnownTexels& known = known_[key * goldenRatio >> (64 - knownBits)];
    if (known.key != key) {
        findTexels(point);
        known = {key, static_cast<std::uint8_t>(std::min(texels_.size(), known.texels.size()))};
        std::copy_n(texels_.begin(), known.count, known.texels.begin());
    }
    for (const std::uint32_t texel : std::span(known.texels).first(known.count)) ++reads_[texel];
}

void CoverageTally::merge(const CoverageTally& other) {
    std::ranges::transform(reads_, other.reads_, reads_.begin(), std::plus());
    sums_.fetches += other.sums_.fetches;
    sums_.outside += other.sums_.outside;
    for (std::size_t axis = 0; axis < sums_.lowest.size(); ++axis) {
        sums_.lowest[axis] = std::min(sums_.lowest[axis], other.sums_.lowest[axis]);
        sums_.highest[axis] = std::max(sums_.highest[axis], other.sums_.highest[axis]);
    }
    for (const auto& [rank, aim] : other.inside_.ranked) inside_.add(rank, aim);
    for (const auto& [rank, aim] : other.outside_.ranked) outside_.add(rank, aim);
}

Coverage CoverageTally::finish() && {
    const auto aimsOf = [](Dots& dots) {
        dots.trim();
        const auto aims = dots.ranked | std::views::values;
        return Shared<Aim>({aims.begin(), aims.end()});
    };
    sums_.dotsInside = aimsOf(inside_);
    sums_.dotsOutside = aimsOf(outside_);
    sums_.unread = static_cast<std::size_t>(std::ranges::count(reads_, 0U));
    sums_.reads = Shared<std::uint32_t>(std::move(reads_));
    return std::move(sums_);
}

} // namespace texelscope
