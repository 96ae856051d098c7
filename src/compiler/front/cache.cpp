#include "compiler/front/cache.hpp"

#include "base/limits.hpp"

#include <fmt/ranges.h>
#include <link.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>
#include <llvm/TargetParser/Host.h>
#include <sys/stat.h>
#include <unistd.h>

namespace texelscope::compiler {

namespace fs = std::filesystem;

namespace {

constexpr std::uintmax_t mostBytesOnShelf = 256 * limits::mebibyte;

/// This program by its content, and its libraries, which are too large for that, by their sizes and times.
std::string describeBuild() {
    const auto program = llvm::MemoryBuffer::getFile("/proc/self/exe", false, false);
    if (!program) return "";
    std::string build = digestOf((*program)->getBuffer());
    const auto addLibrary = [](dl_phdr_info* library, std::size_t /*bytes*/, void* text) {
        if (llvm::sys::fs::file_status file; !llvm::sys::fs::status(library->dlpi_name, file))
            *static_cast<std::string*>(text) +=
                fmt::format(" {} {}", file.getSize(), file.getLastModificationTime().time_since_epoch().count());
        return 0;
    };
    ::dl_iterate_phdr(addLibrary, &build);
    return build;
}

/// Computers may share a home folder.
std::string describeProcessor() {
    std::set<std::string> features;
    for (const auto& feature : llvm::sys::getHostCPUFeatures()) {
        if (feature.getValue()) features.insert(feature.getKey().str());
    }
    return fmt::format("{} {}", llvm::sys::getHostCPUName().str(), features);
}

/// Nobody else may read an object, which tells of its source, or put one there to be run. Empty if that cannot be had.
fs::path privateShelf(std::string_view shelf) {
    llvm::SmallString<128> cache;
    if (!llvm::sys::path::cache_directory(cache) || !llvm::sys::path::is_absolute(cache)) return {};
    const fs::path folder = fs::path(cache.c_str()) / "texelscope" / shelf;
    std::error_code ignored;
    fs::create_directories(folder.parent_path(), ignored);
    ::mkdir(folder.c_str(), S_IRWXU);
    struct stat found{};
    if (::lstat(folder.c_str(), &found) != 0 || !S_ISDIR(found.st_mode) || found.st_uid != ::geteuid()) return {};
    const bool isClosed = (found.st_mode & (S_IRWXG | S_IRWXO)) == 0 || ::chmod(folder.c_str(), S_IRWXU) == 0;
    return isClosed ? folder : fs::path();
}

/// Keeps the most recently used.
void trimShelf(const fs::path& folder) {
    constexpr std::uintmax_t leastBytesOfFile = 32 << 10; // so that there are never too many to list
    std::error_code ignored;
    std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> entries;
    for (const auto& entry : fs::directory_iterator(folder, ignored))
        entries.emplace(entry.last_write_time(ignored), entry);
    std::uintmax_t bytes = 0;
    for (const auto& [time, entry] : entries) {
        const std::uintmax_t own = std::clamp(entry.file_size(ignored), leastBytesOfFile, mostBytesOnShelf);
        if (bytes + own >= mostBytesOnShelf) fs::remove_all(entry, ignored);
        else bytes += own;
    }
}

} // namespace

CacheSlot::CacheSlot(std::string_view shelf, std::string_view recipe, InputFiles& inputs) : inputs_(inputs) {
    static const std::string build = describeBuild();
    static const std::string processor = describeProcessor();
    if (!build.empty()) folder_ = privateShelf(shelf);
    name_ = digestOf(fmt::format("{}\n{}\n{}", build, processor, recipe));
}

std::string CacheSlot::nameOfResult(const Lookups& lookups) const {
    return digestOf(name_ + inputs_.digestOfAnswers(lookups));
}

std::optional<CacheSlot::Result> CacheSlot::load() const {
    const std::optional<Result> list = read(name_);
    if (!list) return std::nullopt;
    Lookups lookups = nlohmann::json::from_cbor(list->bytes);
    std::optional<Result> result = read(nameOfResult(lookups));
    if (result) result->lookups = std::move(lookups);
    return result;
}

void CacheSlot::save(llvm::StringRef bytes, const Lookups& lookups) const {
    if (folder_.empty()) return;
    std::string list;
    nlohmann::json::to_cbor(lookups, list);
    write(nameOfResult(lookups), bytes);
    write(name_, list);
}

/// A file ends with a digest of the rest, since Clang and the linker trust what they read.
std::optional<CacheSlot::Result> CacheSlot::read(const std::string& name) const {
    const fs::path path = folder_ / name;
    std::error_code ignored;
    if (folder_.empty() || !fs::is_regular_file(path, ignored)) return std::nullopt;
    auto file = llvm::MemoryBuffer::getFile(path.string());
    if (!file || (*file)->getBufferSize() <= digestLetters) return std::nullopt;
    const llvm::StringRef bytes = (*file)->getBuffer().drop_back(digestLetters);
    if ((*file)->getBuffer().take_back(digestLetters) != digestOf(bytes)) return std::nullopt;
    fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
    return Result{std::move(*file), bytes};
}

/// With that digest, there is no need to wait for the disk.
void CacheSlot::write(const std::string& name, llvm::StringRef bytes) const {
    const fs::path path = folder_ / name;
    std::string draft = path.string() + "-XXXXXX";
    const int descriptor = ::mkstemp(draft.data());
    if (descriptor < 0) return;
    llvm::raw_fd_ostream stream(descriptor, true);
    stream << bytes << digestOf(bytes);
    stream.close();
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) fs::remove_all(path, ignored);
    if (stream.has_error() || std::rename(draft.c_str(), path.c_str()) != 0) fs::remove(draft, ignored);
    stream.clear_error();
    // Listing a full shelf takes as long as a small job, so only one small file in 16 leads to it.
    if (name.starts_with('0') || bytes.size() > limits::mebibyte) trimShelf(folder_);
}

} // namespace texelscope::compiler
