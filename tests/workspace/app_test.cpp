#include "base/blocks.hpp"
#include "base/latest_job.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/lesson.hpp"
#include "formats/sample_export.hpp"
#include "model/model.hpp"
#include "support/testing.hpp"
#include "workspace/document.hpp"
#include "workspace/recovery.hpp"
#include "workspace/settings.hpp"

#include <future>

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
            SCOPED_TRACE(lesson.title + ": " + step.text);
            const Evaluation start = engine.evaluate({step.scenario, backend});
            const Evaluation end = step.solution ? engine.evaluate({*step.solution, backend}) : start;
            ASSERT_EQ(start.error + end.error, "");
            EXPECT_TRUE(step.finding.empty() || findFinding(start.findings, step.finding) != nullptr);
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

TEST(Document, AGestureIsOneStepOfUndo) {
    Document document(loadPreset("welcome"));
    for (const char* edit : {"data.size = [3, 3]", "data.size = [4, 4]"}) document.edit(edited("welcome", edit));
    document.finishGesture();
    document.undo();
    EXPECT_FALSE(document.isModified());
    EXPECT_FALSE(document.canUndo());
    document.redo();
    EXPECT_EQ(document.scenario().data.size[0], 4U);
    EXPECT_THAT(errorOf([&] { document.saveAs("/no/such/folder/a.toml"); }), HasSubstr("cannot write"));
    EXPECT_TRUE(document.isModified());
}

TEST(LatestJob, StaleJobsNeverRun) {
    std::promise<void> started;
    std::promise<void> release;
    std::atomic<int> runs = 0;
    LatestJob<int> job([] {});
    job.submit([&] {
        started.set_value();
        release.get_future().wait();
        return 0;
    });
    started.get_future().wait();
    for (int i = 1; i <= 100; ++i) job.submit([&runs, i] { return ++runs, i; });
    EXPECT_FALSE(job.finishesWithin(std::chrono::milliseconds(1)));
    release.set_value();
    ASSERT_TRUE(job.finishesWithin(std::chrono::minutes(1)));
    EXPECT_EQ(job.take(), 100);
    EXPECT_FALSE(job.pending());
    EXPECT_EQ(runs, 1);
}

TEST(Recovery, OffersOnlyWhatADeadWindowLeft) {
    const TemporaryFolder state;
    setenv("XDG_STATE_HOME", state.path().c_str(), 1);
    const UnsavedWork work{loadPreset("gather"), "/some/file.toml", builtInLessons()[0]};
    {
        Recovery alive;
        alive.keep(work);
        EXPECT_THAT(abandonedWork(), IsEmpty());
    }
    ASSERT_EQ(abandonedWork().size(), 1U);
    EXPECT_TRUE(recoverWork(abandonedWork()[0]) == work);
}

TEST(Settings, AreRememberedAndSurviveDamage) {
    const TemporaryFolder config;
    setenv("XDG_CONFIG_HOME", config.path().c_str(), 1);
    Settings settings{.lightTheme = true, .editorWidth = 411};
    settings.remember("/a/纹理.toml");
    saveSettings(settings);
    EXPECT_EQ(loadSettings(), settings);
    writeFileAtomically(configFolder() / "settings.json", "{\"lightTheme\": ");
    EXPECT_EQ(loadSettings(), Settings());
}

TEST(Sandbox, StopsAChildThatHangsAndReportsOneThatDies) {
    EXPECT_THAT(errorOf([] { Sandbox({"sleep", "60"}, std::chrono::milliseconds(10)).runLab({}); }),
                HasSubstr("CUDA did not start within 0.1 s"));
    const std::string startsThenHangs = "head -c 8 /dev/zero >&0; exec sleep 60";
    EXPECT_THAT(errorOf([&] { Sandbox({"sh", "-c", startsThenHangs}, std::chrono::milliseconds(500)).runLab({}); }),
                HasSubstr("stopped after 0.5 s"));
    EXPECT_THAT(errorOf([] { Sandbox({"true"}).runLab({}); }), HasSubstr("died"));
}

TEST(Blocks, LargeOnesAreReusedUntilReleasedAndAMisfitReleasesThem) {
    constexpr std::size_t large = 64 * limits::mebibyte;
    releaseSpareBlocks();
    const void* first = allocateBlock(large).get();
    EXPECT_GE(spareBlockBytes(), large);
    {
        const auto again = allocateBlock(large + 1000);
        EXPECT_EQ(again.get(), first);
        EXPECT_EQ(spareBlockBytes(), 0U);
        EXPECT_NE(allocateBlock(large).get(), first);
    }
    EXPECT_GE(spareBlockBytes(), 2 * large);
    {
        const auto misfit = allocateBlock(2 * large);
        EXPECT_EQ(spareBlockBytes(), 0U);
    }
    releaseSpareBlocks();
    allocateBlock(1000);
    EXPECT_EQ(spareBlockBytes(), 0U);
}

TEST(SampleExport, CsvHasArgumentsAndValues) {
    const Scenario s = loadPreset("texel-centres");
    EXPECT_EQ(samplesAsCsv(s.fetch.function, Coordinates(s), runModel(s)), "x,value\n0.5,10\n1.5,20\n2.5,40\n3.5,30\n");
    EXPECT_THAT(samplesAsNpy(runModel(loadPreset("gather"))),
                HasSubstr("'descr': '<f4', 'fortran_order': False, 'shape': (4, 4,)"));
}

} // namespace texelscope::test
