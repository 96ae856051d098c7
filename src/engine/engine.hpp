#pragma once

#include "codegen/nvrtc.hpp"
#include "diagnose/finding.hpp"
#include "engine/own_kernel_model.hpp"
#include "engine/sandbox.hpp"
#include "gpu/gpu.hpp"
#include "model/unit/sampler.hpp"

namespace texelscope {

enum class BackendChoice : std::uint8_t { Auto, Cpu, Cuda };

struct Request {
    Scenario scenario;
    BackendChoice backend = BackendChoice::Auto;
    bool codeAllowed = false;  ///< the user agreed to run the scenario's own kernel
    bool faultsAllowed = true; ///< otherwise the model stands in for a lab that would fault
    bool keepOnGpu = false;    ///< the samples will be written straight into an OpenGL texture
    Tally tally = Tally::AtOnce;
    bool inspect = false; ///< also prepare what the window shows beside the samples
    bool diagnose = true;
    bool operator==(const Request&) const = default;
};

/// The model against the GPU, on some or all of the samples.
struct Agreement {
    std::size_t agreeing = 0;
    std::size_t compared = 0;
    bool sameCalls = true;

    [[nodiscard]] bool holds() const { return sameCalls && agreeing == compared; }
};

/// The texels as the source view shows them.
struct SourceTexels {
    Buffer memory;
    TexelFormat format;
    std::vector<Level> levels;
    Statistics statistics;    ///< over `beforeWrites` too, so that equal values get equal colours in both
    Buffer beforeWrites;      ///< empty unless a surface writes to them
    bool writesFault = false; ///< so `memory` holds only the other writes
};

/// Everything known about one run of one scenario.
struct Evaluation {
    Request request;
    Backend backend = Backend::Model;
    DeviceProfile device;
    std::string whyModel;    ///< set when the model stands in for the GPU unasked
    bool sparedCard = false; ///< it does so because a lab or a surface access would fault
    std::string error;       ///< why there is no result

    Outcome outcome;
    std::shared_ptr<const GpuRun> gpu;
    std::optional<LabResult> lab;
    std::optional<Compilation> compilation;
    std::shared_ptr<const OwnFetches> ownFetches; ///< from the model, whichever backend gave the samples
    Findings findings;
    std::optional<Agreement> agreement;
    double milliseconds = 0; ///< from the start of the run to its statistics

    std::optional<SourceTexels> source;
    std::optional<Coordinates> coordinates;
    std::shared_ptr<const Sampler> sampler; ///< null where no texture object exists

    [[nodiscard]] const Scenario& scenario() const { return request.scenario; }
    [[nodiscard]] const std::vector<Call>& calls() const { return lab ? lab->calls : outcome.calls; }
    [[nodiscard]] const Call* firstFailure() const { return lab ? lab->firstFailure() : outcome.firstFailure(); }
};

using EvaluationPtr = std::shared_ptr<const Evaluation>;

/// Sets the evaluation's texels, coordinates and sampler.
void prepareInspection(Evaluation& evaluation);

/// Runs scenarios on the backend that was asked for. For one thread at a time.
class Engine {
public:
    /// `program` is the texelscope executable, for work that needs a child process.
    explicit Engine(const std::filesystem::path& program);

    /// Unusable input and a GPU's own trouble come back in `error`.
    /// Once `unwanted` is asked to stop, a long run of an own kernel on the model throws Cancelled.
    Evaluation evaluate(const Request& request, const std::stop_token& unwanted = {});

private:
    void chooseBackend(Evaluation& evaluation);
    void runTexture(Evaluation& evaluation, const std::stop_token& unwanted);
    void runOwnKernel(Evaluation& evaluation, const std::stop_token& unwanted);
    void runLab(Evaluation& evaluation);
    GpuBackend& gpu();

    std::unique_ptr<GpuBackend> gpu_;
    std::shared_ptr<Sandbox> sandbox_;
    OwnKernelModel ownKernels_;
};

} // namespace texelscope
