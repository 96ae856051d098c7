#pragma once

#include "app/document.hpp"

namespace texelscope {

/// Keeps unsaved work on disk while the window is open. The folder stays locked, so one that is found unlocked
/// was left by a process that died.
class Recovery {
public:
    Recovery() = default;
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;
    ~Recovery();

    void keep(const Scenario& scenario, const std::filesystem::path& path);
    void clear();

private:
    std::filesystem::path folder_;
    int lock_ = -1;
};

std::vector<std::filesystem::path> abandonedWork();
Document recoverWork(const std::filesystem::path& folder);
void discardWork(const std::filesystem::path& folder);

} // namespace texelscope
