#include "base/toml_library.hpp"
#include "formats/lessons/lesson_writer.hpp"
#include "formats/scenarios/recordings.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "release/released.hpp"
#include "workspace/files/recovery.hpp"
#include "workspace/files/settings.hpp"

#include <fstream>

namespace texelscope::test::release {
namespace {

std::vector<std::filesystem::path> releasedTomlIn(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(releasedFile(folder))) {
        if (entry.path().extension() == ".toml") files.push_back(entry.path());
    }
    EXPECT_THAT(files, Not(IsEmpty())) << folder;
    return files;
}

Json tomlAsJson(const std::string& text) {
    const toml::table table = toml::parse(text);
    std::ostringstream json;
    json << toml::json_formatter(table);
    return Json::parse(json.str());
}

/// A grid has several spellings, so the one that was loaded stands in for the one that was written.
void putLoadedGrid(Json& written, const Scenario& loaded) {
    const auto firstFour = [](const auto& values) { return Json{values[0], values[1], values[2], values[3]}; };
    const auto& grid = loaded.fetch.grid;
    Json& keys = written["fetch"]["grid"] = {{"offset", firstFour(grid.offset)}};
    if (grid.from) keys["from"] = firstFour(*grid.from);
    if (grid.to) keys["to"] = firstFour(*grid.to);
    if (grid.count) keys["count"] = firstFour(*grid.count);
}

/// Saved again as `file`, the scenario has every key of the released text, with the same value.
void expectWhole(const Scenario& opened, const std::string& released, const std::filesystem::path& file) {
    const std::string text = writeScenario(opened, file.parent_path());
    Json today = tomlAsJson(text);
    putLoadedGrid(today, readScenario(text, file).scenario);
    expectKept(tomlAsJson(released), today, file.string(), {"version"});
}

void expectWhole(const Lesson& opened, const std::string& released, const std::filesystem::path& file) {
    const std::string text = writeLesson(opened, file.parent_path());
    const Lesson reopened = readLesson(text, file);
    Json today = tomlAsJson(text);
    for (std::size_t i = 0; i < reopened.steps.size(); ++i) {
        const auto& step = std::get<StepScenario>(reopened.steps[i].content);
        Json& written = today.at("step").at(i);
        putLoadedGrid(written["scenario"], step.start);
        if (step.solution) putLoadedGrid(written["solution"], *step.solution);
    }
    expectKept(tomlAsJson(released), today, file.string(), {"version"});
}

/// A copy of the released settings and unsaved work, where the program looks for them.
struct ReleasedHome {
    TemporaryFolder folder;

    ReleasedHome() {
        std::filesystem::copy(releasedFile("home"), folder.path(), std::filesystem::copy_options::recursive);
        setenv("XDG_CONFIG_HOME", (folder.path() / "config").c_str(), 1);
        setenv("XDG_STATE_HOME", (folder.path() / "state").c_str(), 1);
    }
};

} // namespace

TEST(Release, SavedScenariosOpenWhole) {
    for (const char* folder : {"presets", "scenarios", "hand-written/saved", "captures/bits", "captures/copy",
                               "captures/destroyed", "captures/founding", "captures/image", "captures/type"}) {
        for (const std::filesystem::path& file : releasedTomlIn(folder))
            expectWhole(loadScenario(file).scenario, contentOf(file), file);
    }
}

TEST(Release, SavedLessonsOpenWhole) {
    for (const std::filesystem::path& file : releasedTomlIn("lessons"))
        expectWhole(readLesson(contentOf(file), file), contentOf(file), file);
}

TEST(Release, KeysLeftOutOfHandWrittenFilesMeanTheSame) {
    const auto asSaved = [](const std::filesystem::path& file) {
        return contentOf(file.parent_path() / "saved" / file.filename());
    };
    // The release wrote out address modes that nobody had chosen. Today they are written only once they are stated.
    const auto stateModes = [](Scenario& scenario) { scenario.texture.stated.addressModes = 3; };
    for (const std::filesystem::path& file : releasedTomlIn("hand-written")) {
        Scenario scenario = loadScenario(file).scenario;
        stateModes(scenario);
        expectWhole(scenario, asSaved(file), file);
    }
    for (const std::filesystem::path& file : releasedTomlIn("hand-written/lesson")) {
        Lesson lesson = readLesson(contentOf(file), file);
        for (auto& step : lesson.steps) {
            stateModes(step.scenario()->start);
            if (step.hasSolution()) stateModes(*step.scenario()->solution);
        }
        expectWhole(lesson, asSaved(file), file);
    }
}

TEST(Release, SettingsAreRemembered) {
    const ReleasedHome home;
    const auto settings = loadSettings();
    const Json today{{"lightTheme", settings.lightTheme},   {"scale", settings.scale},
                     {"windowWidth", settings.windowWidth}, {"windowHeight", settings.windowHeight},
                     {"editorWidth", settings.editorWidth}, {"inspectorWidth", settings.inspectorWidth},
                     {"tabsShare", settings.tabsShare},     {"sourceShare", settings.sourceShare},
                     {"recentFiles", settings.recentFiles}};
    expectKept(Json::parse(contentOf(releasedFile("home/config/texelscope/settings.json"))), today, "settings.json");
}

TEST(Release, UnsavedWorkIsRecoveredWhole) {
    const ReleasedHome home;
    const auto folders = abandonedWork();
    ASSERT_EQ(folders.size(), 1U);
    const std::filesystem::path scenario = folders[0] / "unsaved.toml";
    const std::filesystem::path lesson = folders[0] / "lesson.toml";
    const auto work = recoverWork(folders[0]);
    ASSERT_TRUE(work.scenario && work.lesson);
    expectWhole(*work.scenario, contentOf(scenario), scenario);
    expectWhole(*work.lesson, contentOf(lesson), lesson);
    EXPECT_EQ(work.path, "/home/user/textures/photo.toml");
}

TEST(Release, ARecordingIsReadAndTheModelStillAgreesWithIt) {
    const auto recordings = readRecordings(releasedFile("verify.jsonl.gz"));
    ASSERT_EQ(recordings.size(), 16U);
    const TemporaryFolder folder;
    Arguments call{"run", "--backend", "cpu", "--json"};
    for (const auto& recording : recordings) {
        EXPECT_THAT(recording.name, testing::StartsWith(recording.group + "-1-"));
        const std::filesystem::path file = folder.path() / (recording.name + ".toml");
        std::ofstream(file) << recording.scenario;
        expectWhole(loadScenario(file).scenario, recording.scenario, file);
        call.push_back(file.string());
    }
    const std::vector<Json> answers = jsonLinesIn(runHeadless(call).output);
    ASSERT_EQ(answers.size(), recordings.size());
    for (std::size_t i = 0; i < answers.size(); ++i) {
        const auto& recording = recordings[i];
        Json recorded{{"status", recording.status}, {"failed_call", nullptr}};
        if (recording.failedCall.empty()) recorded["bits"] = recording.bits;
        else recorded["failed_call"] = recording.failedCall;
        expectKept(recorded, answers[i], recording.name);
    }
}

} // namespace texelscope::test::release
