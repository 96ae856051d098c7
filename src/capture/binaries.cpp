#include "capture/binaries.hpp"

#include "base/limits.hpp"

#include <algorithm>
#include <cstring>
#include <cxxabi.h>
#include <elf.h>
#include <fstream>
#include <lz4.h>
#include <memory>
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

std::string entryText(std::string_view header, std::string_view payload) {
    constexpr std::uint64_t lz4Flag = 0x2000;
    constexpr std::uint64_t zstdFlag = 0x8000;
    const auto flags = readAt<std::uint64_t>(header, 40);
    if ((flags & (lz4Flag | zstdFlag)) == 0) return std::string(payload);
    const std::string_view packed = payload.substr(0, readAt<std::uint32_t>(header, 16));
    // The size that the header claims is believed only as far as the packed bytes could hold it.
    const std::size_t most =
        (flags & zstdFlag) != 0 ? ZSTD_getFrameContentSize(packed.data(), packed.size()) : 255 * packed.size();
    if (most == ZSTD_CONTENTSIZE_ERROR) return "";
    std::string text(std::min<std::size_t>({readAt<std::uint64_t>(header, 56), most, largestSection}), '\0');
    if ((flags & zstdFlag) != 0)
        return ZSTD_isError(ZSTD_decompress(text.data(), text.size(), packed.data(), packed.size())) != 0 ? "" : text;
    return LZ4_decompress_safe(packed.data(), text.data(), static_cast<int>(packed.size()),
                               static_cast<int>(text.size())) < 0
               ? ""
               : text;
}

class ElfFile {
public:
    explicit ElfFile(const std::filesystem::path& path) : file_(path, std::ios::binary) {
        const auto header = readAt<Elf64_Ehdr>(read(0, sizeof(Elf64_Ehdr)), 0);
        if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return;
        const std::string table = read(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
        for (std::size_t at = 0; at < table.size(); at += sizeof(Elf64_Shdr))
            sections_.push_back(readAt<Elf64_Shdr>(table, at));
        if (header.e_shstrndx < sections_.size())
            names_ = read(sections_[header.e_shstrndx].sh_offset, sections_[header.e_shstrndx].sh_size);
    }

    std::string section(std::string_view name) {
        for (const Elf64_Shdr& header : sections_) {
            if (stringAt(names_, header.sh_name) == name) return read(header.sh_offset, header.sh_size);
        }
        return {};
    }

private:
    std::string read(std::uint64_t offset, std::size_t size) {
        std::string bytes(size <= largestSection ? size : 0, '\0');
        file_.clear();
        return file_.seekg(static_cast<std::streamoff>(offset))
                       .read(bytes.data(), static_cast<std::streamsize>(bytes.size()))
                   ? bytes
                   : "";
    }

    std::ifstream file_;
    std::vector<Elf64_Shdr> sections_;
    std::string names_;
};

} // namespace

std::vector<std::string> ptxInImage(std::string_view image) {
    constexpr std::string_view magic = "\x50\xED\x55\xBA";
    constexpr std::uint16_t ptxKind = 1;
    if (!image.starts_with(magic)) return {std::string(image)};
    std::vector<std::string> texts;
    for (std::size_t start = 0; start != std::string_view::npos && image.size() - start >= 16;
         start = image.find(magic, start)) {
        std::string_view entries = image.substr(start + 16, readAt<std::uint64_t>(image, start + 8));
        start += 16 + entries.size();
        for (std::size_t headerSize = 0;
             (headerSize = readAt<std::uint32_t>(entries, 4)) >= 48 && headerSize <= entries.size();) {
            const std::string_view payload = entries.substr(headerSize, readAt<std::uint64_t>(entries, 8));
            if (readAt<std::uint16_t>(entries, 0) == ptxKind)
                texts.push_back(entryText(entries.substr(0, headerSize), payload));
            entries.remove_prefix(headerSize + payload.size());
        }
    }
    return texts;
}

std::vector<std::string> ptxInProgram(const std::filesystem::path& path) {
    return ptxInImage(ElfFile(path).section(".nv_fatbin"));
}

std::string functionAt(const std::filesystem::path& path, std::uint64_t address) {
    ElfFile file(path);
    for (const auto& [symbolSection, nameSection] : {std::pair{".symtab", ".strtab"}, {".dynsym", ".dynstr"}}) {
        const std::string symbols = file.section(symbolSection);
        for (std::size_t at = 0; at < symbols.size(); at += sizeof(Elf64_Sym)) {
            const auto symbol = readAt<Elf64_Sym>(symbols, at);
            if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && address - symbol.st_value < symbol.st_size)
                return demangled(std::string(stringAt(file.section(nameSection), symbol.st_name)));
        }
    }
    return {};
}

std::string demangled(const std::string& name) {
    if (!name.starts_with("_Z")) return name;
    const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                       std::free);
    return plain ? plain.get() : name;
}

} // namespace texelscope
