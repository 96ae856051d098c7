#pragma once

#include "trace/detail.hpp"
#include "trace/questions.hpp"

namespace texelscope {

struct SeenFetch {
    ThreadNumber by;
    std::uint32_t order = 0; ///< among its block's fetches, at any site
    Point point{};
    Words value{};
};

/// A site's fetches in one launch, by thread: all of them where the run's detail has them, and else the trace's sample.
class SiteFetches {
public:
    /// Where the detail has only the launch's first fetches. The sample is fewer, but spread over all of it.
    enum class IfCut : std::uint8_t { TakeFirst, TakeSample };

    /// With no `launch`, or one in which the site has nothing kept, it takes the site's first.
    /// Throws UserError if no scenario can hold the texture.
    SiteFetches(const Trace& trace, const RunDetail& detail, std::size_t site, std::optional<std::uint32_t> launch,
                IfCut ifCut = IfCut::TakeFirst);

    [[nodiscard]] std::size_t size() const { return order_.size(); }
    [[nodiscard]] SeenFetch operator[](std::size_t index) const;
    [[nodiscard]] bool isComplete() const { return isComplete_; }
    /// The first index of a thread's fetches, and how many it has.
    [[nodiscard]] std::pair<std::size_t, std::size_t> ofThread(ThreadNumber thread) const;
    [[nodiscard]] Aim aimOf(const Point& point) const { return aims_->aimOf(point); }

    [[nodiscard]] const TracedSite& site() const { return site_; }
    [[nodiscard]] const TracedLaunch& launch() const { return launch_; }
    /// With the contents of this launch, and the sample as its points.
    [[nodiscard]] const Scenario& scenario() const { return scenario_; }
    /// Null where CUDA refused the texture.
    [[nodiscard]] const std::shared_ptr<const Sampler>& sampler() const { return sampler_; }

private:
    void takePasses(const RunDetail& detail, std::size_t site, IfCut ifCut);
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
    std::optional<AimFinder> aims_;
};

/// A fetch's value as the kernel has it, with a word for each component.
Words valueByComponent(Function function, FetchType type, std::span<const std::uint32_t> words);

Coverage coverageOf(const SiteFetches& fetches);

} // namespace texelscope
