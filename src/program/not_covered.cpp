#include "program/not_covered.hpp"

#include <array>
#include <regex>

namespace texelscope {

namespace {

struct Uncovered {
    const char* what;
    const char* headers; ///< this and the next are patterns for the start of a name
    const char* names;
};

constexpr auto uncovered = std::to_array<Uncovered>({
    {"Thrust", "thrust/", "thrust$"},
    {"CUB", "cub/", "cub$"},
    {"cuBLAS", "cublas", "cublas[A-Z]"},
    {"cuFFT", "cufft", "cufft[A-Z]"},
    {"cuRAND", "curand", "curand"},
    {"cuSPARSE", "cusparse", "cusparse[A-Z]"},
    {"cuSOLVER", "cusolver", "cusolver[A-Z]"},
    {"cuDNN", "cudnn", "cudnn[A-Z]"},
    {"NPP", "npp", "npp[is][A-Z]"},
    {"NVRTC", "nvrtc", "nvrtc[A-Z]"},
    {"NVIDIA's other libraries", "nvjpeg|nccl|nvml|nvtx|nvToolsExt|optix|cutlass/|cute/", "nvtx[A-Z]"},
    {"the CUDA C++ standard library", "cuda/", "cuda$"},
    {"tensor cores", "mma\\.h", "nvcuda$"},
    {"bfloat16 and 8-bit floats", "cuda_(bf16|fp8)", "__nv_(bfloat|fp8)"},
    {"asynchronous copies to shared memory", "cuda_pipeline", "memcpy_async$|__pipeline_"},
    {"OpenGL or other graphics interop",
     "GL/|GLUT/|OpenGL/|GLFW/|EGL/|glad/|cuda_(gl|egl|d3d\\d+|vdpau)_interop|cudaGL|helper_gl",
     "cudaGraphics|cudaGL|gl(ut|ew|fw)?[A-Z]"},
    {"the driver API", "cudaTypedefs",
     "CUDA_SUCCESS$|CU[a-z]+(_v2)?$|cu(Init|Ctx|Device|Mem|Module|Launch|Array|Tex|Surf|Stream|Event|GetError)"},
    {"CUDA graphs", nullptr, "cudaGraph|cudaStream(Begin|End)Capture"},
    {"cooperative launches", nullptr, "cudaLaunchCooperative"},
    {"resource views", nullptr, "cudaResViewFormat"},
    {"more than one device", nullptr, "cuda\\w*Peer|cudaIpc"},
    {"memory pools", nullptr, "cuda\\w*MemPool"},
});

std::optional<std::string> findBy(const char* Uncovered::* pattern, std::string_view text) {
    constexpr std::size_t longestStart = 128;
    text = text.substr(0, longestStart);
    for (const Uncovered& row : uncovered) {
        if (row.*pattern != nullptr && std::regex_search(text.begin(), text.end(), std::regex(row.*pattern),
                                                         std::regex_constants::match_continuous))
            return row.what;
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> uncoveredByHeader(std::string_view header) { return findBy(&Uncovered::headers, header); }

std::optional<std::string> uncoveredByName(std::string_view name) { return findBy(&Uncovered::names, name); }

} // namespace texelscope
