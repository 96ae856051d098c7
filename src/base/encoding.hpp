#pragma once

#include "base/error.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace texelscope {

enum class Encoding : std::uint8_t {
    Utf8,
    Utf8Marked,
    Utf16Little,
    Utf16Big,
    Cp936,
    Gb18030,
    Cp950,
    Cp932,
    EucJp,
    Cp949,
    Cp874,
    Cp1250,
    Cp1251,
    Cp1252,
    Cp1253,
    Cp1254,
    Cp1255,
    Cp1256,
    Cp1257,
    Cp1258,
    Koi8r,
};

struct EncodingInfo {
    enum class Kind : std::uint8_t { Utf8, Utf16, MultiByte, SingleByte };

    Encoding id;
    Kind kind;
    std::string_view key;        ///< on screen, in flags and in saved files
    std::string_view script;     ///< empty for Unicode
    std::string_view otherNames; ///< with spaces between
    std::string_view mark;       ///< the byte order mark that starts such a file

    [[nodiscard]] bool isCodePage() const { return kind == Kind::MultiByte || kind == Kind::SingleByte; }
};

std::span<const EncodingInfo> allEncodings();
const EncodingInfo& encodingInfo(Encoding encoding);
/// By its key or another name, in any letter case. Throws UserError for an unknown one.
Encoding encodingCalled(std::string_view name);

/// A file's bytes, and what they say.
struct DecodedText {
    std::string bytes;
    Encoding encoding = Encoding::Utf8;
    /// UTF-8 with no byte order mark. A private-use character stands in for each byte that is no text in the encoding.
    std::string text;
    bool operator==(const DecodedText&) const = default;
};

/// Whether the bytes have a byte order mark or are valid UTF-8, so that there is nothing to guess or to choose.
bool isUnicode(std::string_view bytes);

/// What is not Unicode is read as `chosen`, or else as uchardet guesses. Throws UserError for damaged UTF-16.
DecodedText decodeText(std::string bytes, std::optional<Encoding> chosen = std::nullopt);
/// For text that will not be written back.
std::string toUtf8(std::string bytes);

/// The text has a character for which the encoding has no code.
class UnheldCharacter : public UserError {
public:
    using UserError::UserError;
};

/// Gives the bytes to write for such a character.
using CharacterEscape = std::function<std::string(std::string_view character)>;

/// The bytes of `text`, which is an edit of `original`. In the same encoding, what was not edited keeps its bytes.
/// Throws UnheldCharacter, unless there is an `escape`.
std::string encodeText(std::string_view text, Encoding encoding, const DecodedText& original = {},
                       const CharacterEscape& escape = nullptr);

/// Of one character in UTF-8.
std::uint32_t codePointOf(std::string_view character);

} // namespace texelscope
