#include "formats/data/decoding.hpp"

namespace texelscope {
namespace {

/// Nothing where too little is stated.
std::optional<StorageFormat> statedStorage(const EncodedFile& input) {
    if (!input.stated.size) return std::nullopt;
    if (input.compression != Compression::None) return storageFormat(input.compression);
    if (!input.stated.type) return std::nullopt;
    return StorageFormat{{*input.stated.type, input.stated.channels.value_or(1)}};
}

[[noreturn]] void refuseLength(const EncodedFile& input, const StorageFormat& format) {
    const std::size_t length = input.content.size();
    const std::size_t offset = input.options.offset;
    if (offset > length) refuse("data.offset = {} is past the end of its {} bytes", offset, length);
    const std::size_t needed = format.bytes(atLeastOne(*input.stated.size)) / input.filesInStack;
    refuse("it holds {} bytes{}, but size {} of {} needs {}{}{}", length - offset,
           offset != 0 ? fmt::format(" after its first {}", offset) : "", describe(*input.stated.size),
           describe(format), needed, input.filesInStack > 1 ? " from each file" : "",
           length > needed ? fmt::format("; if the rest is a header, data.offset = {} skips it", length - needed) : "");
}

} // namespace

bool fitsAsRaw(const EncodedFile& input) {
    const std::optional<StorageFormat> storage = statedStorage(input);
    if (!storage || input.options.offset > input.content.size()) return false;
    const std::size_t bytes = saturatingProduct({input.content.size() - input.options.offset, input.filesInStack});
    // Levels halve a volume's depth, but keep every layer and face.
    return std::ranges::any_of(std::array{false, true}, [&](bool layered) {
        const Scenario scenario{.data = {.size = *input.stated.size},
                                .resource = {.type = ResourceType::MipmappedArray, .layered = layered}};
        std::vector<Level> levels = possibleLevels(scenario);
        while (levels.size() > 1 && bytesOfLevels(*storage, levels) > bytes) levels.pop_back();
        return bytesOfLevels(*storage, levels) == bytes;
    });
}

DecodedFile decodeRaw(const EncodedFile& input) {
    const std::optional<StorageFormat> storage = statedStorage(input);
    if (!storage)
        throw LayoutNeeded(
            "it is in no format that says what it holds; to read it as raw binary, state its type and size");
    if (!fitsAsRaw(input)) refuseLength(input, *storage);
    const TexelFormat format = storage->isPlain() ? storage->texel : TexelFormat{ScalarType::Uint8, 1};
    const auto values = std::as_bytes(std::span(input.content)).subspan(input.options.offset);
    if (values.size() % format.bytes() != 0)
        refuse("{} bytes are not a whole number of {} texels", values.size(), describe(format));
    DecodedFile file{format, {values.size() / format.bytes(), 0, 0}, {values.begin(), values.end()}};
    file.compression = input.compression;
    toNativeOrder(file.bytes, bytesOf(format.type), input.options.bigEndian ? std::endian::big : std::endian::little);
    return file;
}

} // namespace texelscope
