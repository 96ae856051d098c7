#include "program/scratch/layered_root.hpp"

#include "base/file_descriptor.hpp"

#include <algorithm>
#include <array>
#include <fcntl.h>
#include <fstream>
#include <mntent.h>
#include <sys/mount.h>
#include <sys/stat.h>

namespace texelscope::scratch {

namespace fs = std::filesystem;

namespace {

std::set<fs::path> foldersAboveMounts() {
    std::FILE* const table = ::setmntent("/proc/self/mounts", "r");
    require(table != nullptr, "cannot read /proc/self/mounts");
    std::set<fs::path> folders{"/"};
    while (const mntent* entry = ::getmntent(table)) {
        for (fs::path above = entry->mnt_dir; above.has_relative_path();) folders.insert(above = above.parent_path());
    }
    ::endmntent(table);
    return folders;
}

void bindMount(const fs::path& source, const fs::path& target, bool isReadOnly) {
    require(::mount(source.c_str(), target.c_str(), nullptr, MS_BIND | (isReadOnly ? MS_REC : 0), nullptr) == 0,
            "cannot mount " + source.string());
    if (!isReadOnly) return;
    // mount_setattr, which older C libraries do not declare. Only it reaches the mounts below too.
    constexpr long mountSetAttributes = 442;
    constexpr unsigned recursively = 0x8000;
    const std::array<std::uint64_t, 4> setReadOnly{1};
    require(::syscall(mountSetAttributes, AT_FDCWD, target.c_str(), recursively, &setReadOnly, sizeof setReadOnly) == 0,
            "cannot make " + source.string() + " read-only");
}

bool isOwn(const fs::path& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 && status.st_uid == ::geteuid() && status.st_gid == ::getegid();
}

std::size_t hashOfContent(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string chunk(std::size_t{1} << 16, 0);
    std::size_t hash = 1;
    while (stream.read(chunk.data(), std::ssize(chunk)).gcount() > 0)
        hash = hash * 31 + std::hash<std::string_view>()({chunk.data(), static_cast<std::size_t>(stream.gcount())});
    return hash;
}

} // namespace

void require(bool succeeded, const std::string& what) {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

LayeredRoot::LayeredRoot(const Path& lasting, std::size_t mebibytes)
    : stage_(fs::canonical(lasting) / "layers"), aboveMounts_(foldersAboveMounts()) {
    require(::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0, "cannot make the mounts private");
    fs::create_directory(stage_);
    require(::mount("scratch", stage_.c_str(), "tmpfs", 0, ("size=" + std::to_string(mebibytes) + "m").c_str()) == 0,
            "cannot mount a folder in memory");
    addSkeletonOf("/");
    for (const char* folder : std::array<const char*, 3>{"/var/tmp", std::getenv("TMPDIR"), std::getenv("HOME")}) {
        std::error_code ignored;
        if (folder != nullptr) addOverlayBelowOthersFolders(fs::canonical(folder, ignored));
    }
    addOverlayBelowOthersFolders(working_);
    require(addOverlay("/", inSkeleton("/")), "cannot mount an overlay");
    mounts_[stage_.parent_path()] = {stage_.parent_path()};
    mountAll();
}

bool LayeredRoot::isInWorkingPath(const Path& folder) const {
    return std::ranges::mismatch(folder, working_).in1 == folder.end();
}

void LayeredRoot::addFolder(const Path& folder) {
    fs::create_directories(inSkeleton(folder));
    if (::access(folder.c_str(), X_OK) != 0) return;
    if (folder == "/dev") {
        addDevices();
    } else if (folder == "/proc" || folder == "/sys") {
        mounts_[folder] = {folder, true};
    } else if (aboveMounts_.contains(folder)) {
        addSkeletonOf(folder);
    } else if (!addOverlay(folder, folder)) {
        // FAT and some network file systems cannot lie under an overlay.
        if (isInWorkingPath(folder)) addSkeletonOf(folder);
        else mounts_[folder] = {folder, true};
    }
}

void LayeredRoot::addSkeletonOf(const Path& folder) {
    fs::create_directories(inSkeleton(folder));
    std::set<Path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); entry != fs::end(entry); entry.increment(error))
        entries.insert(entry->path());
    // A folder may let one pass and not list it.
    for (Path below = working_; below.has_relative_path(); below = below.parent_path()) {
        if (below.parent_path() == folder) entries.insert(below);
    }
    for (const Path& entry : entries) {
        const fs::file_type type = fs::symlink_status(entry, error).type();
        if (type == fs::file_type::symlink) fs::copy_symlink(entry, inSkeleton(entry), error);
        if (type == fs::file_type::directory) addFolder(entry);
        if (type == fs::file_type::regular) addFile(entry, isInWorkingPath(folder));
    }
}

void LayeredRoot::addFile(const Path& file, bool mayCopy) {
    std::error_code error;
    const std::uintmax_t bytes = fs::file_size(file, error);
    if (mayCopy && bytes <= copyBytesLeft_ / 4 && ::access(file.c_str(), W_OK) == 0 &&
        fs::copy_file(file, inSkeleton(file), error)) {
        copyBytesLeft_ -= bytes;
        return;
    }
    std::ofstream(inSkeleton(file)).close();
    mounts_[file] = {file, true};
}

void LayeredRoot::addDevices() {
    for (const char* device : {"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}) {
        if (fs::exists(device)) addFile(device, false);
    }
    fs::create_symlink("/proc/self/fd", inSkeleton("/dev/fd"));
    for (int number = 0; const char* stream : {"/dev/stdin", "/dev/stdout", "/dev/stderr"})
        fs::create_symlink("fd/" + std::to_string(number++), inSkeleton(stream));
    addFolder("/dev/shm");
}

bool LayeredRoot::addOverlay(const Path& folder, const Path& lower) {
    const Path layer = stage_ / std::to_string(uppers_.size());
    const Path merged = folder == "/" ? inRoot("/") : layer / "merged";
    for (const Path& part : {layer / "upper", layer / "work", merged}) fs::create_directories(part);
    // By descriptor, since a comma or a colon in a path would end the option.
    std::vector<FileDescriptor> opened;
    const auto option = [&](const std::string& name, const Path& path) {
        const int number = opened.emplace_back(::open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)).number();
        return name + "=/proc/self/fd/" + std::to_string(number) + ",";
    };
    const std::string layers =
        option("lowerdir", lower) + option("upperdir", layer / "upper") + option("workdir", layer / "work");
    // The first lets a folder be renamed, and is for root alone. The second is how others can delete one.
    const auto mountsWith = [&](const char* feature) {
        return ::mount("scratch", merged.c_str(), "overlay", 0, (layers + feature).c_str()) == 0;
    };
    if (!mountsWith("redirect_dir=on") && !mountsWith("userxattr")) return false;
    uppers_[layer / "upper"] = folder;
    if (folder != "/") mounts_[folder] = {merged};
    return true;
}

/// An overlay changes a file by copying the folders above it, which it cannot do with those of another user.
void LayeredRoot::addOverlayBelowOthersFolders(const Path& folder) {
    for (Path above = folder; above.has_relative_path() && !mounts_.contains(above); above = above.parent_path()) {
        if (fs::exists(inSkeleton(above))) return;
        if (isOwn(above)) continue;
        addOverlay(above, above);
        return;
    }
}

void LayeredRoot::mountAll() const {
    for (const auto& [target, mount] : mounts_) {
        // Others' temporary files come and go meanwhile.
        std::error_code ignored;
        if (fs::exists(mount.source, ignored)) bindMount(mount.source, inRoot(target), mount.isReadOnly);
    }
}

void LayeredRoot::enter() const {
    // A container may forbid a new one. The outer one then shows, where only /proc/self leads to the right process.
    ::mount("proc", inRoot("/proc").c_str(), "proc", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr);
    require(::chroot(inRoot("/").c_str()) == 0, "cannot change the root folder");
    require(::chdir(working_.c_str()) == 0, "cannot enter " + working_.string());
}

std::map<fs::path, std::size_t> LayeredRoot::changes() const {
    std::map<Path, std::size_t> hashes;
    for (const auto& [upper, folder] : uppers_) {
        std::error_code error;
        fs::recursive_directory_iterator entry(upper, fs::directory_options::skip_permission_denied, error);
        for (; entry != fs::end(entry); entry.increment(error)) {
            const fs::file_type type = entry->symlink_status().type();
            if (type == fs::file_type::directory) continue;
            hashes[folder / entry->path().lexically_relative(upper)] =
                type == fs::file_type::regular ? hashOfContent(entry->path()) : 0;
        }
    }
    return hashes;
}

} // namespace texelscope::scratch
