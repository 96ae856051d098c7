#include "formats/data/decoding.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "scenario/data/host_data.hpp"

#include <charconv>
#include <cmath>

namespace texelscope {

DecodedFile allocateImage(TexelFormat format, std::size_t width, std::size_t height, std::size_t depth) {
    if (width == 0 || height == 0 || std::max(width, height) > limits::imageSide) {
        refuse("its header claims {} x {} pixels; each side must be from 1 to {}", width, height, limits::imageSide);
    }
    const Extent size{width, height, depth};
    const std::size_t bytes = saturatingProduct({texelCount(size), format.bytes()});
    checkDataBytes(bytes, fmt::format("its {} pixels", describe(size)));
    return {format, size, Bytes(bytes)};
}

void requireBytes(std::size_t needed, std::size_t present) {
    if (needed > present) refuse("it is truncated: its header calls for {} bytes, and there are {}", needed, present);
}

std::string_view takeBytes(std::string_view& rest, std::size_t count) {
    if (count > rest.size()) refuse("it is truncated: it ends before its last value");
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
}

std::uint8_t takeByte(std::string_view& rest) { return static_cast<std::uint8_t>(takeBytes(rest, 1)[0]); }

std::string_view takeLine(std::string_view& rest) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    return line.ends_with('\r') ? line.substr(0, line.size() - 1) : line;
}

std::string_view takeWord(std::string_view& rest) {
    const auto skipTo = [&](std::size_t position) { return takeBytes(rest, std::min(position, rest.size())); };
    skipTo(rest.find_first_not_of(" \t\r\n\v\f"));
    while (rest.starts_with('#')) {
        skipTo(rest.find_first_of("\r\n"));
        skipTo(rest.find_first_not_of(" \t\r\n\v\f"));
    }
    return skipTo(rest.find_first_of(" \t\r\n\v\f#"));
}

std::size_t headerCount(std::string_view word, std::string_view what) {
    if (word.empty()) refuse("its header is truncated or damaged: it gives no {}", what);
    std::uint32_t count = 0;
    const char* last = std::to_address(word.end());
    const auto [end, error] = std::from_chars(std::to_address(word.begin()), last, count);
    if (error != std::errc() || end != last)
        refuse("its header is damaged: the {} is \"{}\"", what, printable(word.substr(0, 40)));
    return count;
}

std::uint32_t packedValue(std::span<const std::byte> row, std::size_t index, std::size_t bits) {
    std::uint32_t value = 0;
    for (std::size_t bit = index * bits; bit < (index + 1) * bits; ++bit)
        value = value << 1 | (std::to_integer<std::uint32_t>(row[bit / 8]) >> (7 - bit % 8) & 1);
    return value;
}

void toNativeOrder(std::span<std::byte> values, std::size_t valueBytes, std::endian stored) {
    if (stored == std::endian::native || valueBytes == 1) return;
    for (std::size_t at = 0; at + valueBytes <= values.size(); at += valueBytes)
        std::ranges::reverse(values.subspan(at, valueBytes));
}

void widenIntegers(Bytes& bytes, ChannelKind kind, const DataLayout& stated) {
    bool fitsInt32 = true;
    for (std::size_t i = 0; i < bytes.size() / 8; ++i) {
        std::uint64_t word = 0;
        std::memcpy(&word, &bytes[i * 8], 8);
        const double value = kind == ChannelKind::Signed ? static_cast<double>(static_cast<std::int64_t>(word))
                                                         : static_cast<double>(word);
        if (std::abs(value) >= 0x1p53)
            refuse("value number {}, about {}, is too large for any texture type to hold exactly", i + 1, value);
        fitsInt32 = fitsInt32 && holds(ScalarType::Int32, value);
        storeScalar(ScalarType::Float64, bytes.data(), i, value);
    }
    if (stated.type) return;
    const ScalarType offered = fitsInt32 ? ScalarType::Int32 : ScalarType::Float64;
    throw ConversionNeeded(
        fmt::format("it holds 64-bit integers, which no texture does; type = \"{}\" converts them without loss",
                    keyOf(offered)),
        offered);
}

std::string quotedNames(std::span<const std::string> names) {
    constexpr std::size_t mostShown = 12;
    std::string text;
    for (std::size_t i = 0; i < std::min(names.size(), mostShown); ++i) {
        if (i > 0) text += i + 1 == names.size() ? " and " : ", ";
        text += fmt::format("\"{}\"", printable(names[i].substr(0, 80)));
    }
    return names.size() > mostShown ? fmt::format("{} and {} more", text, names.size() - mostShown) : text;
}

} // namespace texelscope
