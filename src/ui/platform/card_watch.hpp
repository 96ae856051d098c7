#pragma once

#include <chrono>
#include <utility>

namespace texelscope {

/// Notices an H100 on which a kernel has faulted. OpenGL reports nothing, but the drawing that follows each CUDA run
/// faults and is slowly recovered, and after some dozens of those the driver aborts the program.
class CardWatch {
public:
    void noteGpuRun() { newRun_ = true; }

    /// Returns true each time that several more runs in a row have been followed by slow drawing.
    bool showsDamage(std::chrono::steady_clock::duration drawing) {
        // A sound frame takes about 1 ms, and a recovered one 25 ms or more.
        constexpr auto slow = std::chrono::milliseconds(15);
        constexpr int convincing = 4;
        if (std::exchange(newRun_, false) && std::exchange(awaitsSlowFrame_, true)) streak_ = 0;
        return drawing >= slow && std::exchange(awaitsSlowFrame_, false) && ++streak_ % convincing == 0;
    }

private:
    bool newRun_ = false;
    bool awaitsSlowFrame_ = false;
    int streak_ = 0;
};

} // namespace texelscope
