#pragma once

#include <filesystem>
#include <functional>

/// What must not outlive this process when a signal ends it, and no destructor runs: temporary files and folders, and
/// the children that may still write into them.
namespace texelscope::leftovers {

/// From now on TERM, HUP, INT and PIPE clear those away before they end the process. An ignored signal stays ignored.
void clearOnSignals();

// Once the clearing has begun none of these returns, so nothing new is made and no result of stopped work is saved.

/// `make` creates the file or folder, and returns its path.
std::filesystem::path addPath(const std::function<std::filesystem::path()>& make);
/// Removes it from the disk too, if it is still there.
void removePath(const std::filesystem::path& path);

/// `start` returns the child's id, or the negative id if it leads a group.
void addChild(const std::function<int()>& start);
void forgetChild(int id);

} // namespace texelscope::leftovers
