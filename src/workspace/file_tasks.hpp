#pragma once

#include "base/activity.hpp"
#include "base/files.hpp"
#include "base/latest_job.hpp"
#include "workspace/dialogue.hpp"

namespace texelscope {

/// Slow file work, off the window's thread, with progress and a way to cancel. A new task cancels the one before.
class FileTasks {
public:
    explicit FileTasks(Activity& activity) : job_(activity.wake()) {}
    FileTasks(const FileTasks&) = delete;
    FileTasks& operator=(const FileTasks&) = delete;
    ~FileTasks() { cancel(); }

    /// What `work` returns is done later, on the window's thread. What it throws is told under `failureTitle`.
    void start(std::string failureTitle, std::function<Action(Progress*)> work);
    /// What is left to do of a task that has finished; empty if there is nothing.
    Action take();
    void cancel();

    /// How far the task is, while there is one.
    [[nodiscard]] std::optional<float> progress() const;
    [[nodiscard]] bool pending() const { return job_.pending(); }

private:
    std::shared_ptr<Progress> current_;
    LatestJob<std::pair<std::shared_ptr<Progress>, Action>> job_;
};

} // namespace texelscope
