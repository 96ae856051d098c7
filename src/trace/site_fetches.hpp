#pragma once

#include "model/unit/sampler.hpp"
#include "trace/detail.hpp"

namespace texelscope {

/// A thread by its numbers: its block's in the grid, and its own in the block.
struct ThreadNumber {
    std::uint32_t block = 0;
    std::uint32_t thread = 0;
    auto operator<=>(const ThreadNumber&) const = default;
};

struct SeenFetch {
    ThreadNumber by;
    std::uint32_t order = 0; ///< among its block's fetches, at any site
    Point point{};
    Words value{};
};

/// Where a fetch aims, in texels of level 0, before any address mode moves it.
struct Aim {
    double x = 0;
    double y = 0;
    std::int64_t slice = 0;
    bool isOutside = false;
};

/// A site's fetches in one launch, by thread: all of them where the run's detail has them, and else the trace's sample.
class SiteFetches {
public:
    /// With no `launch`, or one in which the site has nothing kept, it takes the site's first.
    /// Throws UserError if no scenario can hold the texture.
    SiteFetches(const Trace& trace, const RunDetail& detail, std::size_t site, std::optional<std::uint32_t> launch);

    [[nodiscard]] std::size_t size() const { return order_.size(); }
    [[nodiscard]] SeenFetch operator[](std::size_t index) const;
    [[nodiscard]] bool isComplete() const { return isComplete_; }
    /// The first index of a thread's fetches, and how many it has.
    [[nodiscard]] std::pair<std::size_t, std::size_t> ofThread(ThreadNumber thread) const;
    [[nodiscard]] Aim aimOf(const Point& point) const;

    [[nodiscard]] const TracedSite& site() const { return site_; }
    [[nodiscard]] const TracedLaunch& launch() const { return launch_; }
    /// With the contents of this launch, and the sample as its points.
    [[nodiscard]] const Scenario& scenario() const { return scenario_; }
    /// Null where CUDA refused the texture.
    [[nodiscard]] const std::shared_ptr<const Sampler>& sampler() const { return sampler_; }

private:
    void takePasses(const RunDetail& detail, std::size_t site);
    void takeSample();
    [[nodiscard]] ThreadNumber threadAt(std::size_t record) const;

    TracedSite site_;
    TracedLaunch launch_;
    Scenario scenario_;
    std::shared_ptr<const Sampler> sampler_;
    std::size_t width_;
    std::vector<std::uint32_t> records_;
    std::vector<std::uint32_t> order_;
    bool isComplete_ = false;

    // Asked for each fetch.
    Extent size_{};
    bool normalized_ = false;
    std::size_t texelBytes_ = 1;
};

/// A thread's place in the whole launch: blockIdx * blockDim + threadIdx.
Extent positionOf(const TracedLaunch& launch, ThreadNumber thread);
ThreadNumber threadNumberAt(const TracedLaunch& launch, const Extent& position);

/// What the fetches of a `SiteFetches` come to.
struct Coverage {
    std::vector<float> reads; ///< for each texel of each level: how many fetches gave it any weight
    std::size_t unread = 0;
    std::size_t outside = 0;
    std::array<double, 2> lowest{}; ///< of the aims, with the texture's own corners
    std::array<double, 2> highest{};
};
Coverage coverageOf(const SiteFetches& fetches);

} // namespace texelscope
