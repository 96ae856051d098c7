#pragma once

#include "emulator/device/access.hpp"
#include "emulator/device/byte_set.hpp"
#include "trace/ledger.hpp"

#include <map>
#include <mutex>

namespace texelscope::emulator {

struct QueuedTransfer;

/// One worker's writes to device memory during one launch.
struct WriteLog {
    /// A block's marks are shared by the workers.
    struct Stretch {
        Range block;
        std::size_t index = 0; ///< in the ledger
        std::uint8_t* marks = nullptr;
        Address first = 0;
        Address end = 0;
    };

    std::vector<Stretch> stretches;
    std::uint64_t sharedEffects = 0;
};

/// Keeps the ledger, and applies its mask. None of this does anything unless a ledger was asked for.
class LedgerRecorder {
public:
    explicit LedgerRecorder(std::optional<LedgerRequest> request) : request_(std::move(request)) {}

    [[nodiscard]] bool isKept() const { return request_.has_value(); }
    /// Whether the next launch must tell how often it writes each byte.
    [[nodiscard]] bool countsWrites() const { return isKept() && request_->keptStep == steps_.size(); }
    /// Whether memory may be cleared after a launch.
    [[nodiscard]] bool masksAnyBlock() const { return isKept() && !request_->mask.blocks.empty(); }

    /// For each allocation, array and device variable.
    void addBlock(const Range& range, const Place& place);

    [[nodiscard]] bool masksBlock(Address address) const;
    [[nodiscard]] bool masksSite(const Place& place, std::size_t texture) const;
    [[nodiscard]] bool masksKernel(std::string_view name) const;

    /// Any worker may call this, with its own log.
    void addWrite(WriteLog& log, const Access& access, bool afterFault);
    /// For a sound launch whose writes were not added one by one.
    void addWrites(WriteLog& log, const ByteSet& changed);
    static void takeBack(const WriteLog& log);
    void addLaunch(const Place& place, const std::string& kernel, std::span<const WriteLog> logs, bool hadFault);
    void addTransfer(const Place& place, const QueuedTransfer& done);

    /// The trace must have its sites.
    Ledger finish(const Trace& trace);

private:
    std::size_t indexOfPlace(const Place& place, const std::string& kernel = "");
    [[nodiscard]] std::optional<std::size_t> indexOfBlockAt(Address address) const;
    std::optional<WriteLog::Stretch> beginStretch(Address address);
    void addEntry(const WriteLog::Stretch& stretch);

    std::optional<LedgerRequest> request_;
    std::mutex lock_;
    std::vector<LedgerPlace> places_;
    std::map<std::pair<CallStack, std::string>, std::size_t> placeIndexes_;
    std::vector<LedgerBlock> blocks_;
    std::map<Address, std::size_t> blockIndexes_;
    std::map<std::size_t, Reservation> marks_; ///< by block, and all 0 between launches
    std::vector<LedgerStep> steps_;
    std::vector<LedgerEntry> entries_;
    std::vector<KeptWrites> kept_;
};

} // namespace texelscope::emulator
