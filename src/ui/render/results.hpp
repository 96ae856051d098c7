#pragma once

#include "base/latest_job.hpp"
#include "engine/engine.hpp"
#include "ui/render/texel_image.hpp"

#include <map>

namespace texelscope {

using EvaluationPtr = std::shared_ptr<const Evaluation>;

/// An evaluation's samples, on their way to the screen.
class SampleImage {
public:
    /// Throws GpuError where the samples are on the GPU and interop is refused.
    void show(EvaluationPtr evaluation);

    [[nodiscard]] bool empty() const { return !evaluation_; }
    [[nodiscard]] const EvaluationPtr& evaluationPtr() const { return evaluation_; }
    [[nodiscard]] const Evaluation& evaluation() const { return *evaluation_; }
    [[nodiscard]] const TexelImage& image() const { return image_; }

    /// After interop, this reads back only the row of the texture that holds the sample.
    [[nodiscard]] Words sample(std::size_t index) const;

    /// Asks the GPU, which must have run this evaluation. Frames that show the same fetch ask only once.
    [[nodiscard]] Words fetchOnGpu(const Point& point) const;

private:
    using PointBits = std::array<std::uint64_t, 4>;
    using Fetched = std::pair<PointBits, Words>;

    static Fetched fetchedBy(const GpuRun& run, const PointBits& bits);

    EvaluationPtr evaluation_;
    TexelImage image_;
    mutable std::map<std::size_t, std::vector<std::uint32_t>> rows_;
    mutable std::optional<Fetched> lastFetch_;
};

/// The outcome with every sample on the host, for saving and for histograms.
Outcome completeOutcome(const Evaluation& evaluation);

enum class DisplayPath : std::uint8_t { Interop, Copy, Model };

/// Keeps the pictures in step with the scenario. Runs happen on a worker, and the newest request wins.
class Results {
public:
    Results(const std::filesystem::path& program, std::function<void()> wake);

    /// Asks for a run if the request differs from the last one.
    void request(Request request, bool preview);

    /// Waits for a run that was asked for since the last call, and returns whether there is one and it has finished.
    bool awaitNewRun(std::chrono::milliseconds patience) {
        return std::exchange(unawaited_, false) && job_.finishesWithin(patience);
    }

    /// Takes a finished run, if there is one. Needs the OpenGL context.
    bool poll();
    [[nodiscard]] bool pending() const { return job_.pending(); }

    /// The newest run, which may have ended in an error; null before the first.
    [[nodiscard]] const EvaluationPtr& latest() const { return latest_; }

    [[nodiscard]] bool latestIsPreview() const { return latestIsPreview_; }

    /// The last texture run that gave a picture.
    [[nodiscard]] const SampleImage& samples() const { return samples_; }
    [[nodiscard]] const TexelImage* source() const { return sourceShown_.empty() ? nullptr : &source_; }

    /// Flags for each column and then each row, or for each point of a list; null where no finding names samples.
    [[nodiscard]] const TexelImage* affected() const { return anyAffected_ ? &affected_ : nullptr; }

    [[nodiscard]] DisplayPath path() const;
    [[nodiscard]] const std::string& whyNoInterop() const { return whyNoInterop_; }
    void retryInterop() { whyNoInterop_.clear(); }

private:
    void show(const EvaluationPtr& evaluation);

    Engine engine_;
    std::optional<std::pair<Request, bool>> requested_;
    bool unawaited_ = false;
    bool latestIsPreview_ = false;
    EvaluationPtr latest_;
    SampleImage samples_;
    TexelImage source_;
    Buffer sourceShown_;
    TexelFormat sourceFormat_;
    TexelImage affected_;
    bool anyAffected_ = false;
    std::string whyNoInterop_;
    LatestJob<std::pair<EvaluationPtr, bool>> job_;
};

/// Whether any warning or error names samples with this value of an argument.
bool isAffected(const Findings& findings, std::size_t argument, double value);

} // namespace texelscope
