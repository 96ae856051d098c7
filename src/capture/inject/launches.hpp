#pragma once

#include "resources.hpp"

#include <array>

namespace texelscope::inject {

struct KernelLaunch {
    CUfunction function = nullptr;
    const char* name = nullptr;
    void** arguments = nullptr; ///< null where they are packed into one buffer
    CUstream stream = nullptr;
    std::array<unsigned, 3> grid{};
    std::array<unsigned, 3> block{};
    unsigned sharedBytes = 0;
};

/// One thread calls these in turn, before and after the driver has the launch.
void beginLaunch(const KernelLaunch& launch);
void endLaunch(const KernelLaunch& launch, int status);

/// For one that the runtime refused by itself. Its `function` only tells kernels apart.
void noteRefusedLaunch(const KernelLaunch& launch, int status);

void beginGraphLaunch(CUstream stream);

} // namespace texelscope::inject
