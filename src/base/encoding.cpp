#include "base/encoding.hpp"

#include "base/enum_table.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <deque>
#include <fmt/ranges.h>
#include <iconv.h>
#include <map>
#include <memory>
#include <uchardet.h>

namespace texelscope {

namespace {

using EncodingKind = EncodingInfo::Kind;

// Windows's code pages take the names of the standards that they extend, since Visual Studio saves in those.
constexpr auto encodings = std::to_array<EncodingInfo>({
    {Encoding::Utf8, EncodingKind::Utf8, "UTF-8"},
    {Encoding::Utf8Marked, EncodingKind::Utf8, "UTF-8-BOM", "", "", "\xEF\xBB\xBF"},
    {Encoding::Utf16Little, EncodingKind::Utf16, "UTF-16LE", "", "UTF-16", "\xFF\xFE"},
    {Encoding::Utf16Big, EncodingKind::Utf16, "UTF-16BE", "", "", "\xFE\xFF"},
    {Encoding::Cp936, EncodingKind::MultiByte, "CP936", "Simplified Chinese, GBK", "GBK GB2312"},
    {Encoding::Gb18030, EncodingKind::MultiByte, "GB18030", "Simplified Chinese"},
    {Encoding::Cp950, EncodingKind::MultiByte, "CP950", "Traditional Chinese, Big5", "Big5"},
    {Encoding::Cp932, EncodingKind::MultiByte, "CP932", "Japanese, Shift-JIS", "Shift-JIS SJIS"},
    {Encoding::EucJp, EncodingKind::MultiByte, "EUC-JP", "Japanese"},
    {Encoding::Cp949, EncodingKind::MultiByte, "CP949", "Korean", "UHC EUC-KR"},
    {Encoding::Cp874, EncodingKind::SingleByte, "CP874", "Thai", "Windows-874 TIS-620 ISO-8859-11"},
    {Encoding::Cp1250, EncodingKind::SingleByte, "CP1250", "Central European", "Windows-1250"},
    {Encoding::Cp1251, EncodingKind::SingleByte, "CP1251", "Cyrillic", "Windows-1251"},
    {Encoding::Cp1252, EncodingKind::SingleByte, "CP1252", "Western European", "Windows-1252 ISO-8859-1 Latin-1"},
    {Encoding::Cp1253, EncodingKind::SingleByte, "CP1253", "Greek", "Windows-1253"},
    {Encoding::Cp1254, EncodingKind::SingleByte, "CP1254", "Turkish", "Windows-1254 ISO-8859-9"},
    {Encoding::Cp1255, EncodingKind::SingleByte, "CP1255", "Hebrew", "Windows-1255 ISO-8859-8"},
    {Encoding::Cp1256, EncodingKind::SingleByte, "CP1256", "Arabic", "Windows-1256"},
    {Encoding::Cp1257, EncodingKind::SingleByte, "CP1257", "Baltic", "Windows-1257"},
    {Encoding::Cp1258, EncodingKind::SingleByte, "CP1258", "Vietnamese", "Windows-1258"},
    {Encoding::Koi8r, EncodingKind::SingleByte, "KOI8-R", "Cyrillic"},
});
static_assert(describesEveryValue(encodings), "each value needs a row, in the same order");

constexpr std::size_t longestCharacter = 4; // in bytes, in every encoding

bool isAscii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

/// Removes the first line with its ending. No code page has a line feed inside a character.
std::string_view takeFirstLine(std::string_view& text) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    return line;
}

std::string_view takeFirstCharacter(std::string_view& utf8) {
    std::size_t length = 1;
    while (!isAscii(utf8[0]) && length < utf8.size() && (utf8[length] & 0xC0) == 0x80) ++length;
    const std::string_view character = utf8.substr(0, length);
    utf8.remove_prefix(length);
    return character;
}

/// U+F800 and the byte, which is a private-use character that no Windows code page gives.
std::string standInFor(char byte) {
    const auto value = static_cast<unsigned char>(byte);
    return {'\xEF', static_cast<char>(0xA0 | value >> 6), static_cast<char>(0x80 | (value & 0x3F))};
}

class Converter {
public:
    Converter(std::string_view from, std::string_view to)
        : handle_(iconv_open(std::string(to).c_str(), std::string(from).c_str())) {
        if (reinterpret_cast<std::intptr_t>(handle_) == -1) refuse("iconv cannot convert {} to {}", from, to);
    }
    Converter(const Converter&) = delete;
    Converter& operator=(const Converter&) = delete;
    ~Converter() { iconv_close(handle_); }

    /// Takes from the input until it ends, or starts with what cannot be converted.
    std::string convertStart(std::string_view& input) {
        std::string output;
        std::array<char, 1024> chunk{};
        const auto step = [&](char** next, std::size_t* left) {
            char* end = chunk.data();
            std::size_t room = chunk.size();
            const bool isFull = iconv(handle_, next, left, &end, &room) == SIZE_MAX && errno == E2BIG;
            output.append(chunk.data(), end);
            return isFull;
        };
        char* next = const_cast<char*>(input.data());
        std::size_t left = input.size();
        for (bool hasMore = left != 0; hasMore;) hasMore = step(&next, &left);
        // A letter is held back while an accent may follow.
        step(nullptr, nullptr);
        input.remove_prefix(input.size() - left);
        return output;
    }

    std::optional<std::string> convertWhole(std::string_view input) {
        std::string output = convertStart(input);
        return input.empty() ? std::optional(std::move(output)) : std::nullopt;
    }

private:
    iconv_t handle_;
};

/// Reads and writes UTF-8 or a code page, in which ASCII is itself.
class ByteCodec {
public:
    explicit ByteCodec(const EncodingInfo& encoding)
        : encoding_(encoding), reader_(name(), "UTF-8"), writer_("UTF-8", name()) {}

    std::string decodeLine(std::string_view bytes) {
        if (std::ranges::all_of(bytes, isAscii)) return std::string(bytes);
        // Such a comment is Shift-JIS, GBK or Big5 that was too short to be told, and must not hide the next line.
        const std::size_t last = bytes.find_last_not_of(" \t\r\n");
        if (encoding_.kind == EncodingKind::SingleByte && bytes[last] == '\\' && !isAscii(bytes[last - 1]) &&
            bytes.find("//") != std::string_view::npos)
            return decode(bytes.substr(0, last)) + standInFor('\\') + std::string(bytes.substr(last + 1));
        return decode(bytes);
    }

    /// How many of the first bytes were read as this character.
    std::size_t lengthOf(std::string_view character, std::string_view bytes) {
        for (std::size_t length = 1; length <= longestCharacter; ++length) {
            if (decode(bytes.substr(0, length)) == character) return length;
        }
        return 1;
    }

    /// Empty too where iconv would write a look-alike, such as a backslash for a yen sign.
    std::optional<std::string> encode(std::string_view character) {
        const std::optional<std::string> bytes = writer_.convertWhole(character);
        return bytes && decode(*bytes) == character ? bytes : std::nullopt;
    }

private:
    [[nodiscard]] std::string_view name() const { return encoding_.isCodePage() ? encoding_.key : "UTF-8"; }

    std::string decode(std::string_view bytes) {
        std::string text = reader_.convertStart(bytes);
        while (!bytes.empty()) {
            text += standInFor(bytes[0]);
            bytes.remove_prefix(1);
            text += reader_.convertStart(bytes);
        }
        return text;
    }

    const EncodingInfo& encoding_;
    Converter reader_;
    Converter writer_;
};

/// Hands out, in order, the bytes that each piece of text had. A code page may have two codes for one character.
class Spellings {
public:
    void add(std::string text, std::string_view bytes) { unused_[std::move(text)].push_back(bytes); }

    std::optional<std::string_view> take(std::string_view text) {
        const auto found = unused_.find(text);
        if (found == unused_.end() || found->second.empty()) return std::nullopt;
        const std::string_view bytes = found->second.front();
        found->second.pop_front();
        return bytes;
    }

private:
    std::map<std::string, std::deque<std::string_view>, std::less<>> unused_;
};

/// Writes an edited text. A line that is as it was keeps its bytes, and in the others each character keeps its own.
class EditEncoder {
public:
    EditEncoder(const EncodingInfo& encoding, const CharacterEscape& escape)
        : encoding_(encoding), escape_(escape), codec_(encoding) {}

    std::string encode(std::string_view text, std::string_view originalBytes) {
        Spellings oldLines;
        std::vector<std::string_view> originalLines;
        while (!originalBytes.empty()) {
            const std::string_view line = originalLines.emplace_back(takeFirstLine(originalBytes));
            if (std::ranges::all_of(line, isAscii)) originalLines.pop_back();
            else oldLines.add(codec_.decodeLine(line), line);
        }
        std::vector<std::optional<std::string_view>> kept;
        for (std::string_view rest = text; !rest.empty();) kept.push_back(oldLines.take(takeFirstLine(rest)));
        for (const std::string_view line : originalLines) {
            if (const auto edited = oldLines.take(codec_.decodeLine(line))) learnCharacters(*edited);
        }
        std::string bytes;
        for (std::size_t i = 0; i < kept.size(); ++i) {
            std::string_view line = takeFirstLine(text);
            if (kept[i]) bytes += *kept[i];
            while (!kept[i] && !line.empty()) bytes += encodeCharacter(takeFirstCharacter(line), i + 1);
        }
        return bytes;
    }

private:
    void learnCharacters(std::string_view line) {
        const std::string text = codec_.decodeLine(line);
        for (std::string_view rest = text; !rest.empty() && !line.empty();) {
            const std::string_view character = takeFirstCharacter(rest);
            const std::string_view bytes = line.substr(0, codec_.lengthOf(character, line));
            oldCharacters_.add(std::string(character), bytes);
            line.remove_prefix(bytes.size());
        }
    }

    std::string encodeCharacter(std::string_view character, std::size_t line) {
        if (isAscii(character[0])) return std::string(character);
        if (const auto old = oldCharacters_.take(character)) return std::string(*old);
        if (const auto bytes = codec_.encode(character)) return *bytes;
        if (escape_) return escape_(character);
        throw UnheldCharacter(fmt::format("line {} has the character {} (U+{:04X}), which {} cannot hold", line,
                                          character, codePointOf(character), encoding_.key));
    }

    const EncodingInfo& encoding_;
    const CharacterEscape& escape_;
    ByteCodec codec_;
    Spellings oldCharacters_;
};

std::optional<Encoding> findEncoding(std::string_view name) {
    const auto comparable = [](std::string_view spelled) {
        std::string plain = lowerCase(spelled);
        std::erase_if(plain, [](char c) { return c == '-' || c == '_'; });
        return plain;
    };
    const std::string wanted = comparable(name);
    const auto isWanted = [&](std::string_view known) { return !known.empty() && comparable(known) == wanted; };
    for (const EncodingInfo& encoding : encodings) {
        if (isWanted(encoding.key) || std::ranges::any_of(split(encoding.otherNames, ' '), isWanted))
            return encoding.id;
    }
    return std::nullopt;
}

std::optional<Encoding> unicodeFormOf(std::string_view bytes) {
    for (const EncodingInfo& encoding : encodings) {
        if (!encoding.mark.empty() && bytes.starts_with(encoding.mark)) return encoding.id;
    }
    const bool isUtf8 = std::ranges::all_of(bytes, isAscii) || Converter("UTF-8", "UTF-16LE").convertWhole(bytes);
    return isUtf8 ? std::optional(Encoding::Utf8) : std::nullopt;
}

Encoding guessCodePage(std::string_view bytes) {
    // uchardet names these where Windows's code page for that script fits as well.
    constexpr auto onWindows =
        std::to_array<std::pair<std::string_view, Encoding>>({{"GB18030", Encoding::Cp936},
                                                              {"ISO-8859-2", Encoding::Cp1250},
                                                              {"ISO-8859-7", Encoding::Cp1253},
                                                              {"ISO-8859-13", Encoding::Cp1257}});
    // It is slow, and a table of data may be huge.
    const auto firstForeign = static_cast<std::size_t>(std::ranges::find_if_not(bytes, isAscii) - bytes.begin());
    const std::string_view sample = bytes.substr(bytes.rfind('\n', firstForeign) + 1, limits::mebibyte);
    const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
    uchardet_handle_data(detector.get(), sample.data(), sample.size());
    uchardet_data_end(detector.get());
    const std::string_view name = uchardet_get_charset(detector.get());
    for (const auto& [standard, codePage] : onWindows) {
        if (name == standard) return codePage;
    }
    const std::optional<Encoding> guess = findEncoding(name);
    return guess && encodingInfo(*guess).mark.empty() ? *guess : Encoding::Cp1252;
}

std::string convertUtf16(std::string_view text, std::string_view from, std::string_view to) {
    std::optional<std::string> converted = Converter(from, to).convertWhole(text);
    if (!converted) refuse("the {} text is damaged", from);
    return std::move(*converted);
}

} // namespace

std::span<const EncodingInfo> allEncodings() { return encodings; }

const EncodingInfo& encodingInfo(Encoding encoding) { return rowOf(encodings, encoding); }

Encoding encodingCalled(std::string_view name) {
    if (const std::optional<Encoding> found = findEncoding(name)) return *found;
    std::vector<std::string_view> keys;
    std::ranges::transform(encodings, std::back_inserter(keys), &EncodingInfo::key);
    refuse("{} is no known encoding; there are {}", printable(name), fmt::join(keys, ", "));
}

bool isUnicode(std::string_view bytes) { return unicodeFormOf(bytes).has_value(); }

DecodedText decodeText(std::string bytes, std::optional<Encoding> chosen) {
    const std::optional<Encoding> form = unicodeFormOf(bytes);
    if (form == Encoding::Utf8) return {bytes, *form, bytes};
    if (form) chosen = form;
    else if (!chosen || !encodingInfo(*chosen).mark.empty()) chosen = guessCodePage(bytes);
    const EncodingInfo& encoding = encodingInfo(*chosen);
    std::string_view rest = std::string_view(bytes).substr(encoding.mark.size());
    std::string text;
    if (encoding.kind == EncodingKind::Utf16) {
        text = convertUtf16(rest, encoding.key, "UTF-8");
    } else {
        for (ByteCodec codec(encoding); !rest.empty();) text += codec.decodeLine(takeFirstLine(rest));
    }
    return {std::move(bytes), encoding.id, std::move(text)};
}

std::string toUtf8(std::string bytes) {
    if (unicodeFormOf(bytes) == Encoding::Utf8) return bytes;
    return decodeText(std::move(bytes)).text;
}

std::string encodeText(std::string_view text, Encoding encoding, const DecodedText& original,
                       const CharacterEscape& escape) {
    const EncodingInfo& target = encodingInfo(encoding);
    const std::string mark(target.mark);
    if (target.kind == EncodingKind::Utf16) return mark + convertUtf16(text, "UTF-8", target.key);
    std::string_view old = original.encoding == encoding ? std::string_view(original.bytes) : "";
    if (old.starts_with(mark)) old.remove_prefix(mark.size());
    if (target.kind == EncodingKind::Utf8 && (old.empty() || old == original.text)) return mark + std::string(text);
    return mark + EditEncoder(target, escape).encode(text, old);
}

std::uint32_t codePointOf(std::string_view character) {
    std::uint32_t value = 0;
    for (const char byte : Converter("UTF-8", "UTF-32BE").convertStart(character))
        value = value << 8 | static_cast<unsigned char>(byte);
    return value;
}

} // namespace texelscope
