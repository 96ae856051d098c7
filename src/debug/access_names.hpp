#pragma once

// Addresses in the source's own words.

#include "debug/thread_run.hpp"

namespace texelscope {

/// Such as "&image[12]", or "null".
std::string pointerText(const ThreadRun& run, std::uint64_t address, std::size_t elementBytes);

/// A read or a write of memory. The members of one struct are one access.
struct NamedAccess {
    step_log::Kind kind{};
    std::string place;          ///< such as "image[12].x"
    std::vector<Value> numbers; ///< they point into the accesses
    std::optional<BufferPart> part;
    std::uint64_t address = 0;
    std::size_t bytes = 0;
    std::optional<BlockWrite> writer;
};

/// Each is named and typed by an array, or by one of the pointers that the thread has in `state`.
std::vector<NamedAccess> namedAccesses(const ThreadRun& run, std::span<const StepAccess> accesses,
                                       const ThreadState& state);
inline std::vector<NamedAccess> accessesIn(const ThreadRun& run, const ThreadState& state) {
    return namedAccesses(run, state.step.accesses, state);
}

} // namespace texelscope
