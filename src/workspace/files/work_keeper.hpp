#pragma once

#include "workspace/files/recovery.hpp"
#include "workspace/workspace.hpp"

#include <set>

namespace texelscope {

/// Keeps the window's unsaved work safe from a kill, and offers what killed windows left.
class WorkKeeper {
public:
    /// Writes whatever changed since the last call, off the UI thread.
    void keep(Workspace& workspace);

    /// Asks about each piece of abandoned work once. Returns whether there was any new.
    bool offerAbandoned(Workspace& workspace);

    /// For an orderly end, at which the user has saved the work or given it up.
    void forget();

private:
    Recovery recovery_;
    UnsavedWork kept_;
    std::set<std::filesystem::path> offered_;
    std::vector<std::filesystem::path> restored_; ///< to remove once this window has its own copy
    std::optional<LatestJob<std::string>> job_;
};

} // namespace texelscope
