#pragma once

#include "emulator/device/transfers.hpp"

#include <set>

namespace texelscope::emulator {

/// Observes what CUDA allows in a copy or a fill, but is seldom meant.
class LayoutChecks {
public:
    explicit LayoutChecks(Device& device) : device_(device) {}

    // These two are for any transfer, since they may show why CUDA refuses it.
    void checkStatedSizes(const QueuedTransfer& queued);
    /// Returns whether it copies such pointers.
    bool checkRowPointers(const QueuedTransfer& queued);

    /// A wrong pitch, and a width in elements.
    void checkAccepted(const QueuedTransfer& queued);

private:
    void checkEmpty(const Transfer& transfer);
    void checkUnits(const QueuedTransfer& queued, TransferEnd end);

    Device& device_;
    /// A short copy may be the first of several pieces. This has its observation, by where the next would start.
    std::map<Address, std::set<std::size_t>> shortCopies_;
    /// Each call of rows or slices, with its observation if it has so far moved nothing.
    std::map<CallStack, std::optional<std::size_t>> emptyCopies_;
};

/// Whether that side is a pitched block whose rows were allocated by their number of elements.
bool hasShortRows(const QueuedTransfer& queued, TransferEnd end);

} // namespace texelscope::emulator
