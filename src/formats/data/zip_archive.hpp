#pragma once

#include "base/files.hpp"

#include <memory>
#include <vector>

struct zip;

namespace texelscope {

struct ZipEntry {
    std::string name;       ///< with a slash after each folder
    std::uint64_t size = 0; ///< once unpacked, as the archive claims
    std::uint64_t index = 0;
};

/// A zip archive in memory, which must outlive this. Throws UserError where it is damaged.
class ZipArchive {
public:
    explicit ZipArchive(std::string_view content);

    [[nodiscard]] std::vector<ZipEntry> entries() const;
    /// Check the entry's size first.
    [[nodiscard]] std::string unpack(const ZipEntry& entry, Progress* progress) const;

private:
    std::unique_ptr<zip, void (*)(zip*)> archive_;
};

/// An archive of the files that lie directly in a folder.
std::string zipFiles(const std::filesystem::path& folder);

} // namespace texelscope
