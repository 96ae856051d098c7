#pragma once

#include "workspace/workspace.hpp"

#include <random>

namespace texelscope::test {

/// Edits, undos and loads, as a restless user would make them.
class RandomEdits {
public:
    explicit RandomEdits(std::uint64_t seed);

    void act(Workspace& workspace);
    std::size_t below(std::size_t count) { return random_() % count; }

private:
    void editAField(Workspace& workspace);

    std::mt19937_64 random_;
    std::vector<Scenario> starts_;
};

} // namespace texelscope::test
