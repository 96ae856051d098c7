#pragma once

#include "scenario/fetches/coordinates.hpp"

namespace texelscope {

/// A `sample` function that does what the built-in kernel does, as a place to start.
std::string starterKernel(const Fetch& fetch);

/// The user's function and the kernel that calls it. It does not depend on the texture descriptor.
std::string ownKernelProgram(const Scenario& scenario);

/// The same with a `main`, for the model. It reads the numbers of an `OwnKernelJob`, each argument's values and the
/// texels from its standard input, and writes the samples into the file that its argument names.
std::string ownKernelHostProgram(const Scenario& scenario);

/// Blocks by their numbers in a grid.
struct BlockRange {
    std::size_t first = 0;
    std::size_t end = 0;
};

struct OwnKernelJob {
    Extent shape{};
    Extent grid{};
    Extent block{};
    Counts counts{};
    std::size_t texelBytes = 0;
    BlockRange blocks; ///< the others do nothing
    std::size_t savedSamples = 0;
    ArgumentLayout layout;
};

/// "cudaTextureObject_t tex", or the same for a surface.
std::string_view handleParameter(const Fetch& fetch);

/// The call of the scenario's fetch function on that handle, with arguments named as in CUDA's reference.
std::string fetchExpression(const Fetch& fetch);

} // namespace texelscope
