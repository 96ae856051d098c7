#pragma once

#include <chrono>
#include <cstdint>

namespace texelscope {

/// Notices an H100 on which a kernel has faulted. OpenGL reports nothing, but the drawing that follows each CUDA run
/// faults and is slowly recovered, and after some dozens of those the driver aborts the program.
class CardDamageDetector {
public:
    /// Several runs between two frames count as one.
    void noteGpuRun() { ranSinceLastFrame_ = true; }

    /// Call this for each frame. Returns true each time that several more runs in a row have been followed by slow
    /// drawing.
    bool showsDamage(std::chrono::steady_clock::duration drawing) {
        if (ranSinceLastFrame_) beginNewRun();
        if (state_ == State::Idle || drawing < slowFrame) return false;
        state_ = State::Idle;
        ++slowRunsInARow_;
        return slowRunsInARow_ % convincingRuns == 0;
    }

private:
    enum class State : std::uint8_t {
        Idle,             ///< there has been no run, or the last one's slow frame is already counted
        AwaitingSlowFrame ///< every frame since the last run was quick
    };

    /// A sound frame takes about 1 ms, and a recovered one 25 ms or more.
    static constexpr std::chrono::milliseconds slowFrame{15};
    /// Enough to rule out chance, and far fewer than make the driver abort.
    static constexpr int convincingRuns = 4;

    void beginNewRun() {
        const bool lastRunDidNoHarm = state_ == State::AwaitingSlowFrame;
        if (lastRunDidNoHarm) slowRunsInARow_ = 0;
        state_ = State::AwaitingSlowFrame;
        ranSinceLastFrame_ = false;
    }

    State state_ = State::Idle;
    bool ranSinceLastFrame_ = false;
    int slowRunsInARow_ = 0;
};

} // namespace texelscope
