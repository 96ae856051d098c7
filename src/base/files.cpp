#include "base/files.hpp"

#include "base/error.hpp"
#include "base/leftovers.hpp"
#include "base/limits.hpp"

#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <unistd.h>

namespace texelscope {

namespace fs = std::filesystem;

namespace {

bool writeAll(int descriptor, std::string_view content) {
    while (!content.empty()) {
        const ssize_t written = ::write(descriptor, content.data(), content.size());
        if (written < 0 && errno != EINTR) return false;
        content.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
    return true;
}

} // namespace

void report(Progress* progress, std::size_t done, std::size_t total) {
    if (progress == nullptr) return;
    if (progress->cancelled) throw Cancelled();
    progress->fraction = static_cast<float>(done) / static_cast<float>(std::max<std::size_t>(total, 1));
}

std::string readFile(const fs::path& path, std::size_t maxBytes, Progress* progress) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error) refuse("{}: {}", path.string(), error.message());
    if (fs::is_directory(status)) refuse("{}: this is a folder, not a file", path.string());
    if (!fs::is_regular_file(status)) refuse("{}: this is a device or a pipe, not a file", path.string());
    const std::size_t size = fs::file_size(path, error);
    if (size > maxBytes) {
        refuse("{}: {} bytes is over the limit of {} MiB", path.string(), size, maxBytes / limits::mebibyte);
    }
    std::ifstream stream(path, std::ios::binary);
    if (!stream) refuse("{}: {}", path.string(), std::strerror(errno));
    std::string content(size, '\0');
    constexpr std::size_t chunk = 8 * limits::mebibyte;
    for (std::size_t done = 0; done < size; done += chunk) {
        report(progress, done, size);
        if (!stream.read(&content[done], static_cast<std::streamsize>(std::min(chunk, size - done)))) {
            refuse("{}: reading stopped near byte {} of {}", path.string(), done, size);
        }
    }
    return content;
}

void writeFileAtomically(const fs::path& path, std::string_view content) {
    std::error_code error;
    // Renaming onto a link would replace the link rather than the file behind it.
    const fs::path target = fs::exists(path, error) ? fs::canonical(path, error) : path;
    const fs::file_status old = fs::status(path, error);
    if (fs::exists(old) && !fs::is_regular_file(old)) {
        refuse("cannot write {}: it is a {}", path.string(), fs::is_directory(old) ? "folder" : "device or a pipe");
    }
    if (fs::exists(old) && ::access(path.c_str(), W_OK) != 0)
        refuse("cannot write {}: {}", path.string(), std::strerror(errno));

    static std::atomic<unsigned> serial;
    int descriptor = -1;
    const fs::path draft = leftovers::addPath([&] {
        fs::path name = target.parent_path() / fmt::format(".texelscope-{}-{}.tmp", ::getpid(), serial++);
        descriptor = ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0) refuse("cannot write {}: {}", path.string(), std::strerror(errno));
        return name;
    });
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    int failure = writeAll(descriptor, content) && ::fsync(descriptor) == 0 ? 0 : errno;
    if (::close(descriptor) != 0 && failure == 0) failure = errno;
    if (failure == 0 && ::rename(draft.c_str(), target.c_str()) != 0) failure = errno;
    leftovers::removePath(draft);
    if (failure != 0) refuse("cannot write {}: {}", path.string(), std::strerror(failure));
}

void refuseToReplace(const fs::path& output, std::span<const fs::path> inputs) {
    std::error_code ignored;
    for (const fs::path& input : inputs) {
        if (fs::equivalent(output, input, ignored))
            refuse("cannot write {}: that would replace an input, {}. Give another name", output.string(),
                   input.string());
    }
}

bool holdsOtherContent(const fs::path& path, std::string_view content) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    return !error && (size != content.size() || readFile(path, content.size()) != content);
}

TemporaryFolder::TemporaryFolder()
    : path_(leftovers::addPath([] {
          std::string name = (fs::absolute(fs::temp_directory_path()) / "texelscope-XXXXXX").string();
          if (::mkdtemp(name.data()) == nullptr) refuse("cannot make {}: {}", name, std::strerror(errno));
          return name;
      })) {}

TemporaryFolder::~TemporaryFolder() { leftovers::removePath(path_); }

fs::path executablePath() { return fs::read_symlink("/proc/self/exe"); }

} // namespace texelscope
