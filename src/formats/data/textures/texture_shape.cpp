#include "formats/data/textures/texture_shape.hpp"

#include "base/text.hpp"
#include "formats/data/unread_formats.hpp"

namespace texelscope {

bool isTextureFile(const std::filesystem::path& path) {
    return hasEnding(lowerCase(path.filename().string()), ".dds .ktx .ktx2");
}

Scenario withTextureShape(Scenario scenario, const TextureShape& shape) {
    scenario.resource = {.type = shape.levels > 1 ? ResourceType::MipmappedArray : ResourceType::Array,
                         .layered = shape.layered,
                         .cubemap = shape.cubemap,
                         .levels = static_cast<int>(shape.levels)};
    scenario.channel.kind = shape.kind;
    Texture& texture = scenario.texture;
    texture.readMode = shape.normalized ? ReadMode::NormalizedFloat : ReadMode::ElementType;
    texture.sRGB = shape.sRGB;
    texture.normalizedCoords = texture.normalizedCoords || shape.levels > 1;
    texture.maxMipmapLevelClamp = static_cast<float>(shape.levels - 1);
    return scenario;
}

} // namespace texelscope
