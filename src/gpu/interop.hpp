#pragma once

#include "gpu/handles.hpp"
#include "sweep.hpp"

#include <functional>

namespace texelscope {

class GlTarget final : public InteropTarget {
public:
    GlTarget(unsigned texture, unsigned rowShift);

    /// The texture is mapped only while `write` runs, since OpenGL must not read it in that time.
    void whileMapped(bool clearFirst, const std::function<cudaError_t(const kernels::Target&)>& write);

private:
    Owned<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
    cudaArray_t array_ = nullptr;
    SurfaceObject surface_;
    unsigned rowShift_;
};

} // namespace texelscope
