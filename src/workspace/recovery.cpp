#include "workspace/recovery.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "formats/scenario_reader.hpp"
#include "formats/scenario_writer.hpp"
#include "workspace/settings.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <utility>

namespace texelscope {

namespace {

constexpr std::string_view scenarioFile = "unsaved.toml";
constexpr std::string_view lessonFile = "lesson.toml";
constexpr std::string_view originFile = "origin";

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

void Recovery::keep(const UnsavedWork& work) {
    if (!work.scenario && !work.lesson) {
        clear();
        return;
    }
    if (folder_.empty()) makeFolder();
    std::error_code ignored;
    if (work.lesson) writeFileAtomically(folder_ / lessonFile, writeLesson(*work.lesson, folder_));
    else std::filesystem::remove(folder_ / lessonFile, ignored);
    writeFileAtomically(folder_ / originFile, work.path.string());
    if (work.scenario) saveScenario(*work.scenario, folder_ / scenarioFile);
    else std::filesystem::remove(folder_ / scenarioFile, ignored);
}

void Recovery::clear() {
    if (!folder_.empty()) discardWork(std::exchange(folder_, {}));
    if (lock_ >= 0) ::close(std::exchange(lock_, -1));
}

std::vector<std::filesystem::path> abandonedWork() {
    std::vector<std::filesystem::path> folders;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(stateFolder(), error)) {
        const bool hasWork = holds(entry.path(), scenarioFile) || holds(entry.path(), lessonFile);
        const int lock = hasWork ? lockFolder(entry.path()) : -1;
        if (lock < 0) continue;
        ::close(lock);
        folders.push_back(entry.path());
    }
    return folders;
}

UnsavedWork recoverWork(const std::filesystem::path& folder) {
    UnsavedWork work;
    if (holds(folder, scenarioFile)) {
        work.scenario = loadScenario(folder / scenarioFile).scenario;
        work.path = readFile(folder / originFile, limits::mebibyte);
    }
    if (holds(folder, lessonFile))
        work.lesson = readLesson(readFile(folder / lessonFile, limits::documentBytes), folder / lessonFile);
    return work;
}

void discardWork(const std::filesystem::path& folder) {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
}

} // namespace texelscope
