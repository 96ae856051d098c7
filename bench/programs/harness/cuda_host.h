// Memory, textures and launches through the CUDA runtime. opencl_host.h has the same names.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#define LAUNCH(kernel, blocks, threads, ...) kernel<<<blocks, threads>>>(__VA_ARGS__)

inline void require(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(1);
}

inline void finish() {
    require(cudaGetLastError());
    require(cudaDeviceSynchronize());
}

/// Starts as zeros.
template <class T> class Buffer {
public:
    explicit Buffer(size_t count) : count_(count) {
        require(cudaMalloc(&data_, count * sizeof(T)));
        require(cudaMemset(data_, 0, count * sizeof(T)));
    }
    Buffer(const Buffer&) = delete;
    ~Buffer() { cudaFree(data_); }

    operator T*() const { return data_; }
    void write(const T* values) { require(cudaMemcpy(data_, values, count_ * sizeof(T), cudaMemcpyHostToDevice)); }
    std::vector<T> read() const {
        std::vector<T> values(count_);
        require(cudaMemcpy(values.data(), data_, count_ * sizeof(T), cudaMemcpyDeviceToHost));
        return values;
    }

private:
    size_t count_;
    T* data_ = nullptr;
};

inline cudaTextureObject_t clampedTexture(const cudaResourceDesc& resource, cudaTextureFilterMode filter) {
    cudaTextureDesc settings = {};
    for (cudaTextureAddressMode& mode : settings.addressMode) mode = cudaAddressModeClamp;
    settings.filterMode = filter;
    cudaTextureObject_t texture = 0;
    require(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
    return texture;
}

/// A square or a cube of floats, for FETCH_LINEAR_2D or FETCH_LINEAR_3D.
class LinearTexture {
public:
    LinearTexture(std::vector<float> texels, size_t side, int dimensions) {
        const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
        require(cudaMalloc3DArray(&array_, &format, make_cudaExtent(side, side, dimensions == 3 ? side : 0)));
        cudaMemcpy3DParms copy = {};
        copy.srcPtr = make_cudaPitchedPtr(texels.data(), side * sizeof(float), side, side);
        copy.dstArray = array_;
        copy.extent = make_cudaExtent(side, side, dimensions == 3 ? side : 1);
        copy.kind = cudaMemcpyHostToDevice;
        require(cudaMemcpy3D(&copy));
        cudaResourceDesc resource = {};
        resource.resType = cudaResourceTypeArray;
        resource.res.array.array = array_;
        texture_ = clampedTexture(resource, cudaFilterModeLinear);
    }
    LinearTexture(const LinearTexture&) = delete;
    ~LinearTexture() {
        cudaDestroyTextureObject(texture_);
        cudaFreeArray(array_);
    }

    cudaTextureObject_t texture() const { return texture_; }

private:
    cudaArray_t array_ = nullptr;
    cudaTextureObject_t texture_ = 0;
};

/// A square of floats that one launch writes with STORE_2D and the next reads with FETCH_NEAREST_2D.
class Canvas {
public:
    Canvas(std::vector<float> texels, size_t side) : texels_(side * side) {
        texels_.write(texels.data());
        cudaResourceDesc resource = {};
        resource.resType = cudaResourceTypePitch2D;
        resource.res.pitch2D.devPtr = target();
        resource.res.pitch2D.desc = cudaCreateChannelDesc<float>();
        resource.res.pitch2D.width = side;
        resource.res.pitch2D.height = side;
        resource.res.pitch2D.pitchInBytes = side * sizeof(float);
        texture_ = clampedTexture(resource, cudaFilterModePoint);
    }
    ~Canvas() { cudaDestroyTextureObject(texture_); }

    cudaTextureObject_t texture() const { return texture_; }
    float* target() const { return texels_; }
    std::vector<float> read() const { return texels_.read(); }

private:
    Buffer<float> texels_;
    cudaTextureObject_t texture_ = 0;
};
