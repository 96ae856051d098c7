#include "emulator/device/descriptors.hpp"

#include "emulator/checks/leftovers.hpp"
#include "emulator/device/device.hpp"
#include "trace/scenarios.hpp"

namespace texelscope::emulator {

namespace {

template <class Enum> Enum choiceFrom(int number, const char* member) {
    if (number < 0 || std::cmp_greater_equal(number, choicesOf<Enum>().size()))
        reject({.reason = BadArgument::Reason::NoSuchChoice, .given = number, .member = member});
    return static_cast<Enum>(number);
}

void requireSet(const void* member, const char* name) {
    if (looksUninitialized(member))
        throw Refusal{cudaErrorInvalidValue,
                      seen::UnclearedDescriptor{seen::UnclearedDescriptor::Type::Resource, {name}}};
}

void useArray(TextureObject& texture, const Array& array) {
    texture.setup = array.setup;
    texture.block = array.block;
    texture.first = array.texels.first;
}

/// Returns how many bytes lie behind the address.
std::size_t useMemory(Device& device, TextureObject& texture, void* pointer) {
    const Pointee memory = identifyUsable(device, pointer, Operand::ResourcePointer);
    const std::size_t misalignment = memory.address % DeviceProfile().addressAlignment;
    texture.onHost = !memory.isKnownToCuda();
    if (texture.onHost && misalignment != 0)
        reject({BadArgument::Reason::TextureOverHost, Operand::ResourcePointer, memory.seen});
    texture.block = memory.block;
    texture.first = memory.address;
    // A device variable has no such place in the model's memory.
    texture.setup.resource.offsetInBytes = memory.block ? misalignment : 0;
    return memory.bytesLeft.value_or(0);
}

void useLinear(Device& device, TextureObject& texture) {
    constexpr std::size_t widestTexel = 16;
    const auto& linear = texture.resource.res.linear;
    requireSet(&linear.sizeInBytes, "sizeInBytes");
    const std::size_t bytesLeft = useMemory(device, texture, linear.devPtr);
    TextureSetup& setup = texture.setup;
    setup.channel = channelOf(device, linear.desc);
    setup.resource.type = ResourceType::Linear;
    setup.size = {1, 0, 0};
    const std::size_t texelBytes = storageOf(scenarioOf(setup)).blockBytes;
    // More than it covers, so that the rules can see a size that counts elements.
    const std::size_t held =
        linear.sizeInBytes == 0 ? bytesLeft : std::min(bytesLeft, saturatingProduct({linear.sizeInBytes, widestTexel}));
    setup.size[0] = std::max<std::size_t>(held / texelBytes, 1);
    if (linear.sizeInBytes != setup.size[0] * texelBytes)
        setup.resource.sizeInBytes = std::min(linear.sizeInBytes, tooLarge);
}

void usePitched(Device& device, TextureObject& texture) {
    const auto& pitched = texture.resource.res.pitch2D;
    requireSet(&pitched.width, "width");
    requireSet(&pitched.height, "height");
    requireSet(&pitched.pitchInBytes, "pitchInBytes");
    useMemory(device, texture, pitched.devPtr);
    constexpr std::size_t longestSide = std::numeric_limits<int>::max();
    texture.setup.size = {std::clamp<std::size_t>(pitched.width, 1, longestSide),
                          std::clamp<std::size_t>(pitched.height, 1, longestSide), 0};
    texture.setup.channel = channelOf(device, pitched.desc);
    texture.setup.resource.type = ResourceType::Pitch2D;
    texture.setup.resource.pitchInBytes = std::min(pitched.pitchInBytes, longestSide);
    if (pitched.width == 0 || pitched.height == 0)
        device.recorder.observeInCall(seen::EmptyTexture{pitched.width == 0});
}

} // namespace

TextureObject overResource(Device& device, const cudaResourceDesc& resource) {
    TextureObject texture{
        .state = TextureObject::State::Live, .madeAt = device.recorder.callPlace(), .resource = resource};
    requireSet(&resource.resType, "resType");
    switch (const auto type = choiceFrom<ResourceType>(resource.resType, "resType")) {
    case ResourceType::Array:
        if (const BlockPointer block = device.memory.blockAround(addressOf(resource.res.array.array));
            block && block->kind != MemoryKind::Array)
            reject({BadArgument::Reason::UnsetResourceType}, cudaErrorInvalidResourceHandle);
        useArray(texture, device.arrays.live(addressOf(resource.res.array.array), type, Operand::ResourceArray));
        break;
    case ResourceType::MipmappedArray:
        useArray(texture, device.arrays.live(addressOf(resource.res.mipmap.mipmap), type, Operand::ResourceMipmap));
        break;
    case ResourceType::Linear: useLinear(device, texture); break;
    case ResourceType::Pitch2D: usePitched(device, texture); break;
    }
    return texture;
}

Texture textureOf(const cudaTextureDesc& settings, std::size_t chosenAxes) {
    constexpr unsigned mostAnisotropy = 16;
    Texture texture{.filterMode = choiceFrom<FilterMode>(settings.filterMode, "filterMode"),
                    .readMode = choiceFrom<ReadMode>(settings.readMode, "readMode"),
                    .normalizedCoords = settings.normalizedCoords != 0,
                    .sRGB = settings.sRGB != 0,
                    .mipmapFilterMode = choiceFrom<FilterMode>(settings.mipmapFilterMode, "mipmapFilterMode"),
                    .mipmapLevelBias = settings.mipmapLevelBias,
                    .minMipmapLevelClamp = settings.minMipmapLevelClamp,
                    .maxMipmapLevelClamp = settings.maxMipmapLevelClamp,
                    .maxAnisotropy = static_cast<int>(std::min(settings.maxAnisotropy, mostAnisotropy)),
                    .disableTrilinearOptimization = settings.disableTrilinearOptimization != 0,
                    .seamlessCubemap = settings.seamlessCubemap != 0};
    std::ranges::copy(settings.borderColor, texture.borderColor.begin());
    for (std::size_t axis = 0; axis < texture.addressMode.size(); ++axis) {
        texture.addressMode[axis] = choiceFrom<AddressMode>(settings.addressMode[axis], "addressMode");
        if (axis < chosenAxes || settings.addressMode[axis] != cudaAddressModeWrap)
            texture.stated.addressModes = axis + 1;
    }
    return texture;
}

} // namespace texelscope::emulator
