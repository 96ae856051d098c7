#include "gpu/interop.hpp"

#include <cuda_gl_interop.h>

namespace texelscope {

namespace {

void clearArray(cudaArray_t array) {
    cudaChannelFormatDesc channel{};
    cudaExtent extent{};
    require(cudaArrayGetInfo(&channel, &extent, nullptr, array), "measuring the OpenGL texture");
    const std::size_t rowBytes =
        extent.width * static_cast<std::size_t>(channel.x + channel.y + channel.z + channel.w) / 8;
    const std::size_t rows = std::max<std::size_t>(extent.height, 1);
    const DeviceMemory zeros = allocateZeroed(rowBytes * rows);
    require(cudaMemcpy2DToArray(array, 0, 0, zeros.get(), rowBytes, rowBytes, rows, cudaMemcpyDeviceToDevice),
            "clearing the OpenGL texture");
}

cudaError_t unmapResource(cudaGraphicsResource_t resource) { return cudaGraphicsUnmapResources(1, &resource); }

} // namespace

GlTarget::GlTarget(unsigned texture, unsigned rowShift) : rowShift_(rowShift) {
    constexpr unsigned flags = cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsWriteDiscard;
    require(cudaGraphicsGLRegisterImage(resource_.out(), texture, GL_TEXTURE_2D, flags),
            "registering the OpenGL texture");
}

void GlTarget::whileMapped(bool clearFirst, const std::function<cudaError_t(const kernels::Target&)>& write) {
    require(cudaGraphicsMapResources(1, resource_.out()), "mapping the OpenGL texture");
    Owned<cudaGraphicsResource_t, unmapResource> mapping;
    *mapping.out() = resource_.get();

    cudaResourceDesc description{};
    description.resType = cudaResourceTypeArray;
    require(cudaGraphicsSubResourceGetMappedArray(&description.res.array.array, resource_.get(), 0, 0),
            "mapping the OpenGL texture");
    if (description.res.array.array != array_) {
        SurfaceObject surface;
        require(cudaCreateSurfaceObject(surface.out(), &description), "making a surface of the OpenGL texture");
        surface_ = std::move(surface);
        array_ = description.res.array.array;
    }
    if (clearFirst) clearArray(array_);
    require(write({.surface = surface_.get(), .rowShift = rowShift_}), "writing the OpenGL texture");
}

std::unique_ptr<InteropTarget> registerGlTexture(unsigned texture, unsigned rowShift) {
    return std::make_unique<GlTarget>(texture, rowShift);
}

} // namespace texelscope
