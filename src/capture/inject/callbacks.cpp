// The CUDA driver loads this library into the program under capture, because CUDA_INJECTION64_PATH names it.
#include "../fat_binary.hpp"
#include "recorder.hpp"

#include <array>
#include <cstring>
#include <cupti.h>
#include <fstream>
#include <mutex>
#include <sstream>

namespace texelscope::inject {
namespace {

using Handler = void (*)(const CUpti_CallbackData&);

// Never destroyed, since the program may call CUDA from its own destructors.
Recorder& recorder() {
    static Recorder& instance = *new Recorder();
    return instance;
}

/// Every call's parameters are a struct of its arguments in order, so the first few need no header of their own.
template <class Parameters> const Parameters& parametersOf(const CUpti_CallbackData& data) {
    return *static_cast<const Parameters*>(data.functionParams);
}

int statusOf(const CUpti_CallbackData& data) { return *static_cast<const int*>(data.functionReturnValue); }
bool entering(const CUpti_CallbackData& data) { return data.callbackSite == CUPTI_API_ENTER; }
bool isRuntimeCall(const CUpti_CallbackData& data) { return std::string_view(data.functionName).starts_with("cuda"); }
Json callOf(const CUpti_CallbackData& data) { return {{"call", data.functionName}, {"status", statusOf(data)}}; }

/// The runtime makes driver calls of its own, which would count everything twice.
thread_local bool insideRuntimeCall = false;

/// True at the exit of a call that the program itself made.
bool finishes(const CUpti_CallbackData& data) {
    if (isRuntimeCall(data)) insideRuntimeCall = entering(data);
    return !entering(data) && !insideRuntimeCall;
}

template <class Resource, class Texture> void onCreate(const CUpti_CallbackData& data) {
    struct Parameters {
        const std::uint64_t* handle;
        const Resource* resource;
        const Texture* texture;
        const void* view;
    };
    if (!finishes(data)) return;
    const auto& p = parametersOf<Parameters>(data);
    const Described described = p.resource != nullptr ? describe(*p.resource) : Described();
    Json call = callOf(data);
    call["resource"] = described.resource;
    if (p.texture != nullptr) call["texture"] = describe(*p.texture);
    if (p.view != nullptr) call["view"] = true;
    recorder().created(std::move(call), described.backing, statusOf(data) == 0 ? *p.handle : 0);
}

void onDestroy(const CUpti_CallbackData& data) {
    if (entering(data)) recorder().destroying(parametersOf<std::uint64_t>(data));
}

void onFree(const CUpti_CallbackData& data) {
    if (entering(data)) recorder().freeing(parametersOf<std::uintptr_t>(data));
}

Json requestedArray(const CUpti_CallbackData& data) {
    const std::string_view name = data.functionName;
    if (name.starts_with("cudaMallocArray")) {
        const auto& p = parametersOf<cudaMallocArray_v3020_params>(data);
        return p.desc != nullptr ? describeArray(*p.desc, {p.width, p.height, 0}, p.flags, 0) : Json();
    }
    if (name.starts_with("cudaMalloc3DArray")) {
        const auto& p = parametersOf<cudaMalloc3DArray_v3020_params>(data);
        return p.desc != nullptr ? describeArray(*p.desc, p.extent, p.flags, 0) : Json();
    }
    if (name.starts_with("cudaMallocMipmappedArray")) {
        const auto& p = parametersOf<cudaMallocMipmappedArray_v5000_params>(data);
        return p.desc != nullptr ? describeArray(*p.desc, p.extent, p.flags, std::max(p.numLevels, 1U)) : Json();
    }
    if (name.starts_with("cuArrayCreate")) {
        const CUDA_ARRAY_DESCRIPTOR* flat = parametersOf<cuArrayCreate_v2_params>(data).pAllocateArray;
        return flat != nullptr ? describeArray({flat->Width, flat->Height, 0, flat->Format, flat->NumChannels, 0}, 0)
                               : Json();
    }
    const CUDA_ARRAY3D_DESCRIPTOR* shape = parametersOf<cuArray3DCreate_v2_params>(data).pAllocateArray;
    const unsigned levels = name.starts_with("cuMipmapped")
                                ? std::max(parametersOf<cuMipmappedArrayCreate_params>(data).numMipmapLevels, 1U)
                                : 0;
    return shape != nullptr ? describeArray(*shape, levels) : Json();
}

void onAllocateArray(const CUpti_CallbackData& data) {
    if (!finishes(data) || statusOf(data) == 0) return;
    Json call = callOf(data);
    call["resource"] = requestedArray(data);
    recorder().called(std::move(call));
}

void onCopy(const CUpti_CallbackData& data) {
    if (!finishes(data)) return;
    const std::string_view name = data.functionName;
    const bool volume = name.starts_with("cudaMemcpy3D") && name.find("Peer") == std::string_view::npos &&
                        name.find("Batch") == std::string_view::npos;
    const cudaMemcpy3DParms* copy = volume ? parametersOf<const cudaMemcpy3DParms*>(data) : nullptr;
    const bool toArray = copy != nullptr && copy->dstArray != nullptr;
    // An extent with a 0 in it succeeds and moves nothing.
    if (statusOf(data) == 0 &&
        !(toArray && copy->extent.width > 0 && (copy->extent.height == 0 || copy->extent.depth == 0)))
        return;

    Json call = callOf(data);
    if (toArray) {
        call["resource"] = describeArray(reinterpret_cast<CUarray>(copy->dstArray));
        call["copy"] = {{"extent", {copy->extent.width, copy->extent.height, copy->extent.depth}},
                        {"dstPos", {copy->dstPos.x, copy->dstPos.y, copy->dstPos.z}}};
        if (copy->srcArray == nullptr) call["copy"]["srcPitch"] = copy->srcPtr.pitch;
    } else if (name.starts_with("cudaMemcpyToArray")) {
        call["resource"] = describeArray(parametersOf<CUarray>(data));
        call["copy"] = {{"legacy", true}};
    } else if (name.starts_with("cudaMemcpy2DToArray")) {
        const auto& p = parametersOf<cudaMemcpy2DToArray_v3020_params>(data);
        call["resource"] = describeArray(reinterpret_cast<CUarray>(p.dst));
        call["copy"] = {{"widthInBytes", true},
                        {"extent", {p.width, p.height, 1}},
                        {"dstPos", {p.wOffset, p.hOffset, 0}},
                        {"srcPitch", p.spitch}};
    }
    recorder().called(std::move(call));
}

CUstream streamOf(const CUpti_CallbackData& data, CUstream stream) {
    return stream == nullptr && std::string_view(data.functionName).ends_with("_ptsz") ? CU_STREAM_PER_THREAD : stream;
}

template <class Parameters> void onLaunch(const CUpti_CallbackData& data) {
    if (!entering(data)) return;
    const auto& p = parametersOf<Parameters>(data);
    CUstream stream = nullptr;
    if constexpr (std::is_same_v<Parameters, cuLaunchKernelEx_params>)
        stream = p.config != nullptr ? p.config->hStream : nullptr;
    else stream = p.hStream;
    recorder().launching({p.f, data.symbolName, p.kernelParams, streamOf(data, stream)});
}

void onGraphLaunch(const CUpti_CallbackData& data) {
    if (entering(data))
        recorder().launching({.stream = streamOf(data, parametersOf<cuGraphLaunch_params>(data).hStream)});
}

/// Keeps code that is loaded at run time. What is built into a program is read from its file later.
void keepImage(std::string_view image) {
    if (image.find(".entry") != std::string_view::npos || image.starts_with(fatBinaryMagic))
        journal({{"event", "image"}, {"file", keepFile(image, ".image")}});
}

void onLoad(const CUpti_CallbackData& data) {
    const char* code = parametersOf<std::array<const char*, 2>>(data)[1];
    if (entering(data) || statusOf(data) != 0) return;
    const std::string_view name = data.functionName;
    if (name == "cuModuleLoad" || name == "cuLibraryLoadFromFile") {
        keepImage((std::ostringstream() << std::ifstream(code, std::ios::binary).rdbuf()).str());
    } else if (std::strncmp(code, fatBinaryMagic.data(), fatBinaryMagic.size()) == 0) {
        FatBinaryHeader header{};
        std::memcpy(&header, code, sizeof header);
        keepImage({code, sizeof header + header.entryBytes});
    } else {
        keepImage(code);
    }
}

void onLinkData(const CUpti_CallbackData& data) {
    const auto& p = parametersOf<cuLinkAddData_v2_params>(data);
    if (!entering(data) && statusOf(data) == 0) keepImage({static_cast<const char*>(p.data), p.size});
}

/// By name rather than by number, so that calls added in later CUDA versions are found too.
Handler handlerFor(std::string_view versioned) {
    const std::string_view name = versioned.substr(0, versioned.find('_'));
    const auto isOneOf = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::find(names, name) != names.end();
    };
    const bool current = versioned.find("_v2") != std::string_view::npos;
    if (name == "cudaCreateTextureObject") return onCreate<cudaResourceDesc, cudaTextureDesc>;
    if (name == "cuTexObjectCreate") return onCreate<CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC>;
    if (isOneOf({"cudaDestroyTextureObject", "cuTexObjectDestroy"})) return onDestroy;
    if (isOneOf({"cudaFree", "cudaFreeAsync", "cudaFreeArray", "cudaFreeMipmappedArray", "cuMemFreeAsync",
                 "cuArrayDestroy", "cuMipmappedArrayDestroy"}) ||
        (name == "cuMemFree" && current))
        return onFree;
    if (isOneOf({"cudaMallocArray", "cudaMalloc3DArray", "cudaMallocMipmappedArray", "cuMipmappedArrayCreate"}) ||
        (isOneOf({"cuArrayCreate", "cuArray3DCreate"}) && current))
        return onAllocateArray;
    if (name.starts_with("cudaMemcpy") || name.starts_with("cuMemcpy")) return onCopy;
    if (name == "cuLaunchKernel") return onLaunch<cuLaunchKernel_params>;
    if (name == "cuLaunchKernelEx") return onLaunch<cuLaunchKernelEx_params>;
    if (name == "cuLaunchCooperativeKernel") return onLaunch<cuLaunchCooperativeKernel_params>;
    if (name == "cuGraphLaunch") return onGraphLaunch;
    if (name == "cuLinkAddData") return onLinkData;
    return isOneOf({"cuModuleLoad", "cuModuleLoadData", "cuModuleLoadDataEx", "cuModuleLoadFatBinary",
                    "cuLibraryLoadData", "cuLibraryLoadFromFile"})
               ? onLoad
               : nullptr;
}

constexpr std::size_t mostCallbacks = 2048;
std::array<std::array<Handler, mostCallbacks>, 2> handlers{};
std::mutex recording;

void CUPTIAPI onCallback(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
    // Our own calls into the driver come back here.
    thread_local bool busy = false;
    const Handler handler = id < mostCallbacks ? handlers[domain == CUPTI_CB_DOMAIN_RUNTIME_API ? 1 : 0][id] : nullptr;
    if (busy || handler == nullptr) return;
    busy = true;
    const int savedErrno = errno;
    try {
        const std::scoped_lock lock(recording);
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
    return 1;
}
