#include "routes.hpp"

#include <cuda_fp16.h>
#include <limits>
#include <type_traits>

namespace texelscope::kernels {
namespace {

/// Aligned, so that a texel is one load.
template <class T, unsigned Channels> struct alignas(sizeof(T) * Channels) Texel {
    T parts[Channels];
};

template <unsigned C> using Value = Texel<float, C>;
template <unsigned C> using Fetched = std::conditional_t<C == 1, float, std::conditional_t<C == 2, float2, float4>>;

template <unsigned C> __device__ Value<C> valueOf(Fetched<C> fetched) {
    Value<C> value;
    memcpy(&value, &fetched, sizeof value);
    return value;
}

template <unsigned C> __device__ Value<C> blend(Value<C> a, const Value<C>& b, float share) {
    for (unsigned c = 0; c < C; ++c) a.parts[c] = fmaf(share, b.parts[c] - a.parts[c], a.parts[c]);
    return a;
}

template <unsigned C> __device__ Value<C> borderOf(const RouteSweep& s) {
    Value<C> value;
    for (unsigned c = 0; c < C; ++c) value.parts[c] = s.border[c];
    return value;
}

/// -1 stands for the border.
__device__ int addressed(int index, int size, cudaTextureAddressMode mode) {
    if (static_cast<unsigned>(index) < static_cast<unsigned>(size)) return index;
    if (mode == cudaAddressModeBorder) return -1;
    if (mode == cudaAddressModeClamp) return index < 0 ? 0 : size - 1;
    const int period = mode == cudaAddressModeWrap ? size : 2 * size;
    const int phase = (index % period + period) % period;
    return phase < size ? phase : period - 1 - phase;
}

/// The two texels along one axis, and the second one's share.
struct Pair {
    int first;
    int second;
    float share;
};

__device__ Pair pairAt(const RouteSweep& s, unsigned axis, float coordinate, bool blends) {
    constexpr float farthest = 1 << 30;
    const float position = fminf(fmaxf(coordinate * s.texelsPerUnit[axis] - (blends ? 0.5F : 0), -farthest), farthest);
    const float lower = floorf(position);
    const int index = static_cast<int>(lower);
    return {addressed(index, s.size[axis], s.modes[axis]), addressed(index + 1, s.size[axis], s.modes[axis]),
            position - lower};
}

template <class T> constexpr float largest = static_cast<float>(std::numeric_limits<T>::max());

template <class T> __device__ float asFloat(T stored) {
    if constexpr (std::is_integral_v<T>) return fmaxf(static_cast<float>(stored) * (1 / largest<T>), -1);
    else return static_cast<float>(stored);
}

template <class T, unsigned C> __device__ Value<C> load(const RouteSweep& s, int x, int y, int z) {
    if ((x | y | z) < 0) return borderOf<C>(s);
    const Texel<T, C> texel =
        static_cast<const Texel<T, C>*>(s.texels)[(static_cast<size_t>(z) * s.size[1] + y) * s.size[0] + x];
    Value<C> value;
    for (unsigned c = 0; c < C; ++c) value.parts[c] = asFloat(texel.parts[c]);
    return value;
}

template <Route R, class T, unsigned C> __device__ Value<C> inSlice(const RouteSweep& s, float x, float y, int z) {
    if constexpr (R == Route::Layers) {
        return z < 0 ? borderOf<C>(s) : valueOf<C>(tex2DLayered<Fetched<C>>(s.texture, x, y, z));
    } else {
        const Pair across = pairAt(s, 0, x, s.blends);
        const Pair down = pairAt(s, 1, y, s.blends);
        if (!s.blends) return load<T, C>(s, across.first, down.first, z);
        const auto row = [&](int at) {
            return blend(load<T, C>(s, across.first, at, z), load<T, C>(s, across.second, at, z), across.share);
        };
        return s.axes == 1 ? row(down.first) : blend(row(down.first), row(down.second), down.share);
    }
}

template <Route R, class T, unsigned C> __global__ void routeKernel(RouteSweep s) {
    const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= s.shape.x || row >= s.shape.y) return;
    float arguments[maxArguments];
    s.arguments.at(column, row, blockIdx.z, arguments);
    const float x = arguments[0];
    const float y = s.axes > 1 ? arguments[1] : 0.5F;
    float z = s.axes > 2 ? arguments[2] : 0.5F;
    // CUDA takes a layer that is out of range, on either side, as the last.
    if (s.takesLayer) z = (min(__float_as_uint(arguments[2]), s.size[2] - 1U) + 0.5F) / s.texelsPerUnit[2];

    Value<C> value;
    if constexpr (R == Route::Image) {
        value = valueOf<C>(tex2D<Fetched<C>>(s.texture, x, y));
    } else if constexpr (R == Route::Volume) {
        value = valueOf<C>(tex3D<Fetched<C>>(s.texture, x, y, z));
    } else {
        const Pair slices = pairAt(s, 2, z, s.blendsSlices);
        value = inSlice<R, T, C>(s, x, y, slices.first);
        if (s.blendsSlices) value = blend(value, inSlice<R, T, C>(s, x, y, slices.second), slices.share);
    }
    reinterpret_cast<Value<C>*>(s.out)[(blockIdx.z * s.shape.y + row) * s.shape.x + column] = value;
}

template <Route R, class T> void launchAs(const RouteSweep& s) {
    const dim3 block = s.shape.y > 1 ? dim3(16, 16) : dim3(256);
    const dim3 grid((s.shape.x + block.x - 1) / block.x, (s.shape.y + block.y - 1) / block.y, s.shape.z);
    if (s.channels == 1) routeKernel<R, T, 1><<<grid, block>>>(s);
    else if (s.channels == 2) routeKernel<R, T, 2><<<grid, block>>>(s);
    else routeKernel<R, T, 4><<<grid, block>>>(s);
}

void launchLoads(const RouteSweep& s) {
    switch (s.stored) {
    case Stored::Int8: return launchAs<Route::Loads, signed char>(s);
    case Stored::Uint8: return launchAs<Route::Loads, unsigned char>(s);
    case Stored::Int16: return launchAs<Route::Loads, short>(s);
    case Stored::Uint16: return launchAs<Route::Loads, unsigned short>(s);
    case Stored::Half: return launchAs<Route::Loads, __half>(s);
    case Stored::Float: return launchAs<Route::Loads, float>(s);
    }
}

} // namespace

cudaError_t launchRoute(const RouteSweep& sweep) {
    if (sweep.route == Route::Image) launchAs<Route::Image, float>(sweep);
    else if (sweep.route == Route::Layers) launchAs<Route::Layers, float>(sweep);
    else if (sweep.route == Route::Volume) launchAs<Route::Volume, float>(sweep);
    else launchLoads(sweep);
    return cudaGetLastError();
}

} // namespace texelscope::kernels
