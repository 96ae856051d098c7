#pragma once

#include "emulator/device/launches.hpp"
#include "emulator/device/stream_order.hpp"
#include "emulator/record/site_recorder.hpp"

#include <list>

namespace texelscope::emulator {

/// Remembers sound launches that read nothing which they wrote. While their memory stays as they left it, the same
/// launch would change nothing, and need not run.
class Repeats {
public:
    struct Outcome {
        Work work;
        SiteRecorder::Counts fetches;
        bool mayReadWhole = false;
    };

    explicit Repeats(Device& device) : device_(device) {}

    /// Null if it has to run.
    const Outcome* find(const QueuedLaunch& queued);
    /// For one that has just run.
    void add(const QueuedLaunch& queued, const ByteSet& changed, Outcome outcome);

    // These bytes have been changed or freed.
    void forget(const ByteSet& changed);
    void forget(const Range& changed);
    void forgetAll() { known_.clear(); }

private:
    struct SeenTexture {
        TextureSetup setup;
        Address first = 0;
        std::optional<std::size_t> traced;
        bool operator==(const SeenTexture&) const = default;
    };
    struct Known {
        KernelEntry kernel = nullptr;
        Launch shape;
        std::size_t sharedBytes = 0;
        std::vector<std::byte> arguments;
        std::vector<SeenTexture> textures;
        /// Of the bytes that the host can change unseen. It is taken only once the launch has come twice.
        std::optional<std::size_t> hash;
        Outcome outcome;
    };

    std::list<Known>::iterator sameAs(const QueuedLaunch& queued);
    /// Empty if one is no longer sound.
    std::optional<std::vector<SeenTexture>> texturesOf(const Work& work);
    [[nodiscard]] std::vector<Range> openToHost(const Work& work) const;

    Device& device_;
    std::list<Known> known_; ///< the latest first
};

} // namespace texelscope::emulator
