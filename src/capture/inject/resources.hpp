#pragma once

#include "journal.hpp"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <optional>

/// Calls the driver that is already in the process, so that this library links to no CUDA library.
#define TEXELSCOPE_QUOTE(name) #name
#define DRIVER(name)                                                                                                   \
    ([] {                                                                                                              \
        static void* const found = ::texelscope::inject::driverSymbol(TEXELSCOPE_QUOTE(name));                         \
        return reinterpret_cast<decltype(&(name))>(found);                                                             \
    }())

namespace texelscope::inject {

void* driverSymbol(const char* name);
CUcontext currentContext();

/// Another thread may be capturing a graph, and our copies must not invalidate it.
class RelaxedCapture {
public:
    RelaxedCapture() { DRIVER(cuThreadExchangeStreamCaptureMode)(&mode_); }
    RelaxedCapture(const RelaxedCapture&) = delete;
    RelaxedCapture& operator=(const RelaxedCapture&) = delete;
    ~RelaxedCapture() { DRIVER(cuThreadExchangeStreamCaptureMode)(&mode_); }

private:
    CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

/// Whether what is given to the stream is only recorded into a graph.
bool isBuildingGraph(CUstream stream);

/// The memory behind a texture.
struct Backing {
    CUresourcetype type = CU_RESOURCE_TYPE_LINEAR;
    std::uintptr_t address = 0; ///< a device pointer, or an array's handle
    std::size_t rowBytes = 0;
    std::size_t rows = 1;
    std::size_t pitch = 0;

    /// What must be freed for the memory to be gone.
    [[nodiscard]] std::uintptr_t allocation() const;
};

/// A resource in the log's terms, which are the runtime API's.
struct Described {
    Json resource;
    Backing backing;
};

Described describe(const cudaResourceDesc& resource);
Described describe(const CUDA_RESOURCE_DESC& resource);
/// `handle` is that of the texture which was made from it, or 0.
Json describe(const cudaTextureDesc& texture, std::uint64_t handle);
Json describe(const CUDA_TEXTURE_DESC& texture, std::uint64_t handle);
Json describeArray(const CUDA_ARRAY3D_DESCRIPTOR& shape, unsigned levels);
Json describeArray(const cudaChannelFormatDesc& channel, const cudaExtent& extent, unsigned flags, unsigned levels);
Json describeArray(CUarray array);

std::size_t contentBytes(const Backing& backing);

/// The texels with no padding, every level in turn. It waits for no stream of the program's.
std::optional<std::string> readContents(const Backing& backing);

} // namespace texelscope::inject
