#include "formats/data/zip_archive.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <set>
#include <zip.h>

namespace texelscope {

ZipArchive::ZipArchive(std::string_view content) : archive_(nullptr, zip_discard) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* source = zip_source_buffer_create(content.data(), content.size(), 0, &error);
    archive_.reset(source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr);
    const std::string problem = zip_error_strerror(&error);
    zip_error_fini(&error);
    if (archive_) return;
    zip_source_free(source);
    refuse("the zip archive is damaged or truncated: {}", problem);
}

std::vector<ZipEntry> ZipArchive::entries() const {
    std::vector<ZipEntry> all;
    const auto count = static_cast<zip_uint64_t>(zip_get_num_entries(archive_.get(), 0));
    for (zip_uint64_t i = 0; i < count; ++i) {
        zip_stat_t entry{};
        if (zip_stat_index(archive_.get(), i, 0, &entry) != 0) continue;
        all.push_back({entry.name, entry.size, i});
        // PowerShell's Compress-Archive separates folders as Windows does, which the format forbids.
        std::ranges::replace(all.back().name, '\\', '/');
    }
    return all;
}

std::string ZipArchive::unpack(const ZipEntry& entry, Progress* progress) const {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(zip_fopen_index(archive_.get(), entry.index, 0),
                                                                   zip_fclose);
    if (!stream) refuse("its entry {} cannot be unpacked: {}", printable(entry.name), zip_strerror(archive_.get()));
    // Asking for a byte more makes libzip reach the end, where it compares the checksum.
    std::string content(entry.size + 1, '\0');
    std::size_t done = 0;
    for (zip_int64_t got = 1; got > 0 && done < content.size(); done += static_cast<std::size_t>(got)) {
        report(progress, done, content.size());
        got = zip_fread(stream.get(), &content[done], std::min(content.size() - done, 8 * limits::mebibyte));
        if (got < 0) refuse("its entry {} is damaged: {}", printable(entry.name), zip_file_strerror(stream.get()));
    }
    if (done != entry.size)
        refuse("its entry {} is damaged: it is not of the length that is listed", printable(entry.name));
    content.resize(done);
    return content;
}

std::string zipFiles(const std::filesystem::path& folder) {
    const TemporaryFolder scratch;
    const std::filesystem::path path = scratch.path() / "files.zip";
    std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open(path.c_str(), ZIP_CREATE, nullptr), zip_discard);
    if (!archive) refuse("cannot make an archive in {}", scratch.path().string());
    for (const auto& file : std::set<std::filesystem::path>(std::filesystem::directory_iterator(folder), {})) {
        zip_source_t* source = zip_source_file(archive.get(), file.c_str(), 0, 0);
        if (source != nullptr && zip_file_add(archive.get(), file.filename().c_str(), source, ZIP_FL_ENC_UTF_8) >= 0)
            continue;
        zip_source_free(source);
        refuse("cannot add {} to the archive: {}", file.filename().string(), zip_strerror(archive.get()));
    }
    if (zip_close(archive.get()) != 0) refuse("cannot write the archive: {}", zip_strerror(archive.get()));
    std::ignore = archive.release(); // closing has freed it
    return readFile(path, std::numeric_limits<std::size_t>::max());
}

} // namespace texelscope
