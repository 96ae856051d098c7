#include "formats/data/textures/texture_file.hpp"

#include "base/limits.hpp"
#include "formats/data/textures/pixel_rewriting.hpp"
#include "scenario/data/host_data.hpp"

#include <algorithm>
#include <bit>

namespace texelscope {
namespace {

TextureShape shapeOf(const TextureHeader& header) {
    const Meaning meaning = header.format.meaning;
    return {.levels = header.levels,
            .layered = header.layers != 0 && header.size[2] == 0,
            .cubemap = header.faces != 1,
            .normalized = meaning == Meaning::Normalized || meaning == Meaning::Srgb,
            .sRGB = meaning == Meaning::Srgb,
            .kind = meaning == Meaning::TenBits ? std::optional(ChannelKind::Unorm1010102) : std::nullopt};
}

Scenario scenarioOf(const TextureHeader& header) {
    const TextureShape shape = shapeOf(header);
    Extent size = header.size;
    if (shape.layered || shape.cubemap) size[2] = header.images();
    // CUDA has no 1D arrays of blocks.
    if (header.format.compression != Compression::None) size[1] = std::max<std::size_t>(size[1], 1);
    Scenario scenario = withTextureShape({.data = {.size = size}}, shape);
    scenario.resource.type = ResourceType::MipmappedArray;
    return scenario;
}

} // namespace

std::vector<Level> levelsOf(const TextureHeader& header) {
    const auto [width, height, depth] = header.size;
    if (width == 0 || std::max({width, height, depth, header.layers}) > limits::imageSide) {
        refuse("its header claims {} texels in {} layers; each must be from 1 to {}", describe(header.size),
               std::max<std::size_t>(header.layers, 1), limits::imageSide);
    }
    if (header.faces != 1 && (header.faces != facesPerCube || width != height))
        refuse("its header claims {} faces of {}, but a cubemap has six square ones", header.faces,
               describe(header.size));
    if (depth != 0 && header.images() > 1) refuse("it is an array of 3D textures, which CUDA does not have");
    if (depth != 0 && height == 0) refuse("its header is damaged: it has a depth but no height");
    const Scenario scenario = scenarioOf(header);
    std::vector<Level> levels = possibleLevels(scenario);
    if (header.levels > levels.size())
        refuse("its header claims {} mip levels, but size {} has at most {}", header.levels, describe(header.size),
               levels.size());
    levels.resize(header.levels);
    checkDataBytes(bytesOfLevels(header.format.storage(), levels),
                   fmt::format("its {} texels", describe(scenario.data.size)));
    return levels;
}

DecodedFile finishTexture(const TextureHeader& header, Bytes stored) {
    const PixelFormat& format = header.format;
    DecodedFile file{.format = format.texel,
                     .size = scenarioOf(header).data.size,
                     .bytes = std::move(stored),
                     .compression = format.compression,
                     .shape = shapeOf(header)};
    rewriteForCuda(file, format);
    return file;
}

std::uint64_t takeNumber(std::string_view& rest, std::size_t bytes, std::endian order) {
    if (bytes > rest.size()) refuse("it is truncated: it ends inside a header");
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < bytes; ++i)
        number |= std::uint64_t{takeByte(rest)} << 8 * (order == std::endian::little ? i : bytes - 1 - i);
    return number;
}

void appendBytes(Bytes& bytes, std::string_view more) {
    const auto added = std::as_bytes(std::span(more));
    bytes.insert(bytes.end(), added.begin(), added.end());
}

} // namespace texelscope
