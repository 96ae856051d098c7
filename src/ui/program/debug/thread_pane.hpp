#pragma once

#include "ui/program/debug/loop_view.hpp"
#include "ui/program/debug/variables_view.hpp"
#include "ui/views/picture_viewer.hpp"

namespace texelscope {

/// The step bar, and under it the thread's variables, its loop or its block's shared memory.
class ThreadPane {
public:
    explicit ThreadPane(Activity& activity)
        : variables_(activity), loop_(activity), sharedViewer_("barrier", activity) {}

    void draw(const ProgramScene& scene, ThreadSession& session);

private:
    void drawShared(const ProgramScene& scene, const ThreadSession& session);

    std::size_t tab_ = 0;
    VariablesView variables_;
    LoopView loop_;
    PictureViewer sharedViewer_;
    std::size_t sharedArray_ = 0;
    std::tuple<std::shared_ptr<const ThreadRun>, std::size_t, std::uint64_t> sharedKey_; ///< with its place in the log
    ValuePicturePtr sharedPicture_;
};

} // namespace texelscope
