#include "emulator/api/call.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

template <class Handle>
cudaError_t allocateArray(std::string_view name, Handle** handle, const cudaChannelFormatDesc* format,
                          const Extent& size, unsigned flags, std::optional<unsigned> levels = {}) {
    const cudaChannelFormatDesc shown = format != nullptr ? *format : cudaChannelFormatDesc{};
    const std::string arguments = fmt::format("bits {} {} {} {}, kind {}, extent {}, flags {}", shown.x, shown.y,
                                              shown.z, shown.w, static_cast<int>(shown.f), describe(size), flags);
    return call(name, arguments, Timing::Queued, [&] {
        required(handle) = nullptr;
        *handle = at<Handle>(device().arrays.allocate(required(format, Operand::Channels), size, flags, levels));
    });
}

} // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
    return allocateArray("cudaMallocArray", array, format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
    return allocateArray("cudaMalloc3DArray", array, format, extentOf(extent), flags);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* array, const cudaChannelFormatDesc* format,
                                     cudaExtent extent, unsigned levels, unsigned flags) {
    return allocateArray("cudaMallocMipmappedArray", array, format, extentOf(extent), flags, levels);
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* handle, cudaMipmappedArray_const_t mipmap, unsigned number) {
    return call("cudaGetMipmappedArrayLevel", fmt::format("level {}", number), Timing::Queued,
                [&] { required(handle) = at<cudaArray>(device().arrays.handleOfLevel(addressOf(mipmap), number)); });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t handle) {
    return call("cudaArrayGetInfo", "", Timing::Queued, [&] {
        // CUDA clears the results first, even if it then fails.
        if (format != nullptr) required(format) = {};
        if (extent != nullptr) required(extent, Operand::Second) = {};
        if (flags != nullptr) required(flags, Operand::Third) = 0;
        const Array& array = device().arrays.live(addressOf(handle), ResourceType::Array, Operand::Array);
        if (format != nullptr) *format = array.format;
        if (extent != nullptr) *extent = {array.setup.size[0], array.setup.size[1], array.setup.size[2]};
        if (flags != nullptr) *flags = array.flags;
    });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t handle) {
    return call("cudaGetChannelDesc", "", Timing::Queued, [&] {
        required(format) = device().arrays.live(addressOf(handle), ResourceType::Array, Operand::Array).format;
    });
}

cudaError_t cudaFreeArray(cudaArray_t handle) {
    return call("cudaFreeArray", "", Timing::Waits,
                [&] { device().arrays.free(addressOf(handle), ResourceType::Array); });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t handle) {
    return call("cudaFreeMipmappedArray", "", Timing::Waits,
                [&] { device().arrays.free(addressOf(handle), ResourceType::MipmappedArray); });
}
