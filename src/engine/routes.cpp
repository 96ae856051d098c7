#include "engine/routes.hpp"

#include "model/simd/sweep.hpp"
#include "scenario/surface/surface_functions.hpp"

namespace texelscope {

namespace {

Filtering filteringOf(const Sampler& sampler) {
    Filtering filtering{sampler.levels()[0].size, {AddressMode::Clamp, AddressMode::Clamp, AddressMode::Clamp}};
    const auto arguments = argumentsOf(sampler.scenario().fetch.function);
    for (std::size_t axis = 0; axis < arguments.size() && arguments[axis].isSpatial(); ++axis)
        filtering.modes[axis] = effectiveAddressMode(sampler.scenario(), axis);
    for (std::size_t c = 0; c < sampler.format().channels; ++c)
        filtering.border[c] = static_cast<float>(exactValue(sampler.codec(c), sampler.border()[c]));
    return filtering;
}

std::string routeName(Route route, const Scenario& scenario) {
    const bool blendsSlices =
        geometryOf(scenario) == Geometry::Array3D && scenario.texture.filterMode == FilterMode::Linear;
    if (route == Route::Layers && blendsSlices) return "Layers, blended in the kernel";
    return std::array{"2D array", "Pitched memory", "Layers", "3D array",
                      "Plain loads, filtered in the kernel"}[static_cast<std::size_t>(route)];
}

} // namespace

std::string whyNoRoutes(const Evaluation& run) {
    const Scenario& s = run.scenario();
    if (!run.gpu && s.kernel.source.empty() && !usesSurface(s))
        return gpuPresence().whyNone.empty() ? "Timing needs the GPU; choose it under Run on."
                                             : "Timing needs a GPU. The model has the GPU's values, but not its speed.";
    constexpr std::array plain{Function::Tex1D, Function::Tex2D, Function::Tex3D, Function::Tex2DLayered};
    if (std::ranges::count(plain, s.fetch.function) == 0 || s.fetch.function != naturalFunction(s) || hasMipLevels(s) ||
        usesSurface(s) || !s.kernel.source.empty())
        return "Only tex1D, tex2D, tex3D and tex2DLayered are timed, on their own kind of resource, with no mipmaps, "
               "surface or kernel of your own.";
    if (run.firstFailure() != nullptr || !run.sampler || s.upload != Upload())
        return "The set-up must work, with a plain upload, before it can be timed.";
    if (!storageOf(s).isPlain() || isCompressed(s.data) || s.texture.sRGB || dataFormat(s.data) != texelOf(s))
        return "Compressed, packed and sRGB texels are not timed, nor channels that differ from the data's.";
    if (resultKind(s) != ChannelKind::Float) return "Only float results are timed. Set Read mode to normalizedFloat.";
    return "";
}

std::vector<RouteResult> compareRoutes(const Evaluation& run) {
    constexpr std::size_t mostCompared = std::size_t{1} << 16;
    if (const std::string reason = whyNoRoutes(run); !reason.empty()) throw UserError(reason);
    const Filtering filtering = filteringOf(*run.sampler);
    const std::size_t channels = run.sampler->format().channels;
    const std::vector<std::size_t> picks = run.coordinates->spread(mostCompared);
    std::vector<std::array<double, 4>> exact(picks.size());
    forEachFetch(picks.size(), [&](std::size_t i) { exact[i] = run.sampler->exact(run.coordinates->at(picks[i])); });

    std::vector<RouteResult> results;
    for (const Route route : {Route::Array, Route::Pitched, Route::Layers, Route::Volume, Route::Loads}) {
        RouteResult& result = results.emplace_back(routeName(route, run.scenario()));
        if (filtering.size[2] > 1 && (route == Route::Array || route == Route::Pitched)) {
            result.whyNot = "It holds one slice only";
            continue;
        }
        try {
            const TimedRoute timed = timeRoute(run.scenario(), filtering, route);
            result.milliseconds = timed.milliseconds;
            result.error = studyErrors(picks.size() * channels, [&](std::size_t i) {
                return std::pair<double, double>(timed.values[picks[i / channels] * channels + i % channels],
                                                 exact[i / channels][i % channels]);
            });
        } catch (const GpuError& error) {
            result.whyNot = error.what();
        }
    }
    return results;
}

} // namespace texelscope
