#pragma once

#include "formats/lessons/lesson.hpp"

namespace texelscope {

/// A document's content, as a step holds it.
using Work = std::variant<Scenario, ProgramFiles>;

/// Whether it is the start or the solution of any step.
[[nodiscard]] bool holdsWork(const Lesson& lesson, const Work& work);

/// Unsaved work that a lesson's steps took, so that the lesson has the only copy.
class TakenWork {
public:
    void add(Work work) { taken_.push_back(std::move(work)); }
    /// What would be gone if `present` gave way to `next`.
    [[nodiscard]] std::optional<Work> lostBetween(const Lesson& present, const Lesson& next) const;

private:
    std::vector<Work> taken_;
};

} // namespace texelscope
