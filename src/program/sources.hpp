#pragma once

#include "base/source_file.hpp"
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
    Sources() = default;
    explicit Sources(ChosenEncodings chosen) : chosen_(std::move(chosen)) {}

    /// A file that cannot be read, as after a #line, has no text. One in `edited` is not read.
    void add(const std::string& name, const SourceTexts& edited = {}, const std::set<std::uint32_t>& skipped = {});

    /// Its name here, whichever way the path is spelled. Empty for a file that is not the user's.
    [[nodiscard]] std::optional<std::string> nameOf(const std::filesystem::path& path) const;
    /// Empty where there is no such line.
    [[nodiscard]] std::string_view textAt(const SourceLine& line) const;
    [[nodiscard]] const std::map<std::string, std::vector<std::string>>& files() const { return lines_; }

    /// Those that could be read.
    [[nodiscard]] const SourceTexts& texts() const { return texts_; }
    /// The lines that an #if left out. For a .cu file, that is on the device's side.
    [[nodiscard]] std::set<std::uint32_t> skippedLines(const std::string& name) const;
    /// The code page that the file was read in, where that is only a guess.
    [[nodiscard]] std::optional<Encoding> guessedEncoding(const std::string& name) const;

private:
    ChosenEncodings chosen_;
    std::map<std::string, Encoding> guessed_;
    SourceTexts texts_;
    std::map<std::string, std::set<std::uint32_t>> skipped_;
    std::map<std::string, std::vector<std::string>> lines_;
    std::map<std::filesystem::path, std::string> names_;
};

/// Whether the program may read its standard input, going by the names that it uses.
bool readsInput(const Sources& sources);

} // namespace texelscope
