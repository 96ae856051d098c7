#pragma once

#include "trace/trace.hpp"

#include <filesystem>
#include <map>
#include <set>

namespace texelscope {

/// Files as UTF-8 with no byte order mark, by name.
using SourceTexts = std::map<std::string, std::string>;

/// The user's files, by the names that findings give them.
class Sources {
public:
    /// A file that cannot be read, as after a #line, has no text. One in `edited` is not read.
    void add(const std::string& name, const SourceTexts& edited = {}, const std::set<std::uint32_t>& compiled = {});

    /// Its name here, whichever way the path is spelled. Empty for a file that is not the user's.
    [[nodiscard]] std::optional<std::string> nameOf(const std::filesystem::path& path) const;
    /// Empty where there is no such line.
    [[nodiscard]] std::string_view textAt(const SourceLine& line) const;
    [[nodiscard]] const std::map<std::string, std::vector<std::string>>& files() const { return lines_; }

    /// Those that could be read.
    [[nodiscard]] const SourceTexts& texts() const { return texts_; }
    /// The lines on which the preprocessor left any code.
    [[nodiscard]] std::set<std::uint32_t> compiledLines(const std::string& name) const;

private:
    SourceTexts texts_;
    std::map<std::string, std::set<std::uint32_t>> compiled_;
    std::map<std::string, std::vector<std::string>> lines_;
    std::map<std::filesystem::path, std::string> names_;
};

/// The most that one source file may hold.
constexpr std::size_t mostSourceBytes = std::size_t{64} << 20;

/// Text that stands for a file, with the byte order mark that the file has in UTF-8.
std::string asSavedIn(const std::filesystem::path& file, const std::string& text);

/// Whether the program may read its standard input, going by the names that it uses.
bool readsInput(const Sources& sources);

/// A note at each file's first test of `__CUDA_ARCH__`.
std::vector<ProgramFinding> noteArchitectureTests(const Sources& sources);

/// Whether the nearest directive above the line tests `__CUDA_ARCH__`.
bool isUnderArchitectureTest(const Sources& sources, SourceLine line);

} // namespace texelscope
