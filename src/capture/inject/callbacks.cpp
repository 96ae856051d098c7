// The CUDA driver loads this library into the program under capture, because CUDA_INJECTION64_PATH names it.
#include "allocations.hpp"
#include "call_log.hpp"
#include "callback.hpp"
#include "contents.hpp"
#include "handles.hpp"
#include "launches.hpp"

#include <array>

namespace texelscope::inject {
namespace {

/// A surface's creation has the first two alone.
template <class Resource, class Texture> struct Creation {
    const std::uint64_t* handle;
    const Resource* resource;
    const Texture* texture;
    const void* view;
};

template <class Resource, class Texture, bool IsSurface> void onCreate(const CUpti_CallbackData& data) {
    if (!finishes(data)) return;
    const auto& p = parametersOf<Creation<Resource, Texture>>(data);
    const auto [resource, backing] = p.resource != nullptr ? describe(*p.resource) : Described();
    const std::uint64_t handle = succeeded(data) ? *p.handle : 0;
    const bool isArray = backing.type == CU_RESOURCE_TYPE_ARRAY || backing.type == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
    Json call = callOf(data);
    call.update({{"listed", true},
                 {"resource", resource},
                 {"over", isArray ? notedArray(backing.address) : memoryAt(backing.address)}});
    if constexpr (!IsSurface) {
        if (p.texture != nullptr) call["texture"] = describe(*p.texture, handle);
        if (p.view != nullptr) call["view"] = true;
    }
    const WantedContents wanted{logCall(std::move(call)), backing, backing.allocation(), handle, currentContext()};
    if (handle != 0) addHandle({wanted.context, IsSurface, handle}, wanted.id, wanted.allocation);
    if constexpr (!IsSurface) wantContents(wanted);
}

template <bool IsSurface> void onDestroy(const CUpti_CallbackData& data) {
    if (entering(data)) {
        const HandleKey key{currentContext(), IsSurface, parametersOf<std::uint64_t>(data)};
        if (!IsSurface && key.value != 0)
            takeLastContents([&](const WantedContents& wanted) {
                return wanted.handle == key.value && wanted.context == key.context;
            });
        markDestroyed(key);
    }
    if (finishes(data)) logCall(callOf(data));
}

void onReset(const CUpti_CallbackData& data) {
    if (entering(data)) {
        CUcontext context =
            CallName{data.functionName}.base() == "cuCtxDestroy" ? parametersOf<CUcontext>(data) : currentContext();
        takeLastContents([&](const WantedContents& wanted) { return wanted.context == context; });
    }
    if (finishes(data)) logCall(callOf(data));
}

/// However it comes about. No CUDA call may be made here.
void onContextEnd(CUcontext context) {
    forgetContentsOf(context);
    forgetAllocationsOf(context);
    markReset(context);
}

CUstream streamOf(const CUpti_CallbackData& data, CUstream stream) {
    return stream == nullptr && std::string_view(data.functionName).ends_with("_ptsz") ? CU_STREAM_PER_THREAD : stream;
}

thread_local bool launchReachedDriver = false;

/// The runtime refuses a launch of an impossible shape before the driver sees it.
void onRuntimeLaunch(const CUpti_CallbackData& data) {
    const bool reached = std::exchange(launchReachedDriver, false);
    if (entering(data) || reached || statusOf(data) == 0) return;
    const auto& p = parametersOf<cudaLaunchKernel_v7000_params>(data);
    noteRefusedLaunch({.function = static_cast<CUfunction>(const_cast<void*>(p.func)),
                       .name = data.symbolName != nullptr ? data.symbolName : "a kernel",
                       .grid = {p.gridDim.x, p.gridDim.y, p.gridDim.z},
                       .block = {p.blockDim.x, p.blockDim.y, p.blockDim.z},
                       .sharedBytes = static_cast<unsigned>(p.sharedMem)},
                      statusOf(data));
}

template <class Parameters, class Shape>
void onLaunchOf(const CUpti_CallbackData& data, const Parameters& p, const Shape& shape) {
    const KernelLaunch launch{p.f,
                              data.symbolName,
                              p.kernelParams,
                              streamOf(data, shape.hStream),
                              {shape.gridDimX, shape.gridDimY, shape.gridDimZ},
                              {shape.blockDimX, shape.blockDimY, shape.blockDimZ},
                              shape.sharedMemBytes};
    launchReachedDriver = true;
    if (entering(data)) beginLaunch(launch);
    else endLaunch(launch, statusOf(data));
}

template <class Parameters> void onLaunch(const CUpti_CallbackData& data) {
    const auto& p = parametersOf<Parameters>(data);
    if constexpr (!std::is_same_v<Parameters, cuLaunchKernelEx_params>) onLaunchOf(data, p, p);
    else if (p.config != nullptr) onLaunchOf(data, p, *p.config);
}

void onGraphLaunch(const CUpti_CallbackData& data) {
    if (entering(data)) beginGraphLaunch(streamOf(data, parametersOf<cuGraphLaunch_params>(data).hStream));
}

Handler handlerFor(std::string_view versioned) {
    const CallName name{versioned};
    if (name.base() == "cudaCreateTextureObject") return onCreate<cudaResourceDesc, cudaTextureDesc, false>;
    if (name.base() == "cudaCreateSurfaceObject") return onCreate<cudaResourceDesc, cudaTextureDesc, true>;
    if (name.base() == "cuTexObjectCreate") return onCreate<CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC, false>;
    if (name.base() == "cuSurfObjectCreate") return onCreate<CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC, true>;
    if (name.isOneOf({"cudaDestroyTextureObject", "cuTexObjectDestroy"})) return onDestroy<false>;
    if (name.isOneOf({"cudaDestroySurfaceObject", "cuSurfObjectDestroy"})) return onDestroy<true>;
    if (name.isOneOf({"cudaDeviceReset", "cudaThreadExit", "cuCtxDestroy"})) return onReset;
    if (name.base() == "cudaLaunchKernel" || versioned.starts_with("__cudaLaunchKernel")) return onRuntimeLaunch;
    if (name.base() == "cuLaunchKernel") return onLaunch<cuLaunchKernel_params>;
    if (name.base() == "cuLaunchKernelEx") return onLaunch<cuLaunchKernelEx_params>;
    if (name.base() == "cuLaunchCooperativeKernel") return onLaunch<cuLaunchCooperativeKernel_params>;
    if (name.base() == "cuGraphLaunch") return onGraphLaunch;
    const Handler ofMemory = memoryHandlerFor(name);
    return ofMemory != nullptr ? ofMemory : imageHandlerFor(name);
}

constexpr std::size_t mostCallbacks = 2048;
std::array<std::array<Handler, mostCallbacks>, 2> handlers{};

void CUPTIAPI onCallback(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
    if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
        onContextEnd(static_cast<const CUpti_ResourceData*>(data)->context);
        return;
    }
    // Our own calls into the driver come back here.
    thread_local bool busy = false;
    const Handler handler = id < mostCallbacks ? handlers[domain == CUPTI_CB_DOMAIN_RUNTIME_API ? 1 : 0][id] : nullptr;
    if (busy || handler == nullptr) return;
    busy = true;
    const int savedErrno = errno;
    try {
        handler(*static_cast<const CUpti_CallbackData*>(data));
    } catch (const std::exception& error) {
        journal({{"event", "problem"}, {"text", error.what()}});
    }
    errno = savedErrno;
    busy = false;
}

/// Returns what went wrong, or nothing.
std::string subscribeTo(void* library) {
    if (library == nullptr) return "CUPTI could not be loaded into the program";
#define CUPTI(name) reinterpret_cast<decltype(&(name))>(::dlsym(library, #name))
    CUpti_SubscriberHandle subscriber = nullptr;
    if (const CUptiResult result = CUPTI(cuptiSubscribe)(&subscriber, onCallback, nullptr); result != CUPTI_SUCCESS) {
        if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
            return "another profiler or debugger is attached to the program; run it without that tool";
        return "CUPTI refused to attach, with error " + std::to_string(result) +
               "; it may be too old for this driver or GPU";
    }
    for (const CUpti_CallbackDomain domain : {CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_CB_DOMAIN_RUNTIME_API}) {
        for (std::uint32_t id = 1; id < mostCallbacks; ++id) {
            const char* name = nullptr;
            if (CUPTI(cuptiGetCallbackName)(domain, id, &name) != CUPTI_SUCCESS || name == nullptr ||
                handlerFor(name) == nullptr)
                continue;
            handlers[domain == CUPTI_CB_DOMAIN_RUNTIME_API ? 1 : 0][id] = handlerFor(name);
            CUPTI(cuptiEnableCallback)(1, subscriber, domain, id);
        }
    }
    CUPTI(cuptiEnableCallback)(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
    CUPTI(cuptiGetLastError)();
#undef CUPTI
    return {};
}

std::string subscribe() {
    // A second copy of CUPTI in one process would fight with the first.
    for (const char* loaded : {"libcupti.so.13", "libcupti.so.12"}) {
        if (void* library = ::dlopen(loaded, RTLD_NOW | RTLD_NOLOAD)) return subscribeTo(library);
    }
    const char* installed = std::getenv("TEXELSCOPE_CAPTURE_CUPTI");
    std::string problem = "no CUPTI was named";
    for (std::string_view rest = installed != nullptr ? installed : ""; !rest.empty() && !problem.empty();) {
        const std::string path(rest.substr(0, rest.find(':')));
        rest.remove_prefix(std::min(path.size() + 1, rest.size()));
        problem = subscribeTo(::dlopen(path.c_str(), RTLD_NOW));
    }
    return problem;
}

} // namespace
} // namespace texelscope::inject

// NOLINTNEXTLINE(readability-identifier-naming): the driver looks for this name.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
    const std::string problem = texelscope::inject::subscribe();
    texelscope::inject::journal({{"event", problem.empty() ? "attached" : "problem"}, {"text", problem}});
    static_cast<void>(std::atexit(texelscope::inject::flushCounts));
    return 1;
}
