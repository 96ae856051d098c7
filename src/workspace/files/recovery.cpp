#include "workspace/files/recovery.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "formats/lessons/lesson_writer.hpp"
#include "formats/scenarios/scenario_reader.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "formats/scenarios/side_files.hpp"
#include "scenario/data/data_source.hpp"
#include "workspace/files/settings.hpp"
#include "workspace/program/program_setup_json.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sstream>
#include <sys/file.h>
#include <unistd.h>
#include <utility>

namespace texelscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EditedFile, bytes, readAs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(UnsavedProgram, withFiles, originals, savedIn)

namespace {

// Not JSON, since a file's bytes need not be UTF-8.
constexpr std::string_view programFile = "program.cbor";
constexpr std::string_view scenarioFile = "unsaved.toml";
constexpr std::string_view lessonFile = "lesson.toml";
constexpr std::string_view originFile = "origin";
constexpr std::string_view originTextFile = "origin-text";
constexpr std::string_view lessonOriginFile = "lesson-origin";
constexpr std::string_view lessonOriginTextFile = "lesson-origin-text";
constexpr std::string_view lessonPlaceFile = "lesson-place";
// The same work, naming the user's own data files in place of the copies.
constexpr std::string_view linkedScenarioFile = "linked-unsaved.toml";
constexpr std::string_view linkedLessonFile = "linked-lesson.toml";

bool holds(const std::filesystem::path& folder, std::string_view file) {
    std::error_code ignored;
    return std::filesystem::exists(folder / file, ignored);
}

int lockFolder(const std::filesystem::path& folder) {
    const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0 || ::flock(descriptor, LOCK_EX | LOCK_NB) == 0) return descriptor;
    ::close(descriptor);
    return -1;
}

/// Removes the file where there is no text.
void keepText(const std::filesystem::path& file, const std::string& text) {
    std::error_code ignored;
    if (text.empty()) std::filesystem::remove(file, ignored);
    else writeFileAtomically(file, text);
}

bool namesUsersFiles(const Scenario& scenario) { return !scenario.data.files.empty(); }

/// Typed values that went into a copy are too many for text, and have no files to be linked to.
Scenario linkable(Scenario scenario, const Scenario& copied) {
    if (!namesUsersFiles(scenario)) scenario.data = copied.data;
    return scenario;
}

/// Takes back the user's own files if they still hold these values. A copy is let go, since its folder will be removed.
void relink(Scenario& scenario, const Scenario* linked, const std::filesystem::path& folder) {
    if (linked != nullptr && linked->data.values == scenario.data.values &&
        linked->data.compression == scenario.data.compression && layoutOf(linked->data) == layoutOf(scenario.data))
        scenario.data = linked->data;
    std::error_code ignored;
    if (namesUsersFiles(scenario) && std::filesystem::equivalent(scenario.data.files[0].parent_path(), folder, ignored))
        scenario.data = detached(scenario.data);
}

Lesson loadLesson(const std::filesystem::path& file) { return readLesson(readFile(file, limits::documentBytes), file); }

std::string placeAsText(const LessonPlace& place) {
    return place.programsStep ? fmt::format("{} {}", place.openStep, *place.programsStep)
                              : std::to_string(place.openStep);
}

LessonPlace loadPlace(const std::filesystem::path& file) {
    std::istringstream numbers(readFile(file, limits::mebibyte));
    LessonPlace place;
    if (std::size_t step = 0; numbers >> place.openStep >> step) place.programsStep = step;
    return place;
}

std::string programAsBytes(const UnsavedProgram& program) {
    // The set-up's keys stand beside the others.
    nlohmann::json keys = program;
    keys.update(program.setup);
    std::string bytes;
    nlohmann::json::to_cbor(keys, bytes);
    return bytes;
}

UnsavedProgram loadProgram(const std::filesystem::path& file) {
    try {
        const nlohmann::json keys = nlohmann::json::from_cbor(readFile(file, limits::dataBytes));
        auto program = keys.get<UnsavedProgram>();
        keys.get_to(program.setup);
        if (program.setup.build.edited.empty()) refuse("{}: it holds no edits", file.string());
        return program;
    } catch (const nlohmann::json::exception& error) {
        refuse("{}: {}", file.string(), error.what());
    }
}

template <class Load> auto ifReadable(Load load) -> std::optional<decltype(load())> {
    try {
        return load();
    } catch (const UserError&) {
        return std::nullopt;
    }
}

} // namespace

Recovery::~Recovery() {
    if (lock_ >= 0) ::close(lock_);
}

void Recovery::makeFolder() {
    std::error_code error;
    std::filesystem::create_directories(stateFolder(), error);
    std::string name = (stateFolder() / "work-XXXXXX").string();
    if (error || ::mkdtemp(name.data()) == nullptr)
        refuse("cannot keep a copy of unsaved work in {}: {}", stateFolder().string(),
               error ? error.message() : std::strerror(errno));
    folder_ = name;
    lock_ = lockFolder(folder_);
}

void Recovery::copyData(Scenario& scenario, Copies& used) const {
    scenario.fetch.pointFile = {};
    const Buffer values = scenario.data.values;
    const auto copyIn = [&](const Copies& copies) {
        const auto found = std::ranges::find(copies, values, &Copies::value_type::first);
        return found == copies.end() ? std::filesystem::path() : found->second;
    };
    std::filesystem::path copy = copyIn(used);
    if (copy.empty()) copy = copyIn(copies_);
    if (copy.empty() && !namesUsersFiles(scenario) && !needsSideFile(scenario)) return;
    if (copy.empty()) copy = writeSideFile(values, folder_ / "data");
    used.emplace_back(values, copy);
    scenario.data = storedIn(scenario.data, copy);
}

void Recovery::keep(const UnsavedWork& work) {
    if (!work.scenario && !work.lesson && !work.program) {
        clear();
        return;
    }
    if (folder_.empty()) makeFolder();
    Copies used;
    UnsavedWork copied = work;
    UnsavedWork linked = work;
    if (copied.lesson && linked.lesson) {
        const std::vector<Scenario*> links = scenariosOf(*linked.lesson);
        for (std::size_t i = 0; Scenario* scenario : scenariosOf(*copied.lesson)) {
            copyData(*scenario, used);
            *links[i] = linkable(*links[i], *scenario);
            ++i;
        }
    }
    if (copied.scenario && linked.scenario) {
        copyData(*copied.scenario, used);
        linked.scenario = linkable(*linked.scenario, *copied.scenario);
    }
    keepText(folder_ / programFile, work.program ? programAsBytes(*work.program) : "");
    keepText(folder_ / lessonPlaceFile, work.lessonPlace ? placeAsText(*work.lessonPlace) : "");
    keepText(folder_ / lessonOriginTextFile, work.lessonText);
    keepText(folder_ / lessonOriginFile, work.lessonPath.string());
    keepText(folder_ / linkedLessonFile, linked.lesson ? writeLesson(*linked.lesson, folder_) : "");
    keepText(folder_ / lessonFile, copied.lesson ? writeLesson(*copied.lesson, folder_) : "");
    writeFileAtomically(folder_ / originFile, work.path.string());
    keepText(folder_ / originTextFile, work.fileText);
    keepText(folder_ / linkedScenarioFile, linked.scenario ? writeScenario(*linked.scenario, folder_) : "");
    keepText(folder_ / scenarioFile, copied.scenario ? writeScenario(*copied.scenario, folder_) : "");
    for (const auto& [values, file] : std::exchange(copies_, used)) {
        if (std::ranges::find(used, file, &Copies::value_type::second) == used.end()) keepText(file, "");
    }
}

void Recovery::clear() {
    copies_.clear();
    if (!folder_.empty()) discardWork(std::exchange(folder_, {}));
    if (lock_ >= 0) ::close(std::exchange(lock_, -1));
}

std::vector<std::filesystem::path> abandonedWork() {
    std::vector<std::filesystem::path> folders;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(stateFolder(), error)) {
        const bool hasWork =
            holds(entry.path(), scenarioFile) || holds(entry.path(), lessonFile) || holds(entry.path(), programFile);
        const int lock = hasWork ? lockFolder(entry.path()) : -1;
        if (lock < 0) continue;
        ::close(lock);
        folders.push_back(entry.path());
    }
    return folders;
}

std::string describeWork(const std::filesystem::path& folder) {
    std::vector<std::string> parts;
    if (holds(folder, lessonFile)) parts.emplace_back("a lesson");
    if (holds(folder, programFile)) {
        const std::optional<UnsavedProgram> program = ifReadable([&] { return loadProgram(folder / programFile); });
        std::vector<std::string> names;
        for (const auto& [name, text] : program ? program->setup.build.edited : SourceTexts()) names.push_back(name);
        parts.push_back(names.empty() ? "changes to a program"
                                      : fmt::format("changes to {}", fmt::join(names, " and ")));
    }
    if (holds(folder, scenarioFile)) {
        const std::filesystem::path origin =
            ifReadable([&] { return readFile(folder / originFile, limits::mebibyte); }).value_or("");
        parts.push_back(origin.empty() ? "a scenario that has no file yet"
                                       : "changes to " + origin.filename().string());
    }
    return fmt::to_string(fmt::join(parts, ", and "));
}

UnsavedWork recoverWork(const std::filesystem::path& folder) {
    UnsavedWork work;
    if (holds(folder, programFile)) work.program = loadProgram(folder / programFile);
    if (holds(folder, scenarioFile)) {
        Scenario& scenario = work.scenario.emplace(loadScenario(folder / scenarioFile).scenario);
        const auto linked = ifReadable([&] { return loadScenario(folder / linkedScenarioFile).scenario; });
        relink(scenario, linked ? &*linked : nullptr, folder);
        work.path = readFile(folder / originFile, limits::mebibyte);
        if (holds(folder, originTextFile)) work.fileText = readFile(folder / originTextFile, limits::documentBytes);
    }
    if (holds(folder, lessonFile)) {
        const std::vector<Scenario*> scenarios = scenariosOf(work.lesson.emplace(loadLesson(folder / lessonFile)));
        auto linked = ifReadable([&] { return loadLesson(folder / linkedLessonFile); });
        const std::vector<Scenario*> links = linked ? scenariosOf(*linked) : std::vector<Scenario*>();
        for (std::size_t i = 0; i < scenarios.size(); ++i)
            relink(*scenarios[i], i < links.size() ? links[i] : nullptr, folder);
        work.lessonPlace = ifReadable([&] { return loadPlace(folder / lessonPlaceFile); });
        if (holds(folder, lessonOriginFile) && holds(folder, lessonOriginTextFile)) {
            work.lessonPath = readFile(folder / lessonOriginFile, limits::mebibyte);
            work.lessonText = readFile(folder / lessonOriginTextFile, limits::documentBytes);
        }
    }
    return work;
}

void discardWork(const std::filesystem::path& folder) {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
}

} // namespace texelscope
