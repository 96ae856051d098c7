#include "ui/render/results.hpp"

namespace texelscope {

namespace {

Bytes affectedFlags(const Findings& findings, const Coordinates& coordinates) {
    Bytes flags;
    if (!coordinates.isList()) {
        for (std::size_t k = 0; k < 2; ++k) {
            for (const double value : coordinates.axis(k))
                flags.push_back(static_cast<std::byte>(isAffected(findings, k, value)));
        }
        return flags;
    }
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
        bool hit = false;
        for (std::size_t k = 0; k < 4; ++k) hit = hit || isAffected(findings, k, coordinates.axis(k)[i]);
        flags.push_back(static_cast<std::byte>(hit));
    }
    return flags;
}

} // namespace

bool isAffected(const Findings& findings, std::size_t argument, double value) {
    return std::ranges::any_of(findings, [&](const Finding& f) { return f.affects && f.affects(argument, value); });
}

void SampleImage::show(EvaluationPtr evaluation) {
    // Until the new samples are in, the texture matches no evaluation.
    evaluation_.reset();
    rows_.clear();
    const Outcome& outcome = evaluation->outcome;
    // The same fetch is most likely wanted again. Asked for after the sweep, it would keep the frame waiting for that.
    if (const auto last = std::exchange(lastFetch_, {}); last && outcome.words.empty())
        lastFetch_ = fetchedBy(*evaluation->gpu, last->first);
    if (outcome.words.empty()) image_.receive(*evaluation->gpu);
    else image_.upload(sampleFormat(outcome), std::as_bytes(outcome.words.view()));
    evaluation_ = std::move(evaluation);
}

Words SampleImage::sample(std::size_t index) const {
    const Outcome& outcome = evaluation_->outcome;
    if (!outcome.words.empty()) return outcome.sample(index);
    const std::size_t row = index >> image_.rowShift();
    if (!rows_.contains(row)) {
        if (rows_.size() > 256) rows_.clear();
        rows_[row] = image_.readRow(row);
    }
    Words words{};
    std::copy_n(&rows_[row][(index - (row << image_.rowShift())) * outcome.components], outcome.components,
                words.begin());
    return words;
}

Words SampleImage::fetchOnGpu(const Point& point) const {
    const auto bits = std::bit_cast<PointBits>(point);
    if (!lastFetch_ || lastFetch_->first != bits) lastFetch_ = fetchedBy(*evaluation_->gpu, bits);
    return lastFetch_->second;
}

SampleImage::Fetched SampleImage::fetchedBy(const GpuRun& run, const PointBits& bits) {
    Fetched fetched{bits, {}};
    const auto point = std::bit_cast<Point>(bits);
    std::ranges::copy(run.fetchAt(std::span(&point, 1)), fetched.second.begin());
    return fetched;
}

Outcome completeOutcome(const Evaluation& evaluation) {
    return evaluation.outcome.words.empty() ? evaluation.gpu->withSamples() : evaluation.outcome;
}

Results::Results(const std::filesystem::path& program, std::function<void()> wake)
    : engine_(program), job_(std::move(wake)) {}

void Results::request(Request request, bool preview) {
    request.inspect = true;
    request.keepOnGpu = request.keepOnGpu && whyNoInterop_.empty();
    const std::pair wanted{std::move(request), preview};
    if (requested_ == wanted) return;
    unawaited_ = true;
    requested_ = wanted;
    job_.submit([this, wanted] {
        return std::pair(std::make_shared<const Evaluation>(engine_.evaluate(wanted.first)), wanted.second);
    });
}

void Results::show(const EvaluationPtr& evaluation) {
    samples_.show(evaluation);
    const auto& texels = evaluation->source;
    if (!texels) {
        sourceShown_ = {};
    } else if (texels->memory.data() != sourceShown_.data() || texels->format != sourceFormat_) {
        sourceShown_ = {};
        source_.upload(texels->format,
                       texels->memory.view().first(texels->statistics.samples * texels->format.bytes()));
        sourceShown_ = texels->memory;
        sourceFormat_ = texels->format;
    }
    anyAffected_ =
        std::ranges::any_of(evaluation->findings, [](const Finding& f) { return static_cast<bool>(f.affects); });
    if (anyAffected_)
        affected_.upload({ScalarType::Uint8, 1}, affectedFlags(evaluation->findings, *evaluation->coordinates));
}

bool Results::poll() {
    const auto finished = job_.take();
    if (!finished) return false;
    const EvaluationPtr& evaluation = finished->first;
    latestIsPreview_ = finished->second;
    try {
        if (evaluation->error.empty() && !evaluation->lab) show(evaluation);
        latest_ = evaluation;
    } catch (const GpuError& error) {
        // The next request then asks for the samples on the host.
        whyNoInterop_ = error.what();
        return false;
    } catch (const UserError& error) {
        auto failed = std::make_shared<Evaluation>(*evaluation);
        failed->error = error.what();
        latest_ = failed;
    }
    return true;
}

DisplayPath Results::path() const {
    if (!latest_ || latest_->backend == Backend::Model) return DisplayPath::Model;
    return latest_->gpu && latest_->outcome.words.empty() ? DisplayPath::Interop : DisplayPath::Copy;
}

} // namespace texelscope
