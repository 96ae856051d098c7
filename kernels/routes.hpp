#pragma once

#include "sweep.hpp"

namespace texelscope::kernels {

enum class Route : unsigned char { Image, Layers, Volume, Loads };
enum class Stored : unsigned char { Int8, Uint8, Int16, Uint16, Half, Float };

/// The same interpolation by one of several routes. Every texture is a stack of images here, even of one row.
struct RouteSweep {
    Route route = Route::Image;
    cudaTextureObject_t texture = 0;
    const void* texels = nullptr;
    Stored stored = Stored::Float;
    unsigned channels = 1;
    int size[3]{};
    float texelsPerUnit[3]{}; ///< of the texture's coordinates
    cudaTextureAddressMode modes[3]{};
    float border[4]{};
    bool blends = false;
    bool blendsSlices = false;
    unsigned axes = 2; ///< how many of the arguments are coordinates
    bool takesLayer = false;
    ArgumentTables<maxArguments> arguments{};
    uint3 shape{};
    float* out = nullptr;
};

cudaError_t launchRoute(const RouteSweep& sweep);

} // namespace texelscope::kernels
