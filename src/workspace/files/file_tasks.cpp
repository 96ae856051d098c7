#include "workspace/files/file_tasks.hpp"

#include "workspace/workspace.hpp"

namespace texelscope {

void FileTasks::start(std::string failureTitle, std::function<Action(Progress*)> work) {
    cancel();
    current_ = std::make_shared<Progress>();
    job_.submit([progress = current_, title = std::move(failureTitle), work = std::move(work)] {
        Action finish;
        try {
            finish = work(progress.get());
        } catch (const std::exception& error) {
            finish = [title, message = std::string(error.what())](Workspace& w) { w.dialogue.tell(title, message); };
        }
        return std::pair(progress, finish);
    });
}

void FileTasks::save(std::string failureTitle, std::function<Action()> work) {
    std::packaged_task<Action()> task([earlier = saving() ? saves_.back().finish : std::shared_future<Action>(),
                                       title = std::move(failureTitle), work = std::move(work)]() -> Action {
        if (earlier.valid()) earlier.wait();
        try {
            return work();
        } catch (const std::exception& error) {
            return [title, message = std::string(error.what())](Workspace& w) {
                w.dialogue.tell(title, message);
                w.quit = false;
            };
        }
    });
    std::shared_future<Action> finish = task.get_future();
    saves_.push_back({std::move(finish), std::jthread([task = std::move(task), wake = wake_]() mutable {
                          task();
                          wake();
                      })});
}

Action FileTasks::take() {
    if (saving() && saves_.front().finish.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        Action finish = saves_.front().finish.get();
        saves_.pop_front();
        return finish;
    }
    const auto finished = job_.take();
    if (!finished) return nullptr;
    const auto& [progress, finish] = *finished;
    if (progress == current_) current_.reset();
    return progress->cancelled ? nullptr : finish;
}

void FileTasks::cancel() {
    if (current_) current_->cancelled = true;
}

std::optional<float> FileTasks::progress() const {
    return current_ ? std::optional<float>(current_->fraction) : std::nullopt;
}

} // namespace texelscope
