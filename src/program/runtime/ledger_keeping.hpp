#pragma once

#include "program/runtime/blocks.hpp"
#include "program/runtime/races.hpp"
#include "trace/ledger.hpp"

namespace texelscope::runtime {

// Keeps the ledger, and applies its mask. None of this does anything unless a ledger was asked for.

struct Grid;
struct Side;

bool keepsLedger();

/// For each allocation, array and device variable.
void listInLedger(const Range& range, const Place& place);

bool isMaskedBlock(Address address);
bool isMaskedSite(Address caller, std::size_t texture);
bool isMaskedKernel(std::string_view name);

/// One worker's writes to device memory during one launch.
class WriteLog {
public:
    /// A block's marks are shared by the workers.
    struct Stretch {
        Range block;
        std::size_t index = 0; ///< in the ledger
        std::uint8_t* marks = nullptr;
        Address first = 0;
        Address end = 0;
    };

    void add(const Access& access, bool afterFault);

    std::vector<Stretch> stretches;
    std::uint64_t sharedEffects = 0;
};

/// Before the workers' hits are gathered.
void enterLaunch(const Grid& grid);
/// After a copy, or a fill with no `from`.
void enterTransfer(const Side& to, const Side* from, const Extent& box);

/// The trace must have its sites.
Ledger finishedLedger(const Trace& trace);

} // namespace texelscope::runtime
