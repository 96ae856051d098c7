#pragma once

#include "ui/program/debug/thread_session.hpp"

namespace texelscope {

/// What the step read, fetched and wrote, and the variables as it leaves them.
class VariablesView {
public:
    explicit VariablesView(Activity& activity) : warps_(activity) {}

    /// Continues the line with the calls that the thread is in.
    void draw(const ProgramScene& scene, ThreadSession& session);

private:
    struct WarpKey {
        std::shared_ptr<Debugger> debugger;
        std::shared_ptr<const ThreadRun> run;
        VariablePick pick;
        bool operator==(const WarpKey&) const = default;
    };

    void drawValue(const ProgramScene& scene, const ThreadSession& session, const SourceVariable& variable,
                   const Value& value, const std::string& path);
    void drawWarp(const ProgramScene& scene, const ThreadSession& session, const VariablePick& pick);

    Inquiry<WarpKey, ThreadValues> warps_;
    std::string warpPath_; ///< of the number that is shown across the warp
};

} // namespace texelscope
