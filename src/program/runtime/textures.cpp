#include "program/runtime/textures.hpp"

#include "model/setup.hpp"
#include "program/runtime/calls.hpp"
#include "program/runtime/ending.hpp"
#include "program/runtime/pointers.hpp"
#include "program/runtime/watch.hpp"
#include "scenario/surface/surface_functions.hpp"
#include "trace/scenarios.hpp"

#include <deque>
#include <fmt/ranges.h>

namespace texelscope::runtime {

namespace {

struct Textures {
    std::map<std::uint64_t, TextureObject> byHandle;
    std::deque<std::uint64_t> destroyed;
    std::uint64_t lastHandle = 0;
    TextureObject lastRefused;
};
Textures& textures() { return immortal<Textures>(); }

/// Reports members that hold leftovers, and goes on as if they had been cleared.
cudaTextureDesc cleared(cudaTextureDesc settings) {
    std::vector<std::string_view> names;
    const auto clear = [&](std::string_view name, auto& member) {
        // Clang fills floats with ones.
        const bool isFloatPattern =
            std::is_same_v<decltype(member), float&> && std::bit_cast<std::uint32_t>(member) == ~0U;
        if (!looksUninitialized(&member) && !isFloatPattern) return;
        member = {};
        if (std::ranges::count(names, name) == 0) names.push_back(name);
    };
    for (texelscope_rt::AddressMode& axis : settings.addressMode) {
        clear("addressMode", axis.mode);
        clear("addressMode", axis.chosen);
    }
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
    if (names.empty()) return settings;
    constexpr std::size_t mostNamed = 3;
    recorder().report(
        {.id = FindingId::DescriptorUncleared,
         .place = callPlace(),
         .message =
             fmt::format("the cudaTextureDesc was never cleared, so {}{} hold{} leftovers. With a GPU the call then "
                         "fails or changes the "
                         "texture at random; here they count as 0. Declare it with = {{}}",
                         fmt::join(std::span(names).first(std::min(names.size(), mostNamed)), ", "),
                         names.size() > mostNamed ? fmt::format(" and {} more members", names.size() - mostNamed) : "",
                         names.size() == 1 ? "s" : "")});
    return settings;
}

template <class Enum> Enum choiceFrom(int number, std::string_view member) {
    if (number < 0 || std::cmp_greater_equal(number, choicesOf<Enum>().size()))
        reject(cudaErrorInvalidValue, "{} is {}, which is none of its values", member, number);
    return static_cast<Enum>(number);
}

void requireSet(const void* member, std::string_view name) {
    if (!looksUninitialized(member)) return;
    throw Refusal{cudaErrorInvalidValue,
                  fmt::format("the cudaResourceDesc was never cleared, and its {} was never set", name),
                  FindingId::DescriptorUncleared};
}

void useArray(TextureObject& texture, const Array& array) {
    texture.setup = array.setup;
    texture.block = array.block;
    texture.first = array.texels.first;
}

/// Returns how many bytes lie behind the address.
std::size_t useMemory(TextureObject& texture, void* pointer) {
    const Pointee memory = identify(pointer, "the resource's devPtr");
    const std::size_t misalignment = memory.address % DeviceProfile().addressAlignment;
    texture.onHost = !memory.isKnownToCuda();
    if (texture.onHost && misalignment != 0)
        requireCudaMemory(memory, "the resource's devPtr", "Copy the data into memory from cudaMalloc");
    texture.block = memory.block;
    texture.first = memory.address;
    // A device variable has no such place in the model's memory.
    texture.setup.resource.offsetInBytes = memory.block ? misalignment : 0;
    return memory.bytesLeft.value_or(0);
}

void useLinear(TextureObject& texture) {
    constexpr std::size_t widestTexel = 16;
    const auto& linear = texture.resource.res.linear;
    requireSet(&linear.sizeInBytes, "sizeInBytes");
    const std::size_t bytesLeft = useMemory(texture, linear.devPtr);
    TextureSetup& setup = texture.setup;
    setup.channel = channelOf(linear.desc);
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

void usePitched(TextureObject& texture) {
    const auto& pitched = texture.resource.res.pitch2D;
    requireSet(&pitched.width, "width");
    requireSet(&pitched.height, "height");
    requireSet(&pitched.pitchInBytes, "pitchInBytes");
    useMemory(texture, pitched.devPtr);
    constexpr std::size_t longestSide = std::numeric_limits<int>::max();
    texture.setup.size = {std::clamp<std::size_t>(pitched.width, 1, longestSide),
                          std::clamp<std::size_t>(pitched.height, 1, longestSide), 0};
    texture.setup.channel = channelOf(pitched.desc);
    texture.setup.resource.type = ResourceType::Pitch2D;
    texture.setup.resource.pitchInBytes = std::min(pitched.pitchInBytes, longestSide);
    if (pitched.width == 0 || pitched.height == 0) {
        recorder().report(
            {FindingId::ArrayShapeInvalid, Severity::Error, callPlace(),
             fmt::format(
                 "the resource's {} is 0. CUDA accepts that, but the texture has no texels; here it counts as 1",
                 pitched.width == 0 ? "width" : "height")});
    }
}

void checkTextureWidth(const TextureObject& texture, std::size_t texelBytes) {
    const std::size_t width = texture.setup.size[0];
    const bool isRowBytes = texture.block && !texture.block->rowsAreShort && width == texture.block->rows.rowBytes;
    if (texelBytes == 1 || !(isRowBytes || width == texture.setup.resource.pitchInBytes)) return;
    recorder().report({.id = FindingId::SizeInBytesMismatch,
                       .place = callPlace(),
                       .message = fmt::format("the texture's width is {}, which is the bytes in a row. Unlike the "
                                              "allocation's, this width counts texels, so give {}",
                                              width, width / texelBytes),
                       .stopsWork = true,
                       .member = "width"});
}

void checkTexturePitch(const TextureObject& texture) {
    if (!texture.block || texture.setup.size[1] <= 1) return;
    const Block& block = *texture.block;
    const std::size_t told = *texture.setup.resource.pitchInBytes;
    const std::size_t real = block.copiedPitch != 0 ? block.copiedPitch : block.rows.pitch;
    const std::string mistake = texturePitchMistake(told, real);
    if (mistake.empty() || told == block.rows.pitch) return;
    recorder().report({.id = FindingId::CopyPitchMismatch,
                       .place = callPlace(),
                       .message = mistake,
                       .related = {block.copiedPitch != 0 && block.rows.pitch == 0
                                       ? Remark{block.source.place, "the rows are copied here"}
                                       : block.origin()},
                       .member = "pitchInBytes"});
}

TextureObject overResource(const cudaResourceDesc& resource) {
    TextureObject texture{.state = TextureObject::State::Live,
                          .madeAt = callPlace(),
                          .call = std::string(callName()),
                          .resource = resource};
    requireSet(&resource.resType, "resType");
    switch (choiceFrom<ResourceType>(resource.resType, "resType")) {
    case ResourceType::Array:
        if (const BlockPointer block = blockAround(addressOf(resource.res.array.array));
            block && block->kind != MemoryKind::Array)
            reject(cudaErrorInvalidResourceHandle, "resType says that the resource is an array, as it does when it is "
                                                   "left at 0, but this is device memory. Set resType");
        useArray(texture, arrayFor(resource.res.array.array, "the resource's array"));
        break;
    case ResourceType::MipmappedArray:
        useArray(texture, arrayFor(resource.res.mipmap.mipmap, "the resource's mipmap"));
        break;
    case ResourceType::Linear: useLinear(texture); break;
    case ResourceType::Pitch2D: usePitched(texture); break;
    }
    return texture;
}

std::optional<std::size_t> record(const TextureObject& texture, std::string_view status) {
    return recordTexture({{texture.madeAt},
                          texture.call,
                          std::string(status),
                          texture.setup,
                          texture.block ? texture.block->allocatedAt : Place()});
}

cudaError_t destroy(std::string_view name, std::uint64_t handle) {
    return call(name, fmt::format("handle {}", handle), Timing::Queued, [&] {
        constexpr std::size_t mostRemembered = 4096;
        TextureObject* const texture = textureFor(handle);
        if (texture == nullptr || texture->state == TextureObject::State::Destroyed) return;
        texture->state = TextureObject::State::Destroyed;
        texture->endedAt = callPlace();
        texture->decoded = {};
        textures().destroyed.push_back(handle);
        if (textures().destroyed.size() <= mostRemembered) return;
        textures().byHandle.erase(textures().destroyed.front());
        textures().destroyed.pop_front();
    });
}

const TextureObject& liveTexture(std::uint64_t handle) {
    const TextureObject* texture = textureFor(handle);
    if (texture == nullptr || texture->state != TextureObject::State::Live)
        reject(cudaErrorInvalidValue, "the handle is that of no live object");
    return *texture;
}

} // namespace

TextureObject* textureFor(std::uint64_t handle) {
    const auto found = textures().byHandle.find(handle);
    return found != textures().byHandle.end() ? &found->second : nullptr;
}

std::uint64_t addTexture(TextureObject texture) {
    textures().byHandle[++textures().lastHandle] = std::move(texture);
    return textures().lastHandle;
}

Texture textureOf(const cudaTextureDesc& settings) {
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
        texture.addressMode[axis] = choiceFrom<AddressMode>(settings.addressMode[axis].mode, "addressMode");
        if (settings.addressMode[axis].chosen != 0) texture.stated.addressModes = axis + 1;
    }
    return texture;
}

TextureObject makeTexture(const cudaResourceDesc& resource, const cudaTextureDesc& settings) {
    TextureObject texture = overResource(resource);
    texture.settings = cleared(settings);
    texture.setup.texture = withOverrides(request(), texture.madeAt, textureOf(texture.settings));
    const Scenario scenario = scenarioOf(texture.setup);
    const std::string status = predictSetup(scenario, planFor(scenario, {}), {}).calls.back().status;
    texture.traced = record(texture, status);
    if (status != successStatus) {
        textures().lastRefused = texture;
        throw Refusal{errorCalled(status), texture.traced ? "" : "the model refuses the set-up"};
    }
    if (texture.setup.resource.type == ResourceType::Pitch2D) {
        checkTextureWidth(texture, storageOf(scenario).blockBytes);
        checkTexturePitch(texture);
        if (texture.block)
            texture.block->viewedRows = {*texture.setup.resource.pitchInBytes,
                                         storageOf(scenario).rowBytes(texture.setup.size[0])};
    }
    return texture;
}

TextureObject makeSurface(const cudaResourceDesc& resource) {
    if (resource.resType != cudaResourceTypeArray && !looksUninitialized(&resource.resType))
        throw Refusal{cudaErrorInvalidValue, "a surface needs an array, or one level of a mipmapped array",
                      FindingId::SurfaceUnavailable};
    TextureObject surface = overResource(resource);
    if (!canHaveSurface(scenarioOf(surface.setup)))
        throw Refusal{cudaErrorInvalidValue, "a block-compressed array cannot have a surface",
                      FindingId::SurfaceUnavailable};
    surface.isSurface = true;
    surface.setup.texture.readMode = readModeOf(surface.setup.channel.kind).value_or(ReadMode::ElementType);
    surface.traced = record(surface, successStatus);
    return surface;
}

const TextureObject& lastRefusedTexture() { return textures().lastRefused; }

} // namespace texelscope::runtime

using namespace texelscope;
using namespace texelscope::runtime;

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* settings, const cudaResourceViewDesc* view) {
    return call("cudaCreateTextureObject",
                resource != nullptr ? fmt::format("resType {}", static_cast<int>(resource->resType)) : "",
                Timing::Queued, [&] {
                    if (settings == nullptr)
                        reject(cudaErrorInvalidResourceHandle,
                               "the cudaTextureDesc is a null pointer. Pass one, even if it is all zeros");
                    if (view != nullptr) endAsNotCovered("resource views");
                    cudaTextureObject_t& made = required(handle, "the first argument");
                    made = addTexture(makeTexture(required(resource, "the cudaResourceDesc"), *settings));
                });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle, const cudaResourceDesc* resource) {
    return call("cudaCreateSurfaceObject", "", Timing::Queued, [&] {
        cudaSurfaceObject_t& made = required(handle, "the first argument");
        made = addTexture(makeSurface(required(resource, "the cudaResourceDesc")));
    });
}

cudaTextureObject_t texelscopeGivenTexture(void* texels, bool isSurface) {
    const std::scoped_lock lock(hostLock());
    if (!request().givenTexture) return 0;
    TextureObject texture{.state = TextureObject::State::Live,
                          .isSurface = isSurface,
                          .madeAt = here(),
                          .setup = *request().givenTexture,
                          .block = blockAround(addressOf(texels)),
                          .first = addressOf(texels)};
    texture.traced = record(texture, successStatus);
    return addTexture(std::move(texture));
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) { return destroy("cudaDestroyTextureObject", handle); }

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) { return destroy("cudaDestroySurfaceObject", handle); }

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t handle) {
    return call("cudaGetTextureObjectResourceDesc", "", Timing::Queued,
                [&] { required(resource, "the first argument") = liveTexture(handle).resource; });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t handle) {
    return call("cudaGetSurfaceObjectResourceDesc", "", Timing::Queued,
                [&] { required(resource, "the first argument") = liveTexture(handle).resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* settings, cudaTextureObject_t handle) {
    return call("cudaGetTextureObjectTextureDesc", "", Timing::Queued,
                [&] { required(settings, "the first argument") = liveTexture(handle).settings; });
}
