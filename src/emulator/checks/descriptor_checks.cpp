#include "emulator/checks/descriptor_checks.hpp"

#include "emulator/checks/leftovers.hpp"
#include "trace/layout.hpp"

namespace texelscope::emulator {

cudaTextureDesc withoutLeftovers(Recorder& recorder, cudaTextureDesc settings) {
    std::vector<std::string> names;
    const auto clear = [&](std::string_view name, auto& member) {
        // Clang fills floats with ones.
        const bool isFloatPattern =
            std::is_same_v<decltype(member), float&> && std::bit_cast<std::uint32_t>(member) == ~0U;
        if (!looksUninitialized(&member) && !isFloatPattern) return;
        member = {};
        if (std::ranges::count(names, name) == 0) names.emplace_back(name);
    };
    for (cudaTextureAddressMode& mode : settings.addressMode) clear("addressMode", mode);
    clear("filterMode", settings.filterMode);
    clear("readMode", settings.readMode);
    clear("normalizedCoords", settings.normalizedCoords);
    clear("sRGB", settings.sRGB);
    for (float& channel : settings.borderColor) clear("borderColor", channel);
    clear("maxAnisotropy", settings.maxAnisotropy);
    clear("mipmapFilterMode", settings.mipmapFilterMode);
    clear("mipmapLevelBias", settings.mipmapLevelBias);
    clear("minMipmapLevelClamp", settings.minMipmapLevelClamp);
    clear("maxMipmapLevelClamp", settings.maxMipmapLevelClamp);
    clear("disableTrilinearOptimization", settings.disableTrilinearOptimization);
    clear("seamlessCubemap", settings.seamlessCubemap);
    if (!names.empty())
        recorder.observeInCall(seen::UnclearedDescriptor{seen::UnclearedDescriptor::Type::Texture, names});
    return settings;
}

void cutEndlessSize(Recorder& recorder, TextureSetup& setup, std::size_t texelBytes) {
    constexpr std::size_t mostBytesPastBlock = 64 << 20;
    std::optional<std::size_t>& told = setup.resource.sizeInBytes;
    const std::size_t held = setup.size[0] * texelBytes;
    if (!told || *told <= held + mostBytesPastBlock) return;
    recorder.observeInCall(seen::EndlessTexture{*told, held});
    told.reset();
}

void checkPitchedTexture(Recorder& recorder, const TextureObject& texture, std::size_t texelBytes) {
    const auto [width, height, depth] = texture.setup.size;
    const std::size_t told = *texture.setup.resource.pitchInBytes;
    const bool isRowBytes = texture.block && !texture.block->rowsAreShort && width == texture.block->rows.rowBytes;
    if (texelBytes > 1 && (isRowBytes || width == told))
        recorder.observeInCall(seen::TextureWidthInBytes{width, texelBytes});

    if (!texture.block || height <= 1) return;
    const Block& block = *texture.block;
    const Upload* const upload = block.uploadAt({texture.first, saturatingProduct({told, height})});
    // A block may be a pool, in which an image with other rows has a pitch of its own.
    const bool hasBlocksRows = width * texelBytes == block.rows.rowBytes;
    const std::size_t real = upload != nullptr && upload->pitch != 0 ? upload->pitch
                             : hasBlocksRows                         ? block.rows.pitch
                                                                     : 0;
    if (isWrongPitch(told, real) && told != block.rows.pitch)
        recorder.observeInCall(seen::WrongTexturePitch{told, real, block.seen(),
                                                       real != block.rows.pitch ? upload->source.place : Place()});
}

} // namespace texelscope::emulator
