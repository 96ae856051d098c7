#include "workspace/runs.hpp"

namespace texelscope {

Runs::Runs(const std::filesystem::path& program, RunPlace place, Activity& activity)
    : engine_(program), activity_(activity), place_(place), job_(activity.wake()) {}

void Runs::moveTo(RunPlace place) {
    place_ = place;
    whyNoInterop_.clear();
}

void Runs::request(Request request, bool preview) {
    request.inspect = true;
    request.keepOnGpu = !place_.noInterop && whyNoInterop_.empty();
    const std::pair wanted{std::move(request), preview};
    if (requested_ == wanted) return;
    requested_ = wanted;
    activity_.noteMissed();
    job_.submit([this, wanted, counted = activity_.begin(Pace::Quick)] {
        return std::pair(std::make_shared<const Evaluation>(engine_.evaluate(wanted.first)), wanted.second);
    });
}

bool Runs::collect(const std::function<void(const EvaluationPtr&)>& show) {
    auto finished = job_.take();
    if (!finished) return false;
    auto& [evaluation, preview] = *finished;
    try {
        if (evaluation->error.empty() && !evaluation->lab) show(evaluation);
    } catch (const GpuError& error) {
        whyNoInterop_ = error.what();
        return false;
    } catch (const UserError& error) {
        auto failed = std::make_shared<Evaluation>(*evaluation);
        failed->error = error.what();
        evaluation = failed;
    }
    latest_ = evaluation;
    if (!preview) ofDocument_ = evaluation;
    return true;
}

DisplayPath Runs::path() const {
    if (!latest_ || latest_->backend == Backend::Model) return DisplayPath::Model;
    return latest_->gpu && latest_->outcome.words.empty() ? DisplayPath::Interop : DisplayPath::Copy;
}

} // namespace texelscope
