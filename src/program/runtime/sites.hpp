#pragma once

#include "model/quick/quick_sampler.hpp"
#include "program/runtime/fetch_log.hpp"
#include "program/runtime/textures.hpp"
#include "program/runtime/watch.hpp"
#include "scenario/surface/surface_unit.hpp"

#include <texelscope/abi.h>

namespace texelscope::runtime {

class Worker;

/// What one launch reads through one handle with one function. Its workers share it.
struct Binding {
    const TextureObject* texture = nullptr; ///< null where the handle leads to no memory
    StorageFormat storage;
    std::optional<Sampler> sampler;
    std::optional<QuickSampler> quick;
    std::optional<SurfaceShape> surface;
    bool isSound = false; ///< live, and wholly filled, so that a fetch needs no check

    /// Where a texel lies in the device's memory.
    [[nodiscard]] Range bytesOf(const Tap& tap) const;
};

/// One place in the code with one handle, as one worker sees it during one launch.
struct BoundSite {
    Address caller = 0;
    std::uint64_t handle = 0;
    const Binding* binding = nullptr;
    const QuickSampler* unchecked = nullptr; ///< set where a fetch needs no check
    FetchLog* log = nullptr;                 ///< null where there is no texture to tell of
    PassLog* pass = nullptr;                 ///< set in a watched launch
    bool isMasked = false;
};

BoundSite bindSite(Worker& worker, Address caller, std::uint64_t handle, texelscope_rt::FetchForm form);

/// Keeps the contents that new sites read, and drops the bindings.
void endLaunchForSites();
void addSitesTo(Trace& trace);

} // namespace texelscope::runtime
