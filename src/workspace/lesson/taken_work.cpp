#include "workspace/lesson/taken_work.hpp"

#include "workspace/program/program_document.hpp"

#include <algorithm>

namespace texelscope {

ProgramFiles filesOf(ProgramDocument& program) {
    ProgramFiles files;
    for (const auto& [name, text] : program.text().texts())
        files[nameInProgram(name, program.options().build.files[0])] = text;
    return files;
}

bool holdsWork(const Lesson& lesson, const Work& work) {
    const auto isWork = [&]<class Content>(const Content& content) {
        return std::holds_alternative<Content>(work) && std::get<Content>(work) == content;
    };
    const auto holds = [&](const auto& held) {
        return isWork(held.start) || (held.solution && isWork(*held.solution));
    };
    return std::ranges::any_of(lesson.steps, [&](const LessonStep& step) { return std::visit(holds, step.content); });
}

std::optional<Work> TakenWork::lostBetween(const Lesson& present, const Lesson& next) const {
    const auto lost = std::ranges::find_if(
        taken_, [&](const Work& work) { return holdsWork(present, work) && !holdsWork(next, work); });
    return lost == taken_.end() ? std::nullopt : std::optional(*lost);
}

} // namespace texelscope
