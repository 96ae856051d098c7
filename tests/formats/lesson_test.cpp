#include "base/text.hpp"
#include "formats/lesson.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

std::vector<double> numbersStatedIn(std::string_view text) {
    std::vector<double> numbers;
    for (std::string_view word : split(text, ' ')) {
        while (!word.empty() && std::string_view(".,:?").find(word.back()) != std::string_view::npos)
            word.remove_suffix(1);
        if (const auto number = parseNumber(word)) numbers.push_back(*number);
    }
    return numbers;
}

std::vector<double> resultOf(const Evaluation& run) { return run.lab ? run.lab->values : valuesOf(run.outcome); }

void playLessons(BackendChoice backend) {
    Engine engine(builtProgram("texelscope"));
    EXPECT_EQ(builtInLessons().size(), 11U);
    for (const Lesson& lesson : builtInLessons()) {
        for (const LessonStep& step : lesson.steps) {
            if (backend == BackendChoice::Cuda && wouldHarmGpu(step.scenario)) continue;
            SCOPED_TRACE(lesson.title + ": " + step.text);
            const Evaluation start = engine.evaluate({step.scenario, backend});
            const Evaluation end = step.solution ? engine.evaluate({*step.solution, backend}) : start;
            ASSERT_EQ(start.error + end.error, "");
            EXPECT_TRUE(step.finding.empty() || findingCalled(start.findings, step.finding) != nullptr);
            EXPECT_TRUE(meetsExpectation(step.expect, resultOf(end)))
                << testing::PrintToString(resultOf(end)).substr(0, 200);
            if (!step.goal.empty()) {
                EXPECT_FALSE(hasErrors(end.findings));
                EXPECT_TRUE(hasErrors(start.findings) || !meetsExpectation(step.expect, resultOf(start)));
            }
            for (const double stated : numbersStatedIn(step.answer + " " + step.goal))
                EXPECT_THAT(step.expect, Contains(stated));
        }
    }
}

} // namespace

TEST(Lessons, EveryStatedNumberIsTheModels) { playLessons(BackendChoice::Cpu); }

TEST(Gpu, GivesEveryNumberThatALessonStates) {
    SKIP_WITHOUT_GPU();
    playLessons(BackendChoice::Cuda);
}

TEST(Lessons, LabStatesArePresetsAndLessonsRoundTrip) {
    std::vector<Scenario> presets;
    for (const std::string& name : presetNames()) presets.push_back(loadPreset(name));
    for (const Lesson& lesson : std::span(builtInLessons()).first(5)) {
        for (const LessonStep& step : lesson.steps)
            EXPECT_TRUE(std::ranges::count(presets, step.scenario) == 1 &&
                        std::ranges::count(presets, step.solution.value_or(step.scenario)) == 1);
    }
    for (const Lesson& lesson : builtInLessons())
        EXPECT_TRUE(readLesson(writeLesson(lesson, {}), "a.toml") == lesson) << lesson.title;
    EXPECT_THAT(errorOf([] { readLesson("[[step]]\npreset = 'welcom'", "a.toml"); }),
                HasSubstr("a.toml:2: preset: no preset is called welcom; the nearest is welcome"));
}

} // namespace texelscope::test
