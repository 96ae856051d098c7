#include "app/recovery.hpp"

#include "app/settings.hpp"
#include "scenario/error.hpp"
#include "scenario/limits.hpp"
#include "scenario/reader.hpp"
#include "scenario/writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <utility>

namespace texelscope {

namespace {

constexpr std::string_view workFile = "unsaved.toml";
constexpr std::string_view originFile = "origin";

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

void Recovery::keep(const Scenario& scenario, const std::filesystem::path& path) {
    if (folder_.empty()) {
        std::error_code ignored;
        std::filesystem::create_directories(stateFolder(), ignored);
        std::string name = (stateFolder() / "work-XXXXXX").string();
        if (::mkdtemp(name.data()) == nullptr)
            refuse("cannot keep a copy of unsaved work in {}: {}", stateFolder().string(), std::strerror(errno));
        folder_ = name;
        lock_ = lockFolder(folder_);
    }
    writeFileAtomically(folder_ / originFile, path.string());
    saveScenario(scenario, folder_ / workFile);
}

void Recovery::clear() {
    if (!folder_.empty()) discardWork(std::exchange(folder_, {}));
    if (lock_ >= 0) ::close(std::exchange(lock_, -1));
}

std::vector<std::filesystem::path> abandonedWork() {
    std::vector<std::filesystem::path> folders;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(stateFolder(), error)) {
        const int lock = std::filesystem::exists(entry.path() / workFile, error) ? lockFolder(entry.path()) : -1;
        if (lock < 0) continue;
        ::close(lock);
        folders.push_back(entry.path());
    }
    return folders;
}

Document recoverWork(const std::filesystem::path& folder) {
    Document document(loadScenario(folder / workFile).scenario, readFile(folder / originFile, limits::mebibyte));
    document.markUnsaved();
    return document;
}

void discardWork(const std::filesystem::path& folder) {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
}

} // namespace texelscope
