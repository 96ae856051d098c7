#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <vector>

namespace texelscope::scratch {

/// Throws std::system_error, with the cause in errno, unless the call succeeded.
void require(bool succeeded, const std::string& what);

/// A second root folder that shows every file of the real one, and keeps all changes in memory.
///
/// Each folder gets an overlay mount. The kernel refuses one for a folder that has other mounts below it, so such a
/// folder is rebuilt in a skeleton, and its subfolders get the overlays. No real file is ever mounted writable.
class LayeredRoot {
public:
    /// The process must have a mount namespace of its own. `lasting` is the one folder that is not layered.
    LayeredRoot(const std::filesystem::path& lasting, std::size_t mebibytes);

    /// Makes it the calling process's root, in the same working folder.
    void enter() const;

    /// A hash of each file that has been written or deleted, by its real path.
    [[nodiscard]] std::map<std::filesystem::path, std::size_t> changes() const;

private:
    using Path = std::filesystem::path;

    void addFolder(const Path& folder);
    void addSkeletonOf(const Path& folder);
    void addFile(const Path& file, bool mayCopy);
    void addDevices();
    /// Layers `lower`, to stand for `folder`. Returns false, with the cause in errno, if the kernel refuses.
    bool addOverlay(const Path& folder, const Path& lower);
    void addOverlayBelowOthersFolders(const Path& folder);
    void mountAll() const;

    [[nodiscard]] bool isInWorkingPath(const Path& folder) const;
    [[nodiscard]] Path inSkeleton(const Path& path) const { return stage_ / "skeleton" / path.relative_path(); }
    [[nodiscard]] Path inRoot(const Path& path) const { return stage_ / "root" / path.relative_path(); }

    struct Mount {
        Path source;
        bool isReadOnly = false;
    };

    Path working_ = std::filesystem::current_path();
    Path stage_;
    std::set<Path> aboveMounts_;
    std::map<Path, Mount> mounts_; ///< by target, so a folder comes before those in it
    std::map<Path, Path> uppers_;  ///< where each overlay keeps its changes, and the folder that it stands for
    std::uintmax_t copyBytesLeft_ = std::uintmax_t{256} << 20;
};

} // namespace texelscope::scratch
