#pragma once

// Which lines a program's code comes from. For `check`, the compiler writes this beside the program.

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace texelscope::compiler {

/// It is passed on as its bytes.
struct CodeSpan {
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    std::uint32_t file = 0;
    std::uint32_t line = 0;
};

struct CodeLines {
    std::vector<std::string> files;
    /// Of those that hold an address, the first has its own line, and the others the inlined calls from the inside out.
    std::vector<CodeSpan> spans;

    static std::filesystem::path fileFor(std::filesystem::path program) { return program += ".lines"; }

    /// Each file's name ends with a zero, and so does the list of them. The spans follow.
    [[nodiscard]] std::string toBytes() const {
        std::string bytes;
        for (const std::string& file : files) bytes += file + '\0';
        bytes += '\0';
        return bytes.append(reinterpret_cast<const char*>(spans.data()), std::span(spans).size_bytes());
    }

    static CodeLines fromBytes(std::string_view bytes) {
        const auto takeName = [&] {
            const std::string_view name = bytes.substr(0, bytes.find('\0'));
            bytes.remove_prefix(std::min(name.size() + 1, bytes.size()));
            return name;
        };
        CodeLines lines;
        for (std::string_view name = takeName(); !name.empty(); name = takeName()) lines.files.emplace_back(name);
        lines.spans.resize(bytes.size() / sizeof(CodeSpan));
        bytes.copy(reinterpret_cast<char*>(lines.spans.data()), std::span(lines.spans).size_bytes());
        return lines;
    }
};

} // namespace texelscope::compiler
