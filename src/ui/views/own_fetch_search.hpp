#pragma once

#include "base/background.hpp"
#include "engine/engine.hpp"
#include "engine/own_fetches.hpp"

namespace texelscope {

/// The fetches that an own kernel made for a sample, for the panels that show them.
class OwnFetchSearch {
    using Key = std::pair<std::shared_ptr<const OwnFetches>, std::size_t>;
    using Search = Background<Key, std::vector<OwnFetch>>;

public:
    explicit OwnFetchSearch(Activity& activity) : search_(activity, Pace::Quick) {}

    /// For a run that has `ownFetches`. Null until the model has answered.
    const Search::Answer* ask(const Evaluation& run, std::size_t sample) {
        const Key wanted{run.ownFetches, sample};
        const Search::Answer* answer = search_.ask(wanted, [](const Key& key) { return key.first->of(key.second); });
        return answer != nullptr && answer->key == wanted ? answer : nullptr;
    }

private:
    Search search_;
};

} // namespace texelscope
