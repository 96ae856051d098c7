#include "allocations.hpp"
#include "call_log.hpp"
#include "callback.hpp"
#include "contents.hpp"
#include "handles.hpp"

namespace texelscope::inject {
namespace {

std::uintptr_t addressOf(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

/// Its first argument says where the address goes. `layout` is what the driver cannot be asked for later.
void logAllocation(const CUpti_CallbackData& data, const Json& layout) {
    Json call = callOf(data);
    if (statusOf(data) != 0) {
        logCall(std::move(call));
        return;
    }
    const std::uintptr_t start = *parametersOf<const std::uintptr_t*>(data);
    forgetAllocation(start);
    Json memory = memoryAt(start);
    memory.update(layout);
    call["memory"] = memory;
    noteAllocation(start, std::move(memory), logCall(std::move(call)));
}

Json rowsLayout(std::size_t pitch, std::size_t width, std::size_t height, std::size_t depth) {
    return {{"bytes", pitch * height * depth},
            {"rowPitch", pitch},
            {"rowBytes", width},
            {"rowsInSlice", height},
            {"rows", height * depth}};
}

void onAllocate(const CUpti_CallbackData& data) {
    if (finishes(data)) logAllocation(data, {{"bytes", parametersOf<cudaMalloc_v3020_params>(data).size}});
}

void onAllocateRows(const CUpti_CallbackData& data) {
    if (!finishes(data)) return;
    const auto& p = parametersOf<cudaMallocPitch_v3020_params>(data);
    logAllocation(data, rowsLayout(succeeded(data) ? *p.pitch : 0, p.width, p.height, 1));
}

void onAllocateVolume(const CUpti_CallbackData& data) {
    if (!finishes(data)) return;
    const auto& p = parametersOf<cudaMalloc3D_v3020_params>(data);
    logAllocation(data, rowsLayout(succeeded(data) ? p.pitchedDevPtr->pitch : 0, p.extent.width, p.extent.height,
                                   p.extent.depth));
}

void onFree(const CUpti_CallbackData& data) {
    const auto start = parametersOf<std::uintptr_t>(data);
    // Not at the exit, when another thread may have been given the same address already.
    if (entering(data) && start != 0) {
        takeLastContents([&](const WantedContents& wanted) { return wanted.allocation == start; });
        markFreed(start);
        forgetAllocation(start);
    }
    if (finishes(data)) logCall(callOf(data));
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
    if (!finishes(data)) return;
    Json call = callOf(data);
    if (!succeeded(data)) {
        call.update({{"listed", true}, {"resource", requestedArray(data)}});
        logCall(std::move(call));
        return;
    }
    CUarray array = *parametersOf<const CUarray*>(data);
    const bool hasLevels = std::string_view(data.functionName).find("Mipmapped") != std::string_view::npos;
    forgetAllocation(addressOf(array));
    Json memory = hasLevels ? Json{{"kind", "Array"}} : memoryOf(array);
    call["memory"] = memory;
    noteAllocation(addressOf(array), std::move(memory), logCall(std::move(call)));
}

Json inMemory(const void* pointer, std::size_t pitch = 0, std::size_t rowsInSlice = 0, const cudaPos& at = {}) {
    Json side = memoryAt(addressOf(pointer) + (at.z * rowsInSlice + at.y) * pitch + at.x);
    side.update({{"pitch", pitch}, {"slicePitch", pitch * rowsInSlice}});
    return side;
}

/// x counts bytes.
Json inArray(cudaArray_const_t array, const cudaPos& at) {
    Json side = memoryOf(reinterpret_cast<CUarray>(const_cast<cudaArray_t>(array)));
    const auto pitch = side.value("rowPitch", std::size_t{0});
    side.update({{"pitch", pitch}, {"offset", (at.z + at.y) * pitch + at.x}});
    return side;
}

Json fillOf(Json to, const cudaExtent& box, bool flat) {
    to["saidOnDevice"] = true;
    return {{"flat", flat}, {"box", {box.width, box.height, box.depth}}, {"to", std::move(to)}};
}

Json copyOf(Json to, Json from, cudaMemcpyKind kind, const cudaExtent& box, bool flat) {
    Json transfer = fillOf(std::move(to), box, flat);
    transfer["to"]["saidOnDevice"] = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    from["saidOnDevice"] = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    transfer["from"] = std::move(from);
    return transfer;
}

Json volumeCopyOf(const cudaMemcpy3DParms& copy) {
    const auto sideOf = [](cudaArray_t array, const cudaPitchedPtr& rows, const cudaPos& at) {
        if (array == nullptr) return inMemory(rows.ptr, rows.pitch, rows.ysize, at);
        return inArray(array, {at.x * inArray(array, {}).value("texelBytes", std::size_t{0}), at.y, at.z});
    };
    Json to = sideOf(copy.dstArray, copy.dstPtr, copy.dstPos);
    Json from = sideOf(copy.srcArray, copy.srcPtr, copy.srcPos);
    cudaExtent box = copy.extent;
    box.width *= to.value("texelBytes", from.value("texelBytes", std::size_t{1}));
    return copyOf(std::move(to), std::move(from), copy.kind, box, false);
}

/// Without "Async", whose forms only add a stream at the end.
std::string_view waitingName(const CUpti_CallbackData& data) {
    const std::string_view name = CallName{data.functionName}.base();
    return name.substr(0, name.find("Async"));
}

/// Null for a call whose sides are not described.
Json transferOf(const CUpti_CallbackData& data) {
    const std::string_view name = waitingName(data);
    if (name == "cudaMemcpy") {
        const auto& p = parametersOf<cudaMemcpy_v3020_params>(data);
        return copyOf(inMemory(p.dst), inMemory(p.src), p.kind, {p.count, 1, 1}, true);
    }
    if (CallName{data.functionName}.versioned.find("_v2") != std::string_view::npos &&
        (name == "cuMemcpyHtoD" || name == "cuMemcpyDtoH")) {
        const auto& p = parametersOf<cudaMemcpy_v3020_params>(data);
        return copyOf(inMemory(p.dst), inMemory(p.src),
                      name == "cuMemcpyHtoD" ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost, {p.count, 1, 1}, true);
    }
    if (name == "cudaMemcpy2D") {
        const auto& p = parametersOf<cudaMemcpy2D_v3020_params>(data);
        return copyOf(inMemory(p.dst, p.dpitch), inMemory(p.src, p.spitch), p.kind, {p.width, p.height, 1}, false);
    }
    if (name == "cudaMemcpyToArray") {
        const auto& p = parametersOf<cudaMemcpyToArray_v3020_params>(data);
        return copyOf(inArray(p.dst, {p.wOffset, p.hOffset, 0}), inMemory(p.src), p.kind, {p.count, 1, 1}, true);
    }
    if (name == "cudaMemcpy2DToArray") {
        const auto& p = parametersOf<cudaMemcpy2DToArray_v3020_params>(data);
        return copyOf(inArray(p.dst, {p.wOffset, p.hOffset, 0}), inMemory(p.src, p.spitch), p.kind,
                      {p.width, p.height, 1}, false);
    }
    if (name == "cudaMemcpy2DFromArray") {
        const auto& p = parametersOf<cudaMemcpy2DFromArray_v3020_params>(data);
        return copyOf(inMemory(p.dst, p.dpitch), inArray(p.src, {p.wOffset, p.hOffset, 0}), p.kind,
                      {p.width, p.height, 1}, false);
    }
    if (name == "cudaMemcpy3D") {
        const auto* copy = parametersOf<const cudaMemcpy3DParms*>(data);
        return copy != nullptr ? volumeCopyOf(*copy) : Json();
    }
    if (name == "cudaMemset") {
        const auto& p = parametersOf<cudaMemset_v3020_params>(data);
        return fillOf(inMemory(p.devPtr), {p.count, 1, 1}, true);
    }
    if (name == "cudaMemset2D") {
        const auto& p = parametersOf<cudaMemset2D_v3020_params>(data);
        return fillOf(inMemory(p.devPtr, p.pitch), {p.width, p.height, 1}, false);
    }
    if (name != "cudaMemset3D") return {};
    const auto& p = parametersOf<cudaMemset3D_v3020_params>(data);
    return fillOf(inMemory(p.pitchedDevPtr.ptr, p.pitchedDevPtr.pitch, p.pitchedDevPtr.ysize), p.extent, false);
}

/// A copy into an array that did not do its job becomes a scenario.
void describeFailedCopy(const CUpti_CallbackData& data, Json& call) {
    const std::string_view name = waitingName(data);
    const cudaMemcpy3DParms* copy = name == "cudaMemcpy3D" ? parametersOf<const cudaMemcpy3DParms*>(data) : nullptr;
    const bool toArray = copy != nullptr && copy->dstArray != nullptr;
    // An extent with a 0 in it succeeds and moves nothing.
    if (succeeded(data) &&
        !(toArray && copy->extent.width > 0 && (copy->extent.height == 0 || copy->extent.depth == 0)))
        return;
    call["listed"] = true;
    if (toArray) {
        call["resource"] = describeArray(reinterpret_cast<CUarray>(copy->dstArray));
        call["copy"] = {{"extent", {copy->extent.width, copy->extent.height, copy->extent.depth}},
                        {"dstPos", {copy->dstPos.x, copy->dstPos.y, copy->dstPos.z}}};
        if (copy->srcArray == nullptr) call["copy"]["srcPitch"] = copy->srcPtr.pitch;
    } else if (name == "cudaMemcpyToArray") {
        call["resource"] = describeArray(parametersOf<CUarray>(data));
        call["copy"] = {{"legacy", true}};
    } else if (name == "cudaMemcpy2DToArray") {
        const auto& p = parametersOf<cudaMemcpy2DToArray_v3020_params>(data);
        call["resource"] = describeArray(reinterpret_cast<CUarray>(p.dst));
        call["copy"] = {{"widthInBytes", true},
                        {"extent", {p.width, p.height, 1}},
                        {"dstPos", {p.wOffset, p.hOffset, 0}},
                        {"srcPitch", p.spitch}};
    }
}

void onTransfer(const CUpti_CallbackData& data) {
    if (!finishes(data)) return;
    Json call = callOf(data);
    if (Json transfer = transferOf(data); !transfer.is_null()) call["transfer"] = std::move(transfer);
    if (!waitingName(data).starts_with("cudaMemset")) describeFailedCopy(data, call);
    logCall(std::move(call));
}

} // namespace

Handler memoryHandlerFor(const CallName& name) {
    if (name.isOneOf({"cudaMalloc", "cudaMallocAsync", "cudaMallocManaged", "cudaMallocHost", "cudaHostAlloc"}) ||
        name.isSecondOf({"cuMemAlloc"}))
        return onAllocate;
    if (name.isOneOf({"cudaMallocPitch"}) || name.isSecondOf({"cuMemAllocPitch"})) return onAllocateRows;
    if (name.isOneOf({"cudaMalloc3D"})) return onAllocateVolume;
    if (name.isOneOf({"cudaFree", "cudaFreeAsync", "cudaFreeHost", "cudaFreeArray", "cudaFreeMipmappedArray",
                      "cuMemFreeAsync", "cuArrayDestroy", "cuMipmappedArrayDestroy"}) ||
        name.isSecondOf({"cuMemFree"}))
        return onFree;
    if (name.isOneOf({"cudaMallocArray", "cudaMalloc3DArray", "cudaMallocMipmappedArray", "cuMipmappedArrayCreate"}) ||
        name.isSecondOf({"cuArrayCreate", "cuArray3DCreate"}))
        return onAllocateArray;
    const std::string_view base = name.base();
    return base.starts_with("cudaMemcpy") || base.starts_with("cuMemcpy") || base.starts_with("cudaMemset") ? onTransfer
                                                                                                            : nullptr;
}

} // namespace texelscope::inject
