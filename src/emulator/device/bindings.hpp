#pragma once

#include "emulator/device/stream_order.hpp"
#include "emulator/device/textures.hpp"
#include "model/quick/quick_sampler.hpp"
#include "scenario/surface/surface_unit.hpp"

#include <mutex>

namespace texelscope::emulator {

static_assert(static_cast<int>(texelscope_rt::Function::SurfCubemapLayered) ==
                  static_cast<int>(Function::SurfCubemapLayeredread),
              "abi.h must list the functions as the table does");

inline Function functionOf(const texelscope_rt::FetchForm& form) { return static_cast<Function>(form.function); }
inline BoundaryMode boundaryModeOf(const texelscope_rt::FetchForm& form) {
    return std::min(static_cast<BoundaryMode>(form.boundaryMode), BoundaryMode::Trap);
}

struct RunningLaunch;

/// What one launch reads through one handle with one function. Its workers share it.
struct Binding {
    const TextureObject* texture = nullptr; ///< null where the handle leads to no memory
    StorageFormat storage;
    std::optional<Sampler> sampler;
    std::optional<QuickSampler> quick;
    std::optional<QuickLayout> layout; ///< for fetching in vectors
    std::span<const Argument> arguments;
    std::optional<SurfaceShape> surface;
    bool isSound = false;    ///< live, and wholly filled, so that a fetch needs no check
    bool isFollowed = false; ///< it matters which of its texels are fetched

    [[nodiscard]] bool needsNoCheck() const { return isSound && !isFollowed && quick; }
    /// Where a texel lies in the device's memory.
    [[nodiscard]] Range bytesOf(const Tap& tap) const;
    [[nodiscard]] SurfacePlace surfacePlaceOf(const ArgumentWords& words) const;
    [[nodiscard]] SurfaceLanding landingAt(const SurfacePlace& place, const texelscope_rt::FetchForm& form) const {
        return landingOf(*surface, place, form.type.bytes, boundaryModeOf(form));
    }
};

/// Those of the running launch.
class Bindings {
public:
    explicit Bindings(Device& device) : device_(device) {}

    /// Any worker may call this.
    const Binding& bind(const RunningLaunch& launch, std::uint64_t handle, const texelscope_rt::FetchForm& form);
    /// The textures whose fetches are not followed one by one.
    [[nodiscard]] std::vector<UsedBytes> unfollowed() const;
    [[nodiscard]] std::vector<std::uint64_t> handles() const;
    void endLaunch();

private:
    Buffer texelsOf(TextureObject& texture, const Scenario& scenario, const std::vector<Range>& rows);

    Device& device_;
    std::map<std::uint64_t, UsedBytes> unfollowed_;
    std::mutex lock_;
    std::map<std::tuple<std::uint64_t, Function, int>, Binding> bindings_;
    std::map<const TextureObject*, Buffer> packed_;
};

} // namespace texelscope::emulator
