#include "formats/data/decoding.hpp"

namespace texelscope {
namespace {

[[noreturn]] void refuseLength(const EncodedFile& input, TexelFormat format) {
    const std::size_t length = input.content.size();
    const std::size_t offset = input.options.offset;
    if (offset > length) refuse("data.offset = {} is past the end of its {} bytes", offset, length);
    const std::size_t needed = saturatingProduct({texelCount(*input.stated.size), format.bytes()}) / input.filesInStack;
    refuse("it holds {} bytes{}, but size {} of {} needs {}{}{}", length - offset,
           offset != 0 ? fmt::format(" after its first {}", offset) : "", describe(*input.stated.size),
           describe(format), needed, input.filesInStack > 1 ? " from each file" : "",
           length > needed ? fmt::format("; if the rest is a header, data.offset = {} skips it", length - needed) : "");
}

} // namespace

bool fitsAsRaw(const EncodedFile& input) {
    if (!input.stated.type || !input.stated.size || input.options.offset > input.content.size()) return false;
    const TexelFormat format{*input.stated.type, input.stated.channels.value_or(1)};
    const std::size_t bytes = saturatingProduct({input.content.size() - input.options.offset, input.filesInStack});
    const auto endsHere = [&](const Level& level) { return level.endByte(format) == bytes; };
    // Levels halve a volume's depth, but keep every layer and face.
    return std::ranges::any_of(std::array{false, true}, [&](bool layered) {
        const Scenario scenario{.data = {.size = *input.stated.size},
                                .resource = {.type = ResourceType::MipmappedArray, .layered = layered}};
        return std::ranges::any_of(possibleLevels(scenario), endsHere);
    });
}

DecodedFile decodeRaw(const EncodedFile& input) {
    if (!input.stated.type || !input.stated.size)
        throw LayoutNeeded(
            "it is in no format that says what it holds; to read it as raw binary, state its type and size");
    const TexelFormat format{*input.stated.type, input.stated.channels.value_or(1)};
    if (!fitsAsRaw(input)) refuseLength(input, format);
    const auto values = std::as_bytes(std::span(input.content)).subspan(input.options.offset);
    if (values.size() % format.bytes() != 0)
        refuse("{} bytes are not a whole number of {} texels", values.size(), describe(format));
    DecodedFile file{format, {values.size() / format.bytes(), 0, 0}, {values.begin(), values.end()}};
    toNativeOrder(file.bytes, bytesOf(format.type), input.options.bigEndian ? std::endian::big : std::endian::little);
    return file;
}

} // namespace texelscope
