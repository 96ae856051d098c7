#pragma once

#include "trace/trace.hpp"

namespace texelscope {

// A ledger tells two runs apart without holding their memory. It has a hash of what each launch, copy and fill did to
// each block.

/// A line's fetches or surface accesses through one texture, by the addresses of one build.
struct LedgerSite {
    Place place;
    std::size_t texture = 0;
    bool operator==(const LedgerSite&) const = default;
};

/// Values that a run replaces with constants, so that all the others can be compared with another run's.
struct Mask {
    std::vector<LedgerSite> sites;     ///< each fetch gives 1, and each surface write is dropped
    std::vector<std::uint64_t> blocks; ///< by address. Copies leave them out, and they are cleared after each launch
    std::vector<std::string> kernels;  ///< what these print is dropped
    bool operator==(const Mask&) const = default;
};

/// The program's clocks and random devices give the same values in each run that has one of these.
struct LedgerRequest {
    Mask mask;
    std::optional<std::size_t> keptStep; ///< the one whose bytes are wanted too
    bool operator==(const LedgerRequest&) const = default;
};

struct LedgerPlace {
    Place place;
    std::string kernel; ///< empty unless one is launched there
};

// The next three are passed on as their bytes.

/// An allocation, an array or a device variable.
struct LedgerBlock {
    std::uint64_t address = 0;
    std::size_t bytes = 0;
    std::size_t place = 0;
    std::optional<ScalarType> element;
};

/// A launch, a copy or a fill.
struct LedgerStep {
    std::size_t place = 0;
    bool hadFault = false;           ///< of a launch's thread
    std::uint64_t sharedEffects = 0; ///< atomic operations and prints, of threads that had no fault
};

/// What one step wrote into one block, or copied out of it.
struct LedgerEntry {
    std::size_t step = 0;
    std::size_t block = 0;
    std::size_t bytes = 0; ///< each counted once, and without padding
    std::size_t hash = 0;
};

/// How a launch wrote a byte.
namespace write_marks {
constexpr std::uint8_t count = 0x7F; ///< it stops there
constexpr std::uint8_t afterFault = 0x80;
} // namespace write_marks

/// An entry of the kept step: the stretch of its block from the first byte that it wrote to the last.
struct KeptWrites {
    std::size_t block = 0;
    std::size_t offset = 0;
    Buffer bytes;
    Buffer marks;
};

struct Ledger {
    std::vector<LedgerPlace> places;
    std::vector<LedgerSite> sites;
    Shared<LedgerBlock> blocks;
    Shared<LedgerStep> steps;
    Shared<LedgerEntry> entries;
    std::vector<KeptWrites> kept;
};

} // namespace texelscope
