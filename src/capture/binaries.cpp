#include "capture/binaries.hpp"

#include "base/limits.hpp"
#include "capture/fat_binary.hpp"

#include <algorithm>
#include <cstring>
#include <elf.h>
#include <fstream>
#include <lz4.h>
#include <zstd.h>

namespace texelscope {

namespace {

constexpr std::size_t largestSection = 256 * limits::mebibyte;

/// Zeros past the end, so that a damaged file ends a loop rather than the program.
template <class T> T readAt(std::string_view bytes, std::size_t offset) {
    T value{};
    if (offset <= bytes.size() && sizeof value <= bytes.size() - offset)
        std::memcpy(&value, &bytes[offset], sizeof value);
    return value;
}

std::string_view stringAt(std::string_view table, std::size_t offset) {
    const std::string_view rest = table.substr(std::min(offset, table.size()));
    return rest.substr(0, rest.find('\0'));
}

// The size that a header claims is believed only as far as the packed bytes could hold it.

std::string unpackZstd(std::string_view packed, std::size_t claimedBytes) {
    const std::size_t most = ZSTD_getFrameContentSize(packed.data(), packed.size());
    if (most == ZSTD_CONTENTSIZE_ERROR) return "";
    std::string text(std::min({claimedBytes, most, largestSection}), '\0');
    const std::size_t result = ZSTD_decompress(text.data(), text.size(), packed.data(), packed.size());
    return ZSTD_isError(result) != 0 ? "" : text;
}

std::string unpackLz4(std::string_view packed, std::size_t claimedBytes) {
    constexpr std::size_t bestLz4Ratio = 255;
    std::string text(std::min({claimedBytes, bestLz4Ratio * packed.size(), largestSection}), '\0');
    const int result =
        LZ4_decompress_safe(packed.data(), text.data(), static_cast<int>(packed.size()), static_cast<int>(text.size()));
    return result < 0 ? "" : text;
}

std::string entryText(std::string_view wholeHeader, std::string_view payload) {
    const auto header = readAt<FatEntryHeader>(wholeHeader, 0);
    const std::string_view packed = payload.substr(0, header.packedBytes);
    const std::size_t claimedBytes = readAt<PackedFatEntryHeader>(wholeHeader, 0).unpackedBytes;
    if ((header.flags & FatEntryHeader::zstdFlag) != 0) return unpackZstd(packed, claimedBytes);
    if ((header.flags & FatEntryHeader::lz4Flag) != 0) return unpackLz4(packed, claimedBytes);
    return std::string(payload);
}

void addPtxEntries(std::string_view entries, std::vector<std::string>& texts) {
    while (!entries.empty()) {
        const auto header = readAt<FatEntryHeader>(entries, 0);
        if (header.headerBytes < sizeof header || header.headerBytes > entries.size()) return;
        const std::string_view payload = entries.substr(header.headerBytes, header.payloadBytes);
        if (header.kind == FatEntryHeader::ptxKind)
            texts.push_back(entryText(entries.substr(0, header.headerBytes), payload));
        entries.remove_prefix(header.headerBytes + payload.size());
    }
}

/// ELF is the format of Linux's executables and libraries. A file that is not one has no sections.
class ElfFile {
public:
    explicit ElfFile(const std::filesystem::path& path) {
        // Only a regular file has a size. Opening anything else, such as a pipe, could wait for ever.
        std::error_code error;
        fileBytes_ = std::filesystem::file_size(path, error);
        if (error) return;
        file_.open(path, std::ios::binary);
        const auto header = readAt<Elf64_Ehdr>(read(0, sizeof(Elf64_Ehdr)), 0);
        if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
            header.e_ident[EI_DATA] != ELFDATA2LSB || header.e_shentsize != sizeof(Elf64_Shdr))
            return;
        const std::string table = read(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
        for (std::size_t at = 0; at < table.size(); at += sizeof(Elf64_Shdr))
            sections_.push_back(readAt<Elf64_Shdr>(table, at));
        if (header.e_shstrndx < sections_.size())
            names_ = read(sections_[header.e_shstrndx].sh_offset, sections_[header.e_shstrndx].sh_size);
    }

    bool isSound() {
        return !sections_.empty() && std::ranges::all_of(sections_, [this](const Elf64_Shdr& header) {
            return liesWithinFile(header) && symbolsHaveNames(header);
        });
    }

    std::string section(std::string_view name) {
        for (const Elf64_Shdr& header : sections_) {
            if (stringAt(names_, header.sh_name) == name) return read(header.sh_offset, header.sh_size);
        }
        return {};
    }

private:
    [[nodiscard]] bool liesWithinFile(const Elf64_Shdr& header) const {
        const bool takesNoRoom = header.sh_type == SHT_NOBITS;
        return takesNoRoom || (header.sh_offset <= fileBytes_ && header.sh_size <= fileBytes_ - header.sh_offset);
    }

    /// A symbol's name is an offset into the section of strings that its table links to.
    bool symbolsHaveNames(const Elf64_Shdr& header) {
        if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) return true;
        if (header.sh_link >= sections_.size()) return false;
        const std::string symbols = read(header.sh_offset, header.sh_size);
        for (std::size_t at = 0; at < symbols.size(); at += sizeof(Elf64_Sym)) {
            if (readAt<Elf64_Sym>(symbols, at).st_name >= sections_[header.sh_link].sh_size) return false;
        }
        return symbols.size() == header.sh_size;
    }

    std::string read(std::uint64_t offset, std::size_t size) {
        std::string bytes(size <= largestSection ? size : 0, '\0');
        file_.clear();
        return file_.seekg(static_cast<std::streamoff>(offset))
                       .read(bytes.data(), static_cast<std::streamsize>(bytes.size()))
                   ? bytes
                   : "";
    }

    std::ifstream file_;
    std::uintmax_t fileBytes_ = 0;
    std::vector<Elf64_Shdr> sections_;
    std::string names_;
};

} // namespace

std::vector<std::string> ptxInImage(std::string_view image) {
    if (!image.starts_with(fatBinaryMagic)) return {std::string(image)};
    std::vector<std::string> texts;
    while (image.size() >= sizeof(FatBinaryHeader)) {
        const auto header = readAt<FatBinaryHeader>(image, 0);
        const std::string_view entries = image.substr(sizeof header, header.entryBytes);
        addPtxEntries(entries, texts);
        // Padding may come before the next one.
        const std::size_t next = image.find(fatBinaryMagic, sizeof header + entries.size());
        if (next == std::string_view::npos) break;
        image.remove_prefix(next);
    }
    return texts;
}

std::vector<std::string> ptxInProgram(const std::filesystem::path& path) {
    ElfFile file(path);
    std::vector<std::string> texts = ptxInImage(file.section(".nv_fatbin"));
    // Where -rdc leaves it, since the linked code is machine code alone.
    std::ranges::move(ptxInImage(file.section("__nv_relfatbin")), std::back_inserter(texts));
    return texts;
}

bool isSoundElfFile(const std::filesystem::path& path) { return ElfFile(path).isSound(); }

} // namespace texelscope
