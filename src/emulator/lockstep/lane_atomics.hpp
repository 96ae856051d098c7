#pragma once

#include "emulator/device/atomic.hpp"
#include "emulator/device/warp_functions.hpp"

#include <array>
#include <texelscope/lockstep.h>
#include <vector>

namespace texelscope::emulator {

class Warps;
class Worker;

/// Makes the atomics of a warp in lockstep, in the order that its threads would one at a time. There, each lane makes
/// all of its own before the next lane starts, within a *stretch* from one meeting of the lanes to the next.
class LaneAtomics {
public:
    struct Operation {
        texelscope_rt::AtomicRule rule = nullptr;
        bool commutes = false;
        bool isUsed = false; ///< its result
    };

    LaneAtomics(Worker& worker, Warps& warps) : worker_(worker), warps_(warps) {}

    void beginRun();
    void add(const Address* addresses, std::uint32_t lanes, texelscope_rt::LaneAccess form, texelscope_rt::Bits* values,
             Operation operation);

    void endStretch() {
        inAnySplit_ = 0;
        if (isInStretch_) [[unlikely]]
            applyStretch();
    }
    /// Some of the lanes meet without the others.
    void splitStretch(std::uint32_t lanes) {
        inEachSplit_ = inAnySplit_ == 0 ? lanes : inEachSplit_ & lanes;
        inAnySplit_ |= lanes;
    }
    /// Whether some are left to the end of the stretch.
    [[nodiscard]] bool hasDeferred() const { return orderedSteps_ != 0; }

    /// Those on device memory are held, so that blocks need not wait for each other. This waits for its turn.
    void applyHeld();
    [[nodiscard]] bool hasUsedDeviceMemory() const { return hasUsedDeviceMemory_; }

private:
    /// The addresses of some atomics.
    struct Reach {
        Range range;
        texelscope_rt::AtomicRule rule = nullptr;
        bool isUsed = false;
    };

    void noteReach(const Reach& reach);
    void applyStretch();
    void awaitEarlierBlocks();
    void applyOrHold(const Atomic& atomic);

    Worker& worker_;
    Warps& warps_;
    std::vector<Atomic> held_;
    bool hasUsedDeviceMemory_ = false;

    // Of the running stretch.
    bool isInStretch_ = false;
    std::uint32_t inAnySplit_ = 0;
    std::uint32_t inEachSplit_ = 0;
    std::array<std::vector<Atomic>, warpLanes> ofLanes_; ///< those whose order matters
    std::size_t orderedSteps_ = 0;
    std::vector<Reach> reaches_;
};

} // namespace texelscope::emulator
