#include "workspace/scenario/runs.hpp"

#include "base/files.hpp"

namespace texelscope {

Runs::Runs(const std::filesystem::path& executable, RunPlace place, Activity& activity)
    : engine_(executable), activity_(activity), place_(place), job_(activity.wake()) {}

void Runs::moveTo(RunPlace place) {
    place_ = place;
    whyNoInterop_.clear();
}

void Runs::request(Request request, bool preview) {
    request.inspect = true;
    request.keepOnGpu = !place_.noInterop && whyNoInterop_.empty();
    request.tally = request.keepOnGpu ? Tally::WhileWriting : Tally::AtOnce;
    const std::pair wanted{std::move(request), preview};
    if (requested_ == wanted) return;
    requested_ = wanted;
    submit(wanted.first, wanted.second);
}

void Runs::submit(const Request& request, bool preview) {
    activity_.noteMissed();
    std::exchange(unwanted_, std::stop_source()).request_stop();
    job_.submit([this, request, preview, unwanted = unwanted_.get_token(), counted = activity_.begin(Pace::Quick)] {
        try {
            return std::pair(std::make_shared<Evaluation>(engine_.evaluate(request, unwanted)), preview);
        } catch (const Cancelled&) {
            return std::pair(std::shared_ptr<Evaluation>(), preview);
        }
    });
}

bool Runs::collect(const std::function<void(const EvaluationPtr&)>& show) {
    auto finished = job_.take();
    if (!finished || !finished->first) return false;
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
    if (evaluation->gpu && evaluation->request.tally == Tally::WhileWriting) {
        const Statistics spread = std::exchange(evaluation->outcome.statistics, evaluation->gpu->writtenStatistics());
        // The findings know nothing of a NaN between the rows that they saw.
        if (spread.overall().nonFinite != evaluation->outcome.statistics.overall().nonFinite && !job_.pending()) {
            Request whole = evaluation->request;
            whole.tally = Tally::AtOnce;
            submit(whole, preview);
        }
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
