#pragma once

#include "base/inquiry.hpp"
#include "debug/step_text.hpp"
#include "ui/program/program_scene.hpp"

namespace texelscope {

/// The thread that is being debugged, and the step that it is at.
class ThreadSession {
public:
    explicit ThreadSession(Activity& activity) : threads_(activity) {}

    /// Asks for the picked thread, and takes it once it has come.
    void update(const ProgramScene& scene);
    /// Returns whether there is a thread to show. Otherwise it says what is in the way.
    [[nodiscard]] bool drawUnlessOpen(const ProgramScene& scene) const;

    [[nodiscard]] bool isOpen() const { return run_ != nullptr; }
    // These are for while it is open.
    [[nodiscard]] const std::shared_ptr<const ThreadRun>& run() const { return run_; }
    [[nodiscard]] const ThreadState& state() const { return state_; }
    [[nodiscard]] const std::map<SourceLine, LineValues>& lineValues() const { return lineValues_; }
    [[nodiscard]] std::uint32_t launch() const { return run_->launch().facts.launch.number; }
    /// The call whose variables are shown.
    [[nodiscard]] std::size_t frame() const { return frame_; }
    void pickFrame(const ProgramScene& scene, std::size_t frame);

    /// It takes effect in the next frame, so that what points into the state stays good. With no step it says
    /// `otherwise`.
    static void go(const ProgramScene& scene, std::optional<std::uint64_t> step, const char* otherwise = "");

private:
    struct Opened {
        std::shared_ptr<const ThreadRun> run;
        std::uint64_t step = 0;
    };
    using Key = std::pair<std::shared_ptr<Debugger>, ThreadChoice>;

    Inquiry<Key, Opened> threads_;
    const Inquiry<Key, Opened>::Answer* answer_ = nullptr;
    std::optional<Key> opened_;
    std::shared_ptr<const ThreadRun> run_;
    ThreadState state_;
    std::map<SourceLine, LineValues> lineValues_;
    std::size_t frame_ = 0;
};

} // namespace texelscope
