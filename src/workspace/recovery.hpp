#pragma once

#include "formats/lesson.hpp"

#include <filesystem>

namespace texelscope {

/// What closing the window would ask about.
struct UnsavedWork {
    std::optional<Scenario> scenario;
    std::filesystem::path path; ///< the scenario's own file, if it has one
    std::optional<Lesson> lesson;
    bool operator==(const UnsavedWork&) const = default;
};

/// Keeps unsaved work on disk while the window is open. The folder stays locked, so one that is found unlocked
/// was left by a process that died.
class Recovery {
public:
    Recovery() = default;
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;
    ~Recovery();

    /// Replaces what was kept before.
    void keep(const UnsavedWork& work);
    void clear();

private:
    void makeFolder();

    std::filesystem::path folder_;
    int lock_ = -1;
};

std::vector<std::filesystem::path> abandonedWork();
UnsavedWork recoverWork(const std::filesystem::path& folder);
void discardWork(const std::filesystem::path& folder);

} // namespace texelscope
