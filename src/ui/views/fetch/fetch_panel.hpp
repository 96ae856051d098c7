#pragma once

#include "ui/views/fetch/refetch.hpp"
#include "ui/views/scene.hpp"

#include <memory>

namespace texelscope {

/// "This fetch": the way from one call to its value.
class FetchPanel {
public:
    explicit FetchPanel(Activity& activity) : fetched_(activity, Pace::Quick) {}

    /// The same fetch is most likely wanted of a new run. Asked for now, it is there by the time the panel draws.
    void anticipate(const EvaluationPtr& run);
    void draw(const Scene& scene);

    void keepIn(View& view) const {
        if (component_ != 0) view.component = component_;
    }
    void restore(const View& view) { component_ = view.component.value_or(0); }

private:
    /// The GPU's own answer for the fetch. It may be yet to come, or have failed, and `missing` then says so.
    struct Measured {
        std::optional<std::uint32_t> word;
        std::string missing;
    };

    Measured measure(const SampleImage& samples, const Focus& focus, std::size_t component);
    void drawValues(const SampleImage& samples, const Focus& focus, const FetchTrace& trace, std::size_t component);

    std::size_t component_ = 0;
    Background<Refetch, std::vector<std::uint32_t>> fetched_;
    std::weak_ptr<const Sampler> blocksOf_;
    Buffer blocks_; ///< its stored memory, which a pattern would have to be encoded for again
};

} // namespace texelscope
