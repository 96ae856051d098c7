#pragma once

#include "resources.hpp"

#include <functional>
#include <span>

namespace texelscope::inject {

/// A texture whose contents are still to be taken.
struct WantedContents {
    std::size_t id = 0; ///< of the call that made it
    Backing backing;
    std::uintptr_t allocation = 0;
    std::uint64_t handle = 0;
    CUcontext context = nullptr;
};

void wantContents(const WantedContents& wanted);

/// Takes what is due before this launch, whose arguments hold the handles of `carried`. It waits a while for the
/// stream.
void takeContentsBefore(std::size_t launch, CUcontext context, CUstream stream, std::span<const std::size_t> carried);

/// For textures that are about to go: takes those that have none yet, and lets go of all.
void takeLastContents(const std::function<bool(const WantedContents&)>& isGoing);
/// The same where no CUDA call can be made any more.
void forgetContentsOf(CUcontext context);

} // namespace texelscope::inject
