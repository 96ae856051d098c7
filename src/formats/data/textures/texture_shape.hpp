#pragma once

#include "scenario/scenario.hpp"

#include <filesystem>
#include <optional>

namespace texelscope {

/// What a DDS or KTX file says beyond its values.
struct TextureShape {
    std::size_t levels = 1;
    bool layered = false;
    bool cubemap = false;
    bool normalized = false;
    bool sRGB = false;
    std::optional<ChannelKind> kind; ///< where the data alone does not imply it
};

/// The fields that such a file settles, where the scenario leaves them out.
constexpr std::array textureFileFields{FieldId::ResourceType,
                                       FieldId::ResourceLevels,
                                       FieldId::ResourceLayered,
                                       FieldId::ResourceCubemap,
                                       FieldId::ChannelKind,
                                       FieldId::TextureReadMode,
                                       FieldId::TextureSrgb,
                                       FieldId::TextureNormalizedCoords,
                                       FieldId::TextureMaxMipmapLevelClamp};

/// By its ending, so that a scenario can be written without reading the file.
bool isTextureFile(const std::filesystem::path& path);

/// Sets those fields.
Scenario withTextureShape(Scenario scenario, const TextureShape& shape);

} // namespace texelscope
