#pragma once

#include "emulator/device/transfers.hpp"
#include "emulator/os/pages.hpp"
#include "emulator/replay/listener.hpp"
#include "trace/questions.hpp"

namespace texelscope::emulator {

/// Which block of one launch wrote each word of each buffer. A process shares it with those that it forks, so only the
/// first question about a launch's writers has to run all of it.
class WriterMap {
public:
    /// `buffers` must be in order.
    explicit WriterMap(std::vector<Range> buffers);

    /// Any worker may call this.
    void add(const Range& written, std::uint64_t block) const;
    void markComplete() const { entries_[0] = 1; }
    [[nodiscard]] bool isComplete() const { return entries_[0] != 0; }

    struct Writers {
        std::optional<std::uint64_t> block;
        bool areSeveral = false;
    };
    [[nodiscard]] Writers of(const Range& bytes) const;

private:
    using Entry = std::atomic<std::uint32_t>;
    /// Empty outside the buffers.
    [[nodiscard]] std::span<Entry> entriesOf(const Range& bytes) const;

    std::vector<Range> buffers_;
    std::vector<std::size_t> firstEntries_; ///< with one more, for the end
    Reservation memory_;
    Entry* entries_;
};

/// Gathers the writes to a few bytes.
class WriteHistory final : public Listener {
public:
    /// It fills `map`, unless that is null.
    WriteHistory(Device& device, const BufferPart& part, const WriterMap* map = nullptr)
        : device_(device), part_(part), map_(map) {}

    void beginLaunch();
    /// `changed` is given for a launch that was not run, since it repeats the last one that changed them.
    void endLaunch(const RunningLaunch& launch, const ByteSet* changed = nullptr);
    void beginTransfer() { noteHostsWrite(); }
    void endTransfer(const QueuedTransfer& queued);
    [[nodiscard]] History finish();

    void onProbe(Worker& worker, const ProbeHit& hit) override;
    void onWarpProbe(Worker& worker, const WarpHit& hit) override;
    [[nodiscard]] bool wantsFetches(const BoundSite& /*site*/, const texelscope_rt::FetchForm& form) const override {
        return form.writes;
    }
    void onFetch(Worker& worker, const HeardFetch& fetch) override;
    void takeBack() override { ofWorkers_.clear(); }

private:
    struct ThreadsWrite {
        ThreadNumber by;
        Address caller = 0;
        bool isAtomic = false;
        Range range; ///< within the part
        std::vector<std::uint8_t> bytes;
    };
    struct WorkersWrites {
        std::deque<ThreadsWrite> last;
        std::uint64_t count = 0;
    };

    /// Empty while its buffer does not exist.
    [[nodiscard]] Range followed() const;
    void addOfThread(Worker& worker, ThreadsWrite write, const Range& written, const void* bytes);
    void add(PastWrite write);
    void noteHostsWrite();
    [[nodiscard]] std::vector<std::uint8_t> valueNow() const;

    Device& device_;
    BufferPart part_;
    const WriterMap* map_;
    Range range_;                     ///< during a launch
    std::vector<std::uint8_t> value_; ///< after the last write that is known
    ForEachWorker<WorkersWrites> ofWorkers_;
    std::deque<PastWrite> writes_;
    std::uint64_t count_ = 0;
    std::uint64_t countOfLastLaunch_ = 0;
};

} // namespace texelscope::emulator
