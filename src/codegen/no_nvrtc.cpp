#include "codegen/nvrtc.hpp"

namespace texelscope {

bool nvrtcIsAvailable() { return false; }

Compilation compileWithNvrtc(const std::string& /*source*/, int /*architecture*/) {
    return {.log = "NVRTC was not found when Texelscope was built. Install CUDA toolkit 12 or 13, and build it again."};
}

} // namespace texelscope
