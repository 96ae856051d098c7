#pragma once

#include "emulator/os/addresses.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace texelscope::emulator {

/// One `__shared__` variable, after one barrier in the code.
struct SharedPhase {
    std::size_t variable = 0;
    Address barrier = 0; ///< 0 before the first

    bool operator==(const SharedPhase&) const = default;
};

/// Why a worker gave up, where the next run in lockstep can do better.
struct LockstepLesson {
    std::optional<SharedPhase> phase; ///< that has to be recorded
    bool needsOneCore = false;
    std::vector<std::uint64_t> blocks; ///< that have to run a thread at a time
    bool isHopeless = false;
};

/// What a kernel's earlier runs have shown about running it in lockstep.
struct LockstepRecord {
    std::vector<SharedPhase> recordedPhases;
    std::vector<Range> readAndWritten; ///< buffers that cannot be read whole
    /// Its threads store the same value in one place, as in a flag. Only a single worker can tell that they all do.
    bool needsOneCore = false;
    std::uint32_t failuresInRow = 0;
    std::uint32_t launchesToSkip = 0;

    [[nodiscard]] bool records(const SharedPhase& phase) const {
        // Each costs another run.
        constexpr std::size_t mostKnown = 8;
        return recordedPhases.size() > mostKnown || std::ranges::count(recordedPhases, phase) != 0;
    }

    [[nodiscard]] bool mayWrite(const Range& buffer) const {
        // A kernel that keeps coming to other buffers would otherwise run again for each.
        constexpr std::size_t mostKnown = 32;
        return readAndWritten.size() > mostKnown ||
               std::ranges::any_of(readAndWritten, [&](const Range& known) { return known.overlaps(buffer); });
    }
};

} // namespace texelscope::emulator
