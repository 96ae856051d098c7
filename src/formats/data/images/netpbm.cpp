#include "base/text.hpp"
#include "formats/data/decoding.hpp"

namespace texelscope {
namespace {

struct NetpbmHeader {
    char variant = '5'; ///< the character after the P
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t highest = 1;
    TexelFormat format{ScalarType::Uint8};
    std::endian order = std::endian::big;

    [[nodiscard]] bool isText() const { return variant >= '1' && variant <= '3'; }
    [[nodiscard]] bool isBitmap() const { return variant == '1' || variant == '4'; }
    [[nodiscard]] bool isFloat() const { return variant == 'f' || variant == 'F'; }
};

NetpbmHeader takeNetpbmHeader(std::string_view& rest) {
    NetpbmHeader header{.variant = takeBytes(rest, 2)[1]};
    header.width = headerCount(takeWord(rest), "width");
    header.height = headerCount(takeWord(rest), "height");
    if (header.variant == '3' || header.variant == '6' || header.variant == 'F') header.format.channels = 3;
    if (header.isFloat()) {
        const auto scale = parseNumber(takeWord(rest));
        if (!scale) refuse("its header is damaged: the scale is not a number");
        header.format.type = ScalarType::Float32;
        if (*scale < 0) header.order = std::endian::little;
    } else if (!header.isBitmap()) {
        header.highest = headerCount(takeWord(rest), "maximum value");
        if (header.highest == 0 || header.highest > 65535)
            refuse("its maximum value is {}; 1 to 65535 are possible", header.highest);
        if (header.highest > 255) header.format.type = ScalarType::Uint16;
    }
    return header;
}

/// One white space ends the header, since a pixel may look like more. Windows programs write two all the same.
void skipEndOfHeader(std::string_view& rest, std::size_t pixelBytes) {
    if (rest.starts_with('#')) takeLine(rest);
    else takeBytes(rest, rest.starts_with("\r\n") && rest.size() >= pixelBytes + 2 ? 2 : 1);
}

double takeTextValue(std::string_view& rest, const NetpbmHeader& header) {
    // A bitmap's digits need no space between them.
    if (header.isBitmap() && rest.find_first_of("01") == 0) return takeByte(rest) - '0';
    const std::string_view before = rest;
    std::string_view word = takeWord(rest);
    if (word.empty()) refuse("it is truncated: it ends before its last value");
    if (header.isBitmap()) {
        rest = before.substr(before.size() - rest.size() - word.size() + 1);
        word = word.substr(0, 1);
    }
    const auto value = parseNumber(word);
    if (!value || !holds(header.format.type, *value) || *value > static_cast<double>(header.highest))
        refuse("its value \"{}\" is not a whole number from 0 to {}", printable(word.substr(0, 40)), header.highest);
    return *value;
}

} // namespace

DecodedFile decodeNetpbm(const EncodedFile& input) {
    std::string_view rest = input.content;
    const NetpbmHeader header = takeNetpbmHeader(rest);
    const std::size_t rowValues = header.width * header.format.channels;
    const std::size_t rowBytes = header.isBitmap() ? divideUp(header.width, 8) : header.width * header.format.bytes();
    const std::size_t leastBytes = saturatingProduct({header.isText() ? rowValues : rowBytes, header.height});
    if (!header.isText()) skipEndOfHeader(rest, leastBytes);
    requireBytes(leastBytes, rest.size());

    DecodedFile file = allocateImage(header.format, header.width, header.height);
    for (std::size_t y = 0; y < header.height; ++y) {
        report(input.progress, y, header.height);
        // PFM alone begins with the bottom row.
        std::byte* row =
            &file.bytes[(header.isFloat() ? header.height - 1 - y : y) * header.width * header.format.bytes()];
        if (header.isText()) {
            for (std::size_t i = 0; i < rowValues; ++i)
                storeScalar(header.format.type, row, i, takeTextValue(rest, header));
            continue;
        }
        const std::string_view taken = takeBytes(rest, rowBytes);
        const auto stored = std::as_bytes(std::span(taken));
        if (header.isBitmap()) {
            for (std::size_t x = 0; x < header.width; ++x) row[x] = static_cast<std::byte>(packedValue(stored, x, 1));
        } else {
            std::ranges::copy(stored, row);
        }
    }
    if (!header.isText()) toNativeOrder(file.bytes, bytesOf(header.format.type), header.order);
    if (header.isBitmap()) file.note(FieldId::DataFiles, "1 stands for black; the values were kept as they are stored");
    if (takeWord(rest) == input.content.substr(0, 2))
        file.note(FieldId::DataFiles, "only the first of several images was read; list a file for each to stack them");
    return file;
}

} // namespace texelscope
