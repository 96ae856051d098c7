#include "emulator/api/call.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

cudaError_t destroyObject(std::string_view name, std::uint64_t handle) {
    return call(name, fmt::format("handle {}", handle), Timing::Queued, [&] { device().textures.destroy(handle); });
}

cudaError_t getResource(std::string_view name, cudaResourceDesc* resource, std::uint64_t handle) {
    return call(name, "", Timing::Queued, [&] { required(resource) = device().textures.live(handle).resource; });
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
    return destroyObject("cudaDestroyTextureObject", handle);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) {
    return destroyObject("cudaDestroySurfaceObject", handle);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t handle) {
    return getResource("cudaGetTextureObjectResourceDesc", resource, handle);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t handle) {
    return getResource("cudaGetSurfaceObjectResourceDesc", resource, handle);
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* settings, cudaTextureObject_t handle) {
    return call("cudaGetTextureObjectTextureDesc", "", Timing::Queued, [&] {
        if (settings == nullptr)
            reject({BadArgument::Reason::NullResult, Operand::First}, cudaErrorInvalidResourceHandle);
        required(settings) = asReadBack(device().textures.live(handle).settings);
    });
}
