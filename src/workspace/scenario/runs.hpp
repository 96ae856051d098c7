#pragma once

#include "base/activity.hpp"
#include "base/latest_job.hpp"
#include "engine/engine.hpp"

namespace texelscope {

/// Where the user wants scenarios to run.
struct RunPlace {
    BackendChoice backend = BackendChoice::Auto;
    bool noInterop = false;
};

enum class DisplayPath : std::uint8_t { Interop, Copy, Model };

/// Keeps a result in step with the scenario. Runs happen on a worker, and the newest request wins.
class Runs {
public:
    Runs(const std::filesystem::path& executable, RunPlace place, Activity& activity);
    Runs(const Runs&) = delete;
    Runs& operator=(const Runs&) = delete;
    ~Runs() { unwanted_.request_stop(); }

    [[nodiscard]] const RunPlace& place() const { return place_; }
    /// Also tries interop again after a refusal.
    void moveTo(RunPlace place);
    [[nodiscard]] const std::string& whyNoInterop() const { return whyNoInterop_; }

    /// Starts a run if the request differs from the last one.
    void request(Request request, bool preview);
    /// Takes a finished run, if there is one, and hands its samples to `show`. Where that throws GpuError, interop was
    /// refused, and the next request asks for the samples on the host.
    bool collect(const std::function<void(const EvaluationPtr&)>& show);
    [[nodiscard]] bool pending() const { return job_.pending(); }

    /// The newest run, which may be a preview or have ended in an error; null before the first.
    [[nodiscard]] const EvaluationPtr& latest() const { return latest_; }
    /// The newest run that was no preview.
    [[nodiscard]] const EvaluationPtr& ofDocument() const { return ofDocument_; }
    [[nodiscard]] DisplayPath path() const;

private:
    void submit(const Request& request, bool preview);

    Engine engine_;
    Activity& activity_;
    RunPlace place_;
    std::string whyNoInterop_;
    std::optional<std::pair<Request, bool>> requested_;
    EvaluationPtr latest_;
    EvaluationPtr ofDocument_;
    std::stop_source unwanted_;                                   ///< of the last run that was submitted
    LatestJob<std::pair<std::shared_ptr<Evaluation>, bool>> job_; ///< null for a run that was given up
};

} // namespace texelscope
