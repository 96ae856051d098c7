#include "workspace/lesson/taken_work.hpp"

#include "workspace/lesson/step_files.hpp"

#include <algorithm>

namespace texelscope {

namespace {

bool isWork(const Scenario& scenario, const Work& work) {
    return std::holds_alternative<Scenario>(work) && std::get<Scenario>(work) == scenario;
}

bool isWork(const ProgramFiles& files, const Work& work) {
    return std::holds_alternative<ProgramFiles>(work) && namedLike(std::get<ProgramFiles>(work), files) == files;
}

} // namespace

bool holdsWork(const Lesson& lesson, const Work& work) {
    const auto holds = [&](const auto& held) {
        return isWork(held.start, work) || (held.solution && isWork(*held.solution, work));
    };
    return std::ranges::any_of(lesson.steps, [&](const LessonStep& step) { return std::visit(holds, step.content); });
}

std::optional<Work> TakenWork::lostBetween(const Lesson& present, const Lesson& next) const {
    const auto lost = std::ranges::find_if(
        taken_, [&](const Work& work) { return holdsWork(present, work) && !holdsWork(next, work); });
    return lost == taken_.end() ? std::nullopt : std::optional(*lost);
}

} // namespace texelscope
