#include "base/limits.hpp"
#include "support/checking.hpp"
#include "support/driver.hpp"
#include "workspace/lesson/step_code.hpp"
#include "workspace/program/program_document.hpp"

#include <regex>

namespace texelscope::test {
namespace {

const WindowOptions onAWall{.backend = BackendChoice::Cpu, .present = true, .size = {1280, 720}};

std::vector<std::string> matchesIn(const std::string& text, const char* pattern) {
    const std::regex expression(pattern);
    return {std::sregex_token_iterator(text.begin(), text.end(), expression), {}};
}

std::vector<double> numbersIn(const std::string& text) {
    std::vector<double> numbers;
    for (const std::string& word : matchesIn(text, R"(\b\d+(\.\d+)?f?\b)")) numbers.push_back(std::stod(word));
    return numbers;
}

/// The texts on screen, but for the step's own words.
std::string shownBesideWords() {
    std::string shown;
    for (const auto& [name, landmark] : landmarks()) {
        if (!name.starts_with("lesson.") || name == "lesson.code") shown += landmark.text + '\n';
    }
    return shown;
}

std::vector<double> resultOnScreen(Driver& user) {
    // A program that does not compile has no output.
    if (!user.workspace().scenarioIsInFront())
        return numbersIn(Driver::shows("output") ? Driver::textOf("output") : "");
    const Evaluation& run = *user.workspace().runs.ofDocument();
    return run.lab ? run.lab->values : user.valuesOnScreen();
}

bool isAsStated(double stated, double value) { return std::abs(stated - value) <= 5e-4; }

/// A list such as "10, 20, 40" must be the result. A number on its own may also be a texel, or be written on screen.
void expectNumbersAreTrue(Driver& user, const std::string& words) {
    const std::vector<double> result = resultOnScreen(user);
    for (const std::string& list : matchesIn(words, R"((\d+(\.\d+)?, ){2,}\d+(\.\d+)?)"))
        EXPECT_TRUE(std::ranges::equal(numbersIn(list), result, isAsStated))
            << list << " against " << testing::PrintToString(result);
    std::vector<double> known = numbersIn(shownBesideWords());
    known.insert(known.end(), result.begin(), result.end());
    std::ranges::copy(valuesOf(user.workspace().scenario().data), std::back_inserter(known));
    for (const double stated : numbersIn(words))
        EXPECT_TRUE(std::ranges::any_of(known, [&](double value) { return isAsStated(stated, value); })) << stated;
}

void expectMentionsAreInSight(const LessonStep& step, const std::string& words) {
    const auto showsAny = [](std::string_view start) {
        return std::ranges::any_of(landmarks(), [&](const auto& entry) { return entry.first.starts_with(start); });
    };
    const std::map<std::string, std::string> landmarkOf{{"plot", "plot"},
                                                        {"chart", "shared.access."},
                                                        {"byte map", "pitched.landing"},
                                                        {"comparison", "compare.summary"},
                                                        {"pins", "source.pin0"},
                                                        {"inspector", "fetch.call"},
                                                        {"memory table", "memory.0"},
                                                        {"box", "table.0.0"},
                                                        {"finding", "pane.findings"},
                                                        {"Run", "Run"}};
    for (const auto& [mention, landmark] : landmarkOf)
        EXPECT_TRUE(matchesIn(words, fmt::format(R"(\b{}\b)", mention).c_str()).empty() || showsAny(landmark))
            << mention;
    if (step.program() != nullptr) return;
    ASSERT_GE(std::stod(Driver::textOf("lesson.code.size")), 19.5) << "the code must fit, in type that can be read";
    for (const std::string& name :
         matchesIn(words, R"(\b(tex[123]D\w*|surf[123]D\w*|cudaMallocPitch|cudaBindTexture|cudaMemcpy)\b)"))
        EXPECT_THAT(Driver::textOf("lesson.code"), HasSubstr(name));
    for (const FieldId control : controlsOfStep(step))
        EXPECT_TRUE(Driver::find("pane.controls").area.Contains(Driver::find(keyOf(control)).area)) << keyOf(control);
}

void expectSlideIsWhole(const LessonStep& step) {
    for (const char* part :
         {"lesson.text", "lesson.code", "lesson.question", "lesson.answer", "lesson.goal", "Show me"})
        EXPECT_TRUE(!Driver::shows(part) || Driver::find("pane.lesson").area.Contains(Driver::find(part).area)) << part;
    EXPECT_GE(step.scenario() != nullptr ? std::stod(Driver::textOf("lesson.text.size")) : 24, 24);
}

} // namespace

struct EachLesson : testing::TestWithParam<std::string> {
    static std::string nameOf(const testing::TestParamInfo<std::string>& lesson) {
        std::string name = lesson.param;
        std::ranges::replace(name, '-', '_');
        return name;
    }
};

INSTANTIATE_TEST_SUITE_P(Presenter, EachLesson, testing::ValuesIn(builtInLessonNames()), EachLesson::nameOf);

TEST_P(EachLesson, StatesTrueNumbersAndShowsAllThatItMentions) {
    Driver user("lesson:" + GetParam(), onAWall);
    const Lesson lesson = user.workspace().lesson.lesson.value();
    for (const LessonStep& step : lesson.steps) {
        SCOPED_TRACE(step.text);
        if (step.program() != nullptr) {
            SKIP_WITHOUT_RUNTIME();
        }
        ASSERT_EQ(Driver::textOf("lesson.text"), step.text);
        if (!step.question.empty()) {
            EXPECT_FALSE(Driver::shows("result") || Driver::shows("lesson.answer") || Driver::shows("pitched.0.0"));
            user.press(ImGuiKey_RightArrow);
        }
        const std::string words = fmt::format("{} {} {}", step.text, step.question, step.answer);
        expectNumbersAreTrue(user, words);
        expectMentionsAreInSight(step, words + " " + step.goal);
        expectSlideIsWhole(step);
        if (!step.goal.empty()) {
            EXPECT_EQ(Driver::textOf("lesson.goal"), "open");
            user.click("Show me");
            EXPECT_EQ(Driver::textOf("lesson.goal"), "met");
            expectNumbersAreTrue(user, step.goal);
        }
        user.press(ImGuiKey_RightArrow);
    }
}

TEST(Presenter, OneKeyBringsUpEachPane) {
    Driver user("lesson:texel-centres", onAWall);
    EXPECT_FALSE(Driver::shows("pane.tabs"));
    for (const auto& [key, landmark] : {std::pair(ImGuiKey_P, "plot"), std::pair(ImGuiKey_I, "fetch.call"),
                                        std::pair(ImGuiKey_S, "Copy code"), std::pair(ImGuiKey_C, "compare.summary"),
                                        std::pair(ImGuiKey_W, "pane.tabs"), std::pair(ImGuiKey_A, "section.Data")}) {
        user.press(key);
        EXPECT_TRUE(Driver::shows(landmark)) << landmark;
        user.press(key);
        EXPECT_FALSE(Driver::shows(landmark)) << landmark;
    }
}

TEST(Presenter, ShowMeRunsTheSolutionWhereThereIsNoScratchLayer) {
    SKIP_WITHOUT_RUNTIME();
    withoutNamespaces([] {
        WindowOptions last = onAWall;
        last.step = builtInLessons()[0].steps.size();
        Driver user("lesson:all-zeros", last);
        user.click("Show me");
        EXPECT_EQ(Driver::textOf("lesson.goal"), "met");
    });
}

TEST(Presenter, AStudentFixesTheExampleWithItsPatches) {
    SKIP_WITHOUT_RUNTIME();
    SKIP_WITHOUT_SCRATCH_LAYER();
    WindowOptions last = onAWall;
    last.step = builtInLessons()[0].steps.size();
    Driver user("lesson:all-zeros", last);
    EXPECT_EQ(Driver::textOf("lesson.goal"), "open");
    const auto [name, text] = *user.workspace().lesson.step()->program()->solution->begin();
    user.workspace().program()->replaceTexts({{name, withReplaced(text, "i >= n", "i > n")}});
    user.studio().settle();
    EXPECT_TRUE(Driver::textOf("lesson.goal") == "open" && Driver::shows("lesson.goal.almost"));
    user.click("Start again");
    EXPECT_FALSE(Driver::shows("lesson.goal.almost"));
    user.workspace().program()->requestTask(ProgramTask::FixAll);
    user.studio().settle();
    EXPECT_EQ(Driver::textOf("lesson.goal"), "met");
    user.press(ImGuiKey_LeftArrow);
    user.press(ImGuiKey_RightArrow);
    EXPECT_EQ(Driver::textOf("lesson.goal"), "met") << "the edits are still there";
}

TEST(Presenter, ReleasedLessonsPlayAsBefore) {
    for (const auto& file : std::filesystem::directory_iterator(dataFile("release-0.1/lessons"))) {
        if (file.path().stem() == "every-choice") continue;
        Driver user(file.path().string());
        const Lesson lesson = user.workspace().lesson.lesson.value();
        for (const LessonStep& step : lesson.steps) {
            SCOPED_TRACE(step.text);
            ASSERT_EQ(Driver::textOf("lesson.text"), step.text);
            if (!step.question.empty()) {
                EXPECT_FALSE(Driver::shows("result") || Driver::shows("finding." + step.finding));
                user.press(ImGuiKey_PageDown);
            }
            EXPECT_TRUE(step.finding.empty() || Driver::shows("finding." + step.finding));
            const std::optional<FieldId> highlight = std::get<StepScenario>(step.content).highlight;
            EXPECT_TRUE(!highlight || Driver::shows(keyOf(*highlight)));
            if (!step.goal.empty()) {
                EXPECT_EQ(Driver::textOf("lesson.goal"), "open");
                user.click("Show me");
                EXPECT_EQ(Driver::textOf("lesson.goal"), "met");
            }
            user.press(ImGuiKey_PageDown);
        }
    }
}

TEST(Handout, HasEachStepsCodeAndPicturesAndAsksBeforeRunningCode) {
    const TemporaryFolder folder;
    const std::string page = (folder.path() / "a.html").string();
    ASSERT_EQ(texelscopeCommand({"handout", "lesson:read-modes", "-o", page}).exitCode, 0);
    const std::string html = readFile(page, limits::documentBytes);
    std::set<std::string> pictures;
    for (std::size_t at = html.find("base64,iVBOR"); at != std::string::npos; at = html.find("base64,iVBOR", at + 1))
        pictures.insert(html.substr(at, html.find('"', at) - at));
    EXPECT_GE(pictures.size(), 5U);
    EXPECT_THAT(html, HasSubstr("<summary>Solution</summary>\n<pre><code>// the texels are unsigned "
                                "char\ndesc.readMode = cudaReadModeNormalizedFloat;"));

    const std::string lesson = (folder.path() / "a.toml").string();
    writeFileAtomically(lesson, "[[step]]\npreset = 'own-kernel'");
    EXPECT_THAT(texelscopeCommand({"handout", lesson, "-o", page}).output, HasSubstr("--allow-code"));
    EXPECT_THAT(texelscopeCommand({"handout", lesson, "-o", lesson}).output, HasSubstr("would replace an input"));
}

} // namespace texelscope::test
