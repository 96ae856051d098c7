#include "formats/data/zip_archive.hpp"
#include "formats/lessons/lesson_writer.hpp"
#include "formats/scenarios/recordings.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "release/comparison.hpp"
#include "workspace/files/recovery.hpp"
#include "workspace/files/settings.hpp"

#include <cstring>
#include <fstream>
#include <map>

namespace texelscope::test::release {
namespace {

std::vector<std::filesystem::path> tomlFilesIn(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files = filesIn(folder, ".toml");
    EXPECT_THAT(files, Not(IsEmpty())) << folder;
    return files;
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

/// A scenario's file as it is opened and written again, with its view.
Json writtenAgainWithView(const std::filesystem::path& file) {
    const Scenario opened = loadScenario(file).scenario;
    std::ostringstream view;
    for (const auto& [key, value] : writtenViewKeys(readView(contentOf(file), file, opened), file.parent_path())) {
        if (!value.empty()) view << key << " = " << value << '\n';
    }
    return tomlAsJson(view.str() + writeScenario(opened, file.parent_path()));
}

void expectWhole(const Lesson& opened, const std::string& released, const std::filesystem::path& file) {
    const std::string text = writeLesson(opened, file.parent_path());
    const Lesson reopened = readLesson(text, file);
    Json today = tomlAsJson(text);
    for (std::size_t i = 0; i < reopened.steps.size(); ++i) {
        if (reopened.steps[i].scenario() == nullptr) continue;
        const StepScenario& step = *reopened.steps[i].scenario();
        Json& written = today.at("step").at(i);
        putLoadedGrid(written["scenario"], step.start);
        if (step.solution) putLoadedGrid(written["solution"], *step.solution);
    }
    expectKept(tomlAsJson(released), today, file.string(), {"version"});
}

/// A copy of the released settings and unsaved work, where the program looks for them.
struct ReleasedHome {
    TemporaryFolder folder;

    explicit ReleasedHome(const std::filesystem::path& home) {
        std::filesystem::copy(home, folder.path(), std::filesystem::copy_options::recursive);
        setenv("XDG_CONFIG_HOME", (folder.path() / "config").c_str(), 1);
        setenv("XDG_STATE_HOME", (folder.path() / "state").c_str(), 1);
    }
};

/// A bundle may list values or hold them in a file. The recorded one has only float32.
void listValues(Json& keys, const std::map<std::string, std::string>& files) {
    if (keys.contains("files")) {
        const std::string& bytes = files.at(keys.at("files").at(0).get<std::string>());
        std::vector<float> values(bytes.size() / sizeof(float));
        std::memcpy(values.data(), bytes.data(), values.size() * sizeof(float));
        keys.erase("files");
        keys["values"] = values;
    } else if (keys.is_structured()) {
        for (Json& inner : keys) listValues(inner, files);
    }
}

Json lessonInBundle(const std::filesystem::path& bundle) {
    const std::string content = contentOf(bundle);
    const ZipArchive archive(content);
    std::map<std::string, std::string> files;
    for (const ZipEntry& entry : archive.entries()) files[entry.name] = archive.unpack(entry, nullptr);
    Json lesson = tomlAsJson(files.at("lesson.toml"));
    listValues(lesson, files);
    return lesson;
}

} // namespace

TEST(Release, SavedScenariosOpenWhole) {
    for (const char* folder : {"presets", "scenarios", "hand-written/saved", "captures/bits", "captures/copy",
                               "captures/destroyed", "captures/founding", "captures/image", "captures/type"}) {
        for (const std::filesystem::path& file : tomlFilesIn(firstRelease(folder)))
            expectWhole(loadScenario(file).scenario, contentOf(file), file);
    }
    for (const char* folder : {"scenarios", "traces/textures", "traces/captured"}) {
        for (const std::filesystem::path& file : tomlFilesIn(secondRelease(folder)))
            expectKept(tomlAsJson(contentOf(file)), writtenAgainWithView(file), file.string(), {"version"});
    }
}

TEST(Release, SavedLessonsOpenWhole) {
    for (const std::filesystem::path& folder : {firstRelease("lessons"), secondRelease("lessons")}) {
        for (const std::filesystem::path& file : tomlFilesIn(folder))
            expectWhole(readLesson(contentOf(file), file), contentOf(file), file);
    }
}

TEST(Release, ABundleOpensWhole) {
    const TemporaryFolder folder;
    const std::filesystem::path released = secondRelease("lessons/heights.zip");
    const std::filesystem::path again = folder.path() / "again.zip";
    const Finished bundled = runHeadless({"bundle", released.string(), "-o", again.string()});
    ASSERT_EQ(bundled.exitCode, 0) << bundled.output;
    expectKept(lessonInBundle(released), lessonInBundle(again), "lesson.toml", {"version"});
}

TEST(Release, KeysLeftOutOfHandWrittenFilesMeanTheSame) {
    const auto asSaved = [](const std::filesystem::path& file) {
        return contentOf(file.parent_path() / "saved" / file.filename());
    };
    // The release wrote out address modes that nobody had chosen. Today they are written only once they are stated.
    const auto stateModes = [](Scenario& scenario) { scenario.texture.stated.addressModes = 3; };
    for (const std::filesystem::path& file : tomlFilesIn(firstRelease("hand-written"))) {
        Scenario scenario = loadScenario(file).scenario;
        stateModes(scenario);
        expectWhole(scenario, asSaved(file), file);
    }
    for (const std::filesystem::path& file : tomlFilesIn(firstRelease("hand-written/lesson"))) {
        Lesson lesson = readLesson(contentOf(file), file);
        for (auto& step : lesson.steps) {
            stateModes(step.scenario()->start);
            if (step.hasSolution()) stateModes(*step.scenario()->solution);
        }
        expectWhole(lesson, asSaved(file), file);
    }
}

TEST(Release, SettingsAreRemembered) {
    for (const std::filesystem::path& released : {firstRelease("home"), secondRelease("home")}) {
        const ReleasedHome home(released);
        const std::filesystem::path file = "config/texelscope/settings.json";
        const auto settings = loadSettings();
        std::filesystem::remove(home.folder.path() / file);
        saveSettings(settings);
        expectKept(jsonIn(released / file), jsonIn(home.folder.path() / file), (released / file).string());
    }
}

TEST(Release, UnsavedWorkIsRecoveredWhole) {
    const ReleasedHome home(firstRelease("home"));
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

TEST(Release, UnsavedEditsOfAProgramAreRecoveredWithTheRest) {
    const ReleasedHome home(secondRelease("home"));
    const auto folders = abandonedWork();
    ASSERT_EQ(folders.size(), 1U);
    const auto work = recoverWork(folders[0]);
    std::filesystem::remove_all(folders[0]);
    Recovery().keep(work);
    const auto keptAgain = abandonedWork();
    ASSERT_EQ(keptAgain.size(), 1U);

    const std::filesystem::path released = secondRelease("home/state/texelscope") / folders[0].filename();
    const std::filesystem::path& today = keptAgain[0];
    expectKept(Json::from_cbor(contentOf(released / "program.cbor")),
               Json::from_cbor(contentOf(today / "program.cbor")), "program.cbor");
    for (const char* file : {"origin", "origin-text"}) EXPECT_EQ(contentOf(today / file), contentOf(released / file));
    // These name the user's data file, which is taken back only if it equals the recovered copy.
    for (const char* file : {"linked-unsaved.toml", "linked-lesson.toml"})
        expectKept(tomlAsJson(contentOf(released / file)), tomlAsJson(contentOf(today / file)), file, {"version"});
}

TEST(Release, ARecordingIsReadAndTheModelStillAgreesWithIt) {
    const auto recordings = readRecordings(firstRelease("verify.jsonl.gz"));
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
