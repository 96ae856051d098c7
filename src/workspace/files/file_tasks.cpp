#include "workspace/files/file_tasks.hpp"

#include "workspace/workspace.hpp"

namespace texelscope {

void FileTasks::start(std::string failureTitle, std::function<Action(Progress*)> work) {
    cancel();
    current_ = std::make_shared<Progress>();
    job_.submit([progress = current_, title = std::move(failureTitle), work = std::move(work)] {
        Action rest;
        try {
            rest = work(progress.get());
        } catch (const std::exception& error) {
            rest = [title, message = std::string(error.what())](Workspace& w) { w.dialogue.tell(title, message); };
        }
        return std::pair(progress, rest);
    });
}

void FileTasks::save(std::string failureTitle, std::function<Action()> work) {
    std::packaged_task<Action()> task([earlier = saving() ? saves_.back().rest : std::shared_future<Action>(),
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
    std::shared_future<Action> rest = task.get_future();
    saves_.push_back({std::move(rest), std::jthread([task = std::move(task), wake = wake_]() mutable {
                          task();
                          wake();
                      })});
}

Action FileTasks::take() {
    if (saving() && saves_.front().rest.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        Action rest = saves_.front().rest.get();
        saves_.pop_front();
        return rest;
    }
    const auto finished = job_.take();
    if (!finished) return nullptr;
    const auto& [progress, rest] = *finished;
    if (progress == current_) current_.reset();
    return progress->cancelled ? nullptr : rest;
}

void FileTasks::cancel() {
    if (current_) current_->cancelled = true;
}

std::optional<float> FileTasks::progress() const {
    return current_ ? std::optional<float>(current_->fraction) : std::nullopt;
}

} // namespace texelscope
