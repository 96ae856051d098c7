#pragma once

#include "base/file_descriptor.hpp"
#include "emulator/replay/listener.hpp"
#include "trace/questions.hpp"
#include "trace/step_log.hpp"

namespace texelscope::emulator {

/// Writes one thread's run into a step log. Its block must run a thread at a time.
class StepWriter final : public Listener {
public:
    /// `onTooLong` must not return.
    StepWriter(Device& device, ThreadNumber thread, const std::filesystem::path& file, std::function<void()> onTooLong);

    void beginBlock(Worker& worker) override;
    void endBlock(Worker& worker) override;
    void onProbe(Worker& worker, const ProbeHit& hit) override;
    [[nodiscard]] bool wantsFetches(const BoundSite& /*site*/,
                                    const texelscope_rt::FetchForm& /*form*/) const override {
        return true;
    }
    void onFetch(Worker& worker, const HeardFetch& fetch) override;
    void onBarrier(Worker& worker) override;
    void onFinding(Worker& worker) override;
    void takeBack() override;

    question::Steps::Answer finish(bool isStopped);

    /// Any thread may call this. The next probe then ends the log, as one that is too long does.
    void cutShort() { isCutShort_ = true; }

private:
    struct SharedWrite {
        unsigned thread = mostThreads; ///< that one for none
        std::uint32_t earlier = 0;
    };

    [[nodiscard]] bool isFollowed(const Worker& worker, unsigned thread) const;
    void add(step_log::Kind kind, std::size_t probe = 0, std::size_t number = 0);
    void addBytes(const Range& range);
    void flush();
    /// Of any thread of the block.
    void noteWrite(Worker& worker, const ProbeHit& hit);
    void addWriter(Worker& worker, Address read);

    Device& device_;
    ThreadNumber thread_;
    FileDescriptor file_;
    std::function<void()> onTooLong_;
    bool hasReadNothing_ = false;
    std::atomic<bool> isCutShort_ = false;
    std::vector<std::uint64_t> words_;
    std::uint64_t writtenBytes_ = 0;
    int depth_ = 0; ///< of calls
    std::map<std::size_t, Bytes> sharedAtLastBarrier_;
    std::array<std::uint32_t, mostThreads> writeCounts_{};
    std::vector<std::vector<SharedWrite>> lastSharedWrites_; ///< for each byte of each array
    question::Steps::Answer answer_;
};

} // namespace texelscope::emulator
