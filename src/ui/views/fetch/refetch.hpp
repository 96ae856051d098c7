#pragma once

#include "base/background.hpp"
#include "engine/follow_up.hpp"

namespace texelscope {

/// Points at which a run's kernel is to fetch again.
struct Refetch {
    EvaluationPtr run;
    Shared<Point> points;
    bool operator==(const Refetch&) const = default;

    [[nodiscard]] std::vector<std::uint32_t> words() const { return fetchAgain(*run, points.view()); }
};

} // namespace texelscope
