#include "base/text.hpp"
#include "formats/data/decoding.hpp"
#include "formats/data/encoders.hpp"
#include "scenario/data/host_data.hpp"

#include <algorithm>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

struct NpyHeader {
    ChannelKind kind = ChannelKind::Float;
    std::size_t itemBytes = 0;
    bool swapped = false;
    bool fortranOrder = false;
    std::vector<std::size_t> shape;
    std::string_view payload;
};

/// What follows 'key': in the header's Python dictionary.
std::string_view dictionaryValue(std::string_view dictionary, std::string_view key) {
    const std::size_t colon = dictionary.find(':', dictionary.find(key));
    if (colon == std::string_view::npos) refuse("the .npy header has no {}", key);
    return trimmed(dictionary.substr(colon + 1));
}

void readDescription(std::string_view text, NpyHeader& header) {
    const bool plain = text.size() >= 5 && text[0] == text[4] &&
                       std::string_view("fiub").find(text[2]) != std::string_view::npos &&
                       std::string_view("1248").find(text[3]) != std::string_view::npos && text.substr(2, 2) != "f1";
    if (!plain)
        refuse("its dtype {} is not a plain integer or float type; convert it with astype()",
               printable(text.substr(0, text.find(','))));
    header.swapped = text[1] == (std::endian::native == std::endian::little ? '>' : '<');
    if (text[2] != 'f') header.kind = text[2] == 'i' ? ChannelKind::Signed : ChannelKind::Unsigned;
    header.itemBytes = static_cast<std::size_t>(text[3] - '0');
}

NpyHeader readHeader(std::string_view content) {
    if (content.size() < 12) refuse("the .npy file is truncated inside its header");
    const std::size_t start = content[6] == 1 ? 10 : 12;
    std::size_t length = 0;
    for (std::size_t i = start; i-- > 8;) length = length << 8 | static_cast<unsigned char>(content[i]);
    if (length > content.size() - start) refuse("the .npy file is truncated inside its header");
    const std::string_view dictionary = content.substr(start, length);

    NpyHeader header{.fortranOrder = dictionaryValue(dictionary, "fortran_order").starts_with("True"),
                     .payload = content.substr(start + length)};
    readDescription(dictionaryValue(dictionary, "descr"), header);
    const std::string_view tuple = dictionaryValue(dictionary, "shape");
    if (!tuple.starts_with('(')) refuse("the .npy header's shape is damaged");
    for (const std::string_view part : split(tuple.substr(1, tuple.find(')') - 1), ',')) {
        if (trimmed(part).empty()) continue;
        const auto side = parseNumber(trimmed(part));
        if (!side || !(*side >= 1 && *side < 0x1p31)) refuse("its shape has a side of {}", printable(trimmed(part)));
        header.shape.push_back(static_cast<std::size_t>(*side));
    }
    if (header.shape.empty() || header.shape.size() > 4)
        refuse("it has {} dimensions; 1 to 4 are possible", header.shape.size());
    return header;
}

/// The values in C order and this machine's byte order.
Bytes plainValues(const NpyHeader& header, std::size_t count, Progress* progress) {
    const auto source = std::as_bytes(std::span(header.payload));
    Bytes bytes(source.begin(), source.begin() + static_cast<std::ptrdiff_t>(count * header.itemBytes));
    for (std::size_t i = 0; (header.fortranOrder || header.swapped) && i < count; ++i) {
        if (i % 65536 == 0) report(progress, i, count);
        std::size_t from = header.fortranOrder ? 0 : i;
        for (std::size_t axis = header.shape.size(), rest = i; header.fortranOrder && axis-- > 0;
             rest /= header.shape[axis]) {
            from = from * header.shape[axis] + rest % header.shape[axis];
        }
        std::byte* item = &bytes[i * header.itemBytes];
        std::memcpy(item, &source[from * header.itemBytes], header.itemBytes);
        if (header.swapped) std::reverse(item, item + header.itemBytes);
    }
    return bytes;
}

} // namespace

NpyArray readNpyArray(std::string_view content, const DataLayout& stated, Progress* progress) {
    const NpyHeader header = readHeader(content);
    std::size_t count = 1;
    for (const std::size_t side : header.shape) count = saturatingProduct({count, side});
    const std::size_t needed = saturatingProduct({count, header.itemBytes});
    if (needed > header.payload.size()) {
        refuse("it is truncated: shape ({}) needs {} bytes, and {} follow the header", fmt::join(header.shape, ", "),
               needed, header.payload.size());
    }
    checkDataBytes(needed, "the array");

    Bytes bytes = plainValues(header, count, progress);
    const auto type = scalarType(header.kind, static_cast<int>(header.itemBytes) * 8);
    if (!type) widenIntegers(bytes, header.kind, stated);
    return {header.shape, type.value_or(ScalarType::Float64), std::move(bytes)};
}

DecodedFile decodeNpy(const EncodedFile& input) {
    const DataLayout& request = input.stated;
    NpyArray array = readNpyArray(input.content, request, input.progress);
    DecodedFile file{.format = {array.type}, .bytes = std::move(array.bytes)};

    // A short last axis is channels, as in an image, unless the scenario says that there is one channel.
    std::vector<std::size_t> sides = array.shape;
    const bool lastIsChannels = sides.size() == 4 ||
                                (sides.size() == 3 && sides.back() <= 4 && request.channels != 1U) ||
                                (sides.size() == 2 && sides.back() > 1 && request.channels == sides.back());
    if (lastIsChannels) {
        if (sides.back() > 4)
            refuse("the last axis of a 4D array is its channels, and {} is more than 4", sides.back());
        file.format.channels = sides.back();
        sides.pop_back();
        const bool plainlyColour = file.format.channels >= 3 && std::ranges::min(sides) > 4;
        if (sides.size() == 2 && !request.channels && file.format.channels > 1 && !plainlyColour) {
            file.note(FieldId::DataChannels,
                      "the last axis of shape ({}) was read as channels; data.channels = 1 reads a volume",
                      fmt::join(array.shape, ", "));
        }
    }
    std::ranges::reverse_copy(sides, file.size.begin());
    return file;
}

std::string encodeNpy(ScalarType type, std::span<const std::size_t> shape, std::span<const std::byte> values) {
    const char letter = std::string_view("iuf")[static_cast<std::size_t>(kindOf(type))];
    std::string dictionary = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({},), }}",
                                         std::endian::native == std::endian::little ? '<' : '>', letter, bytesOf(type),
                                         fmt::join(shape, ", "));
    dictionary.resize(roundUp(dictionary.size() + 11, 64) - 11, ' ');
    dictionary += '\n';
    std::string content("\x93NUMPY\x01\x00", 8);
    content += static_cast<char>(dictionary.size() & 0xFF);
    content += static_cast<char>(dictionary.size() >> 8);
    return (content + dictionary).append(reinterpret_cast<const char*>(values.data()), values.size());
}

} // namespace texelscope
