#include "workspace/lesson/lesson_flaws.hpp"

#include "base/text.hpp"
#include "workspace/lesson/goal_judge.hpp"
#include "workspace/lesson/step_code.hpp"

namespace texelscope {

std::vector<std::string> flawsOfLesson(const Lesson& lesson, const std::filesystem::path& executable) {
    Activity activity;
    GoalJudge judge(executable, activity);
    std::vector<std::string> flaws;
    for (std::size_t i = 0; i < lesson.steps.size(); ++i) {
        const auto add = [&](const std::string& flaw) {
            if (!flaw.empty()) flaws.push_back(fmt::format("step {}: {}", i + 1, printable(flaw)));
        };
        add(judge.flawOf(lesson.steps[i]));
        for (const std::string& flaw : flawsInCode(lesson.steps[i])) add(flaw);
    }
    return flaws;
}

} // namespace texelscope
