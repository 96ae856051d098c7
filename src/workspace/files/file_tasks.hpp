#pragma once

#include "base/activity.hpp"
#include "base/files.hpp"
#include "base/latest_job.hpp"
#include "workspace/dialogue.hpp"

#include <future>

namespace texelscope {

/// Slow file work, off the window's thread, with progress and a way to cancel. A new task cancels the one before, but
/// saves run in turn and always finish, even at the end of the program.
class FileTasks {
public:
    explicit FileTasks(Activity& activity) : wake_(activity.wake()), job_(wake_) {}
    FileTasks(const FileTasks&) = delete;
    FileTasks& operator=(const FileTasks&) = delete;
    ~FileTasks() { cancel(); }

    /// What `work` returns is done later, on the window's thread. What it throws is told under `failureTitle`.
    void start(std::string failureTitle, std::function<Action(Progress*)> work);
    void save(std::string failureTitle, std::function<Action()> work);
    /// What is left to do of a task that has finished; empty if there is nothing.
    Action take();
    void cancel();

    /// How far the task is, while there is one.
    [[nodiscard]] std::optional<float> progress() const;
    [[nodiscard]] bool pending() const { return job_.pending() || saving(); }
    [[nodiscard]] bool saving() const { return !saves_.empty(); }

private:
    struct Save {
        std::shared_future<Action> finish;
        std::jthread worker;
    };

    std::function<void()> wake_;
    std::deque<Save> saves_;
    std::shared_ptr<Progress> current_;
    LatestJob<std::pair<std::shared_ptr<Progress>, Action>> job_;
};

} // namespace texelscope
