#include "emulator/api/call.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

enum class ObjectKind : std::uint8_t { Texture, Surface };

bool isOfKind(const TextureObject& object, ObjectKind kind) {
    return object.isSurface == (kind == ObjectKind::Surface);
}

const TextureObject& liveObject(std::uint64_t handle, ObjectKind kind) {
    const TextureObject& object = device().textures.live(handle);
    if (!isOfKind(object, kind))
        reject({object.isSurface ? BadArgument::Reason::SurfaceForTexture : BadArgument::Reason::TextureForSurface});
    return object;
}

/// CUDA ignores any handle that is not that of a live object of this kind.
cudaError_t destroyObject(std::string_view name, std::uint64_t handle, ObjectKind kind) {
    return call(name, fmt::format("handle {}", handle), Timing::Queued, [&] {
        const TextureObject* const object = device().textures.find(handle);
        if (object == nullptr || !isOfKind(*object, kind) || object->state != TextureObject::State::Live) return;
        device().waits.checkDestruction(handle);
        device().textures.destroy(handle);
    });
}

cudaError_t getResource(std::string_view name, cudaResourceDesc* resource, std::uint64_t handle, ObjectKind kind) {
    return call(name, "", Timing::Queued, [&] {
        required(resource) = liveObject(handle, kind).resource;
        // CUDA does not keep them.
        resource->flags = 0;
    });
}

/// CUDA keeps a switch as one bit.
cudaTextureDesc asReadBack(cudaTextureDesc settings) {
    for (int* value : {&settings.sRGB, &settings.normalizedCoords, &settings.disableTrilinearOptimization,
                       &settings.seamlessCubemap})
        *value = *value != 0 ? 1 : 0;
    return settings;
}

} // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* settings, const cudaResourceViewDesc* view) {
    const std::string arguments =
        resource != nullptr ? fmt::format("resType {}", static_cast<int>(resource->resType)) : "";
    return call("cudaCreateTextureObject", arguments, Timing::Queued, [&] {
        if (settings == nullptr) reject({BadArgument::Reason::NullTextureDesc}, cudaErrorInvalidResourceHandle);
        if (view != nullptr) device().stopAsUncovered({seen::Uncovered::Feature::ResourceViews});
        cudaTextureObject_t& made = required(handle);
        made = device().textures.add(device().textures.makeTexture(required(resource, Operand::Resource), *settings,
                                                                   device().chosenModes.axesOf(*settings)));
    });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle, const cudaResourceDesc* resource) {
    return call("cudaCreateSurfaceObject", "", Timing::Queued, [&] {
        cudaSurfaceObject_t& made = required(handle);
        made = device().textures.add(device().textures.makeSurface(required(resource, Operand::Resource)));
    });
}

cudaTextureObject_t texelscopeGivenTexture(void* texels, bool isSurface) {
    const std::scoped_lock lock(device().lock);
    const std::optional<TextureSetup>& setup = device().options.request.givenTexture;
    return setup ? device().textures.add(device().textures.makeGiven(*setup, addressOf(texels), isSurface)) : 0;
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) {
    return destroyObject("cudaDestroyTextureObject", handle, ObjectKind::Texture);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) {
    return destroyObject("cudaDestroySurfaceObject", handle, ObjectKind::Surface);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t handle) {
    return getResource("cudaGetTextureObjectResourceDesc", resource, handle, ObjectKind::Texture);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t handle) {
    return getResource("cudaGetSurfaceObjectResourceDesc", resource, handle, ObjectKind::Surface);
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* settings, cudaTextureObject_t handle) {
    return call("cudaGetTextureObjectTextureDesc", "", Timing::Queued, [&] {
        if (settings == nullptr)
            reject({BadArgument::Reason::NullResult, Operand::First}, cudaErrorInvalidResourceHandle);
        required(settings) = asReadBack(liveObject(handle, ObjectKind::Texture).settings);
    });
}
