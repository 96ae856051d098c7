#pragma once

#include "base/encoding.hpp"

#include <filesystem>
#include <map>

namespace texelscope {

/// The most that one source file may hold.
constexpr std::size_t mostSourceBytes = std::size_t{64} << 20;

/// What the person has said of files that are not Unicode. The encoding of any other is guessed.
struct ChosenEncodings {
    std::optional<Encoding> forAll;
    std::map<std::string, Encoding> byFile;

    /// Takes NAME or FILE=NAME, as after --encoding. Throws UserError if there is no such encoding or file.
    void choose(std::string_view choice);
    /// Replaces any choice for that file, whichever way its path is spelled.
    void choose(const std::filesystem::path& file, Encoding encoding);
    [[nodiscard]] std::optional<Encoding> of(const std::filesystem::path& file) const;
    bool operator==(const ChosenEncodings&) const = default;
};

/// The same for every spelling of a path, and for every link to the file.
std::filesystem::path identityOf(const std::filesystem::path& path);

/// Throws UserError if it cannot be read.
DecodedText readSource(const std::filesystem::path& file, const ChosenEncodings& chosen);

/// The bytes to write for an edit of the file's text, in the encoding that it has now. Throws UserError if the file
/// cannot be read, or its encoding cannot hold the text.
std::string asSavedIn(const std::filesystem::path& file, const std::string& text, const ChosenEncodings& chosen);

} // namespace texelscope
