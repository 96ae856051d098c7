#include "emulator/device/references.hpp"

#include "emulator/device/descriptors.hpp"
#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

void align(Device& device, void*& pointer, std::size_t* skipped, std::size_t& bytes) {
    const Pointee memory = identifyUsable(device, pointer, Operand::Memory);
    const std::size_t misalignment =
        memory.block && skipped != nullptr ? memory.address % DeviceProfile().addressAlignment : 0;
    if (bytes == std::numeric_limits<unsigned>::max()) bytes = memory.bytesLeft.value_or(0);
    pointer = at(memory.address - misalignment);
    bytes += misalignment;
    if (skipped != nullptr) *skipped = misalignment;
}

} // namespace

cudaTextureDesc References::Reference::settings() const {
    cudaTextureDesc settings{.filterMode = declared->filterMode,
                             .readMode = readMode,
                             .sRGB = declared->sRGB,
                             .normalizedCoords = declared->normalized,
                             .maxAnisotropy = declared->maxAnisotropy,
                             .mipmapFilterMode = declared->mipmapFilterMode,
                             .mipmapLevelBias = declared->mipmapLevelBias,
                             .minMipmapLevelClamp = declared->minMipmapLevelClamp,
                             .maxMipmapLevelClamp = declared->maxMipmapLevelClamp,
                             .disableTrilinearOptimization = declared->disableTrilinearOptimization};
    std::ranges::copy(declared->addressMode, std::begin(settings.addressMode));
    return settings;
}

std::size_t References::observeDeclaration(const Range& variable, bool isSurface) {
    const Place place = device_.modules.here();
    device_.variables.add({"", variable, MemoryKind::Managed, place});
    return device_.recorder.observe(seen::ReferenceDeclared{isSurface}, place);
}

void References::declare(textureReference& declared, cudaTextureReadMode readMode) {
    declared.texelscopeHandle = device_.textures.add({.madeAt = device_.modules.here()});
    byHandle_[declared.texelscopeHandle] = {&declared, readMode,
                                            observeDeclaration({addressOf(&declared), sizeof declared}, false)};
}

void References::declare(surfaceReference& declared) {
    declared.texelscopeHandle = device_.textures.add({.isSurface = true, .madeAt = device_.modules.here()});
    observeDeclaration({addressOf(&declared), sizeof declared}, true);
}

const References::Reference& References::referenceFor(const textureReference& declared) const {
    const auto found = byHandle_.find(declared.texelscopeHandle);
    if (found == byHandle_.end()) reject({BadArgument::Reason::NoSuchTextureReference}, cudaErrorInvalidTexture);
    return found->second;
}

void References::rebind(const Reference& reference, const cudaResourceDesc& resource) {
    cudaTextureDesc settings = reference.settings();
    std::size_t chosenAxes = 0;
    // An index has no address mode, so the clamp that every reference starts with is not one that was asked for.
    if (resource.resType == cudaResourceTypeLinear && settings.addressMode[0] == cudaAddressModeClamp)
        std::ranges::fill(settings.addressMode, cudaAddressModeWrap);
    else chosenAxes = std::size(settings.addressMode);
    TextureObject& texture = *device_.textures.find(reference.declared->texelscopeHandle);
    texture = device_.textures.makeTexture(resource, settings, chosenAxes);
    texture.settings = reference.settings();
    device_.recorder.factAt<seen::ReferenceDeclared>(reference.observation).bound = texture.setup;
}

void References::bind(const textureReference& declared, cudaResourceDesc resource, std::size_t* skipped) {
    const Reference& reference = referenceFor(declared);
    std::size_t unusedSize = 0;
    if (resource.resType == cudaResourceTypeLinear)
        align(device_, resource.res.linear.devPtr, skipped, resource.res.linear.sizeInBytes);
    if (resource.resType == cudaResourceTypePitch2D) align(device_, resource.res.pitch2D.devPtr, skipped, unusedSize);
    const Address before = device_.textures.find(declared.texelscopeHandle)->first;
    rebind(reference, resource);
    const TextureObject& texture = *device_.textures.find(declared.texelscopeHandle);
    const bool isNew = boundSinceLaunch_.emplace(declared.texelscopeHandle, texture.madeAt.addresses).second;
    if (!isNew && before != 0 && before != texture.first) device_.recorder.observeInCall(seen::BindingReplaced());
}

void References::bind(const surfaceReference& declared, cudaArray_const_t array) {
    TextureObject* const surface = device_.textures.find(declared.texelscopeHandle);
    if (surface == nullptr) reject({BadArgument::Reason::NoSuchSurfaceReference}, cudaErrorInvalidSurface);
    cudaResourceDesc resource{.resType = cudaResourceTypeArray};
    resource.res.array.array = const_cast<cudaArray_t>(array);
    *surface = device_.textures.makeSurface(resource);
}

void References::unbind(const textureReference& declared) {
    TextureObject& texture = *device_.textures.find(referenceFor(declared).declared->texelscopeHandle);
    texture = {.madeAt = texture.madeAt, .endedAt = device_.recorder.callPlace()};
}

void References::refresh() {
    boundSinceLaunch_.clear();
    for (const auto& [handle, reference] : byHandle_) {
        const TextureObject& texture = *device_.textures.find(handle);
        if (texture.state != TextureObject::State::Live || (texture.block && texture.block->freedAt)) continue;
        if (textureOf(reference.settings()) != textureOf(texture.settings))
            rebind(reference, cudaResourceDesc(texture.resource));
    }
}

} // namespace texelscope::emulator
