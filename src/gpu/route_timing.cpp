#include "gpu/arguments.hpp"
#include "gpu/upload.hpp"
#include "routes.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/data/host_data.hpp"

namespace texelscope {

namespace {

/// The same texels, rightly copied into the memory that the route reads.
Scenario storedFor(const Scenario& scenario, const Filtering& filtering, Route route) {
    Scenario stored{.data = detached(scenario.data), .texture = scenario.texture};
    stored.data.values = hostBytes(scenario);
    stored.data.size = filtering.size;
    if (route == Route::Array || route == Route::Pitched) stored.data.size[2] = 0;
    if (route == Route::Pitched) stored.resource.type = ResourceType::Pitch2D;
    if (route == Route::Loads) stored.resource.type = ResourceType::Linear;
    stored.resource.layered = route == Route::Layers;
    stored.texture.addressMode = filtering.modes;
    return stored;
}

kernels::Stored storedAs(ScalarType type) {
    using enum kernels::Stored;
    if (kindOf(type) == ChannelKind::Float) return type == ScalarType::Float16 ? Half : Float;
    if (kindOf(type) == ChannelKind::Signed) return bytesOf(type) == 1 ? Int8 : Int16;
    return bytesOf(type) == 1 ? Uint8 : Uint16;
}

kernels::RouteSweep sweepOf(const Scenario& scenario, const Filtering& filtering, const cudaTextureDesc& description) {
    const auto arguments = argumentsOf(scenario.fetch.function);
    kernels::RouteSweep sweep{.stored = storedAs(scenario.data.type),
                              .channels = static_cast<unsigned>(scenario.data.channels),
                              .blends = scenario.texture.filterMode == FilterMode::Linear,
                              .axes = static_cast<unsigned>(std::ranges::count_if(arguments, &Argument::isSpatial)),
                              .takesLayer = info(scenario.fetch.function).takes(Role::Layer)};
    sweep.blendsSlices = sweep.blends && sweep.axes == 3;
    for (std::size_t axis = 0; axis < filtering.size.size(); ++axis) {
        sweep.size[axis] = static_cast<int>(filtering.size[axis]);
        sweep.texelsPerUnit[axis] = scenario.texture.normalizedCoords ? static_cast<float>(filtering.size[axis]) : 1;
        sweep.modes[axis] = description.addressMode[axis];
    }
    std::ranges::copy(filtering.border, std::begin(sweep.border));
    return sweep;
}

} // namespace

TimedRoute timeRoute(const Scenario& scenario, const Filtering& filtering, Route route) {
    const Scenario stored = storedFor(scenario, filtering, route);
    const UploadedData data(stored, planFor(stored, gpuInfo().profile));
    if (const auto failed = std::ranges::find_if(data.calls(), &Call::failed); failed != data.calls().end())
        throw GpuError(fmt::format("{} refuses data of this size", failed->name));
    const cudaTextureDesc description = textureDesc(stored.texture);
    kernels::RouteSweep sweep = sweepOf(scenario, filtering, description);
    const Coordinates coordinates(scenario);
    TimedRoute timed{.values = std::vector<float>(coordinates.size() * sweep.channels)};

    const CudaTurn turn;
    TextureObject texture;
    if (route == Route::Loads) sweep.texels = data.resource()->res.linear.devPtr;
    else
        require(cudaCreateTextureObject(texture.out(), &*data.resource(), &description, nullptr), "making the texture");
    const UploadedCoordinates tables(wordsOf(scenario.fetch.function, coordinates));
    const DeviceMemory out = allocateZeroed(timed.values.size() * sizeof(float));
    using enum kernels::Route;
    sweep.route = std::array{Image, Image, Layers, Volume, Loads}[static_cast<std::size_t>(route)];
    sweep.texture = texture.get();
    sweep.arguments = tables.tablesFor(coordinates);
    const auto side = [&](std::size_t axis) { return static_cast<unsigned>(coordinates.shape()[axis]); };
    sweep.shape = {side(0), side(1), side(2)};
    sweep.out = static_cast<float*>(out.get());
    timed.milliseconds = medianMilliseconds([&] { return kernels::launchRoute(sweep); });
    require(cudaMemcpy(timed.values.data(), out.get(), timed.values.size() * sizeof(float), cudaMemcpyDeviceToHost),
            "reading the samples");
    return timed;
}

} // namespace texelscope
