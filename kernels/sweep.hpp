#pragma once

#include "scenario/tables/function.hpp"
#include "surface.hpp"

#include <cuda_runtime_api.h>

// After the runtime's header, which defines __device__ for a host compiler.
#include "arguments.cuh"

namespace texelscope::kernels {

enum class Lane : unsigned char { Float, Signed, Unsigned };

/// The fetches of one run.
struct Sweep {
    cudaTextureObject_t texture = 0;
    Function function = Function::Tex1Dfetch;
    SurfaceCall surface;
    Lane lane = Lane::Float;
    unsigned lostBits = 0; ///< of each 32, by a char or a short
    unsigned components = 1;
    int gatherComponent = 0;
    bool square = false;
    bool guardLetsOneThrough = false;
    ArgumentTables<maxArguments> arguments{};
    uint3 shape{};
    uint3 covered{}; ///< the part of the shape that the launch has threads for
};

/// Where samples go: device memory, or the surface of a registered OpenGL texture whose rows are 2^rowShift long.
struct Target {
    unsigned* memory = nullptr;
    cudaSurfaceObject_t surface = 0;
    unsigned rowShift = 0;
    unsigned* strayWrites = nullptr;
};

/// Starts zeroed. Minima and maxima are kept as keys that order like the values, so that atomics can merge them.
struct ComponentTally {
    unsigned invertedMinKey;
    unsigned maxKey;
    unsigned zeros;
    unsigned nonFinite;
};

cudaError_t launchSweep(const Sweep& sweep, const Target& target, dim3 grid, dim3 block);

/// Reduces every `rowStep`th row of samples, and writes them to the target's surface if it has one. `tallies` has four
/// entries.
cudaError_t launchTally(const Sweep& sweep, unsigned rowStep, const Target& target, ComponentTally* tallies);

/// The word that a tally's key stands for.
constexpr unsigned wordOfKey(Lane lane, unsigned key) {
    if (lane == Lane::Unsigned) return key;
    return lane == Lane::Float && key < 0x80000000U ? ~key : key ^ 0x80000000U;
}

} // namespace texelscope::kernels
