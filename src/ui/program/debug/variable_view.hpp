#pragma once

#include "ui/program/debug/thread_session.hpp"
#include "ui/views/picture_viewer.hpp"

namespace texelscope {

/// The picked variable, in every thread of the launch.
class VariableView {
public:
    explicit VariableView(Activity& activity) : pictures_(activity), viewer_("threads", activity) {}

    /// The session must be open, and a variable picked.
    void draw(const ProgramScene& scene, const ThreadSession& session);
    void release() { pictures_.forget(); }

private:
    struct Key {
        std::shared_ptr<Debugger> debugger;
        std::shared_ptr<const ReplayedLaunch> launch; ///< the pick points into it
        VariablePick pick;
        bool operator==(const Key&) const = default;
    };

    Inquiry<Key, std::pair<ValuePicturePtr, std::uint64_t>> pictures_; ///< each with the most visits of a thread
    PictureViewer viewer_;
    std::pair<std::string, SourceLine> shownName_;
    ValuePicturePtr shown_;
    std::shared_ptr<const ThreadRun> followed_;
    std::uint64_t visits_ = 0;
};

} // namespace texelscope
