#include "base/text.hpp"
#include "engine/sandbox.hpp"
#include "patch/guesses/guesses.hpp"
#include "patch/repair.hpp"
#include "workspace/program/program_document.hpp"

namespace texelscope {

bool ProgramDocument::awaitsProof(std::size_t finding) const {
    constexpr std::size_t mostPatchesSought = 12;
    return !isRecording() && latest_ == asWritten_ && !stop_.stop_requested() && whyNoAutomaticRuns().empty() &&
           !offers_.contains(finding) && offers_.size() < mostPatchesSought &&
           wantsPatch(latest_->result.findings[finding]);
}

ProgramDocument::PatchState ProgramDocument::patchState(std::size_t finding) const {
    const bool isSought = awaitsProof(finding);
    const bool isFound = offers_.contains(finding) && !offers_.at(finding).patches.empty();
    // Each frame asks this of each finding, and `isCurrent` compares all the texts.
    if ((!isSought && !isFound) || !isCurrent()) return PatchState::None;
    return isSought ? PatchState::Searching : PatchState::Found;
}

std::function<ProgramDocument::StoreResult()> ProgramDocument::patchSearch(std::size_t finding,
                                                                           const CheckOptions& options) {
    return [this, options, finding, run = latest_, known = unpatched_]() -> StoreResult {
        const auto unpatched = known ? known : std::make_shared<const Trial>(options, run->compiled);
        const Finding& shown = run->result.findings[finding];
        const Findings& seenAgain = unpatched->result().findings;
        const auto same = std::ranges::find_if(seenAgain, [&](const Finding& other) {
            return other.id == shown.id && other.place.line() == shown.place.line() && !other.cause;
        });
        PatchOffer offer = same != seenAgain.end() ? provePatches(*unpatched, *same) : PatchOffer();
        for (ProvenPatch& proven : offer.patches) proven.trial.reset();
        return [this, finding, unpatched, offer] {
            unpatched_ = unpatched;
            offers_[finding] = offer;
        };
    };
}

std::function<ProgramDocument::StoreResult()> ProgramDocument::workFor(ProgramTask task, const CheckOptions& options) {
    const auto storeRevision = [this](const Revision& revision, const std::string& notice) -> StoreResult {
        return [this, texts = revision.texts(), notice] {
            if (isCurrent()) replaceTexts(texts);
            notice_ = notice;
        };
    };
    if (task == ProgramTask::WriteSettings) {
        return [=, asWritten = asWritten_, latest = latest_] {
            const std::optional<Revision> proven = proveSettings(options, asWritten->result, latest->result);
            if (!proven)
                refuse("no change of the source was found that gives just these descriptors. Set the members by hand");
            return storeRevision(*proven, "The descriptor is in the source now. The file changes when you save.");
        };
    }
    if (task == ProgramTask::FixAll) {
        return [=, asWritten = asWritten_] {
            const ProgramRepair repair = repairProgram(std::make_shared<const Trial>(options, asWritten->compiled));
            std::string notice =
                fmt::format("Applied {} of the patches. The file changes when you save.", repair.steps.size());
            for (const RepairStep& step : repair.steps) notice += step.followUp.empty() ? "" : " " + step.followUp;
            return storeRevision(repair.revision, notice);
        };
    }
    return [this, task, options, executable = executable_, asWritten = asWritten_]() -> StoreResult {
        const GpuInfo gpu = Sandbox::shared(executable)->gpuInfo();
        if (!gpu.usable) refuse("CUDA cannot be used: {}", gpu.whyNot);
        // The run before may have changed the files, and the two must read the same.
        const CheckResult modelled = options.inScratchLayer ? asWritten->compiled->run(options) : asWritten->result;
        CheckOptions asked = options;
        asked.inScratchLayer = false;
        return [this, real = runOnGpu(asked, modelled, gpu.architecture, task == ProgramTask::RunOnGpuAtRisk)] {
            realRun_ = real;
        };
    };
}

void ProgramDocument::startSideWork() {
    if (task_ && stop_.stop_requested()) stop_ = {};
    CheckOptions options = latest_->options;
    options.limits.stop = stop_.get_token();
    options.inScratchLayer = options_.inScratchLayer;
    std::size_t finding = 0;
    while (finding < latest_->result.findings.size() && !awaitsProof(finding)) ++finding;
    const bool isTask = task_.has_value();
    if (!isTask && finding == latest_->result.findings.size()) return;
    const std::function<StoreResult()> work = isTask ? workFor(*task_, options) : patchSearch(finding, options);
    sideWork_.submit([=, this, counted = activity_.begin(Pace::Slow)] {
        StoreResult store;
        try {
            store = work();
        } catch (const std::exception& error) {
            store = [=, this, reason = capitalized(error.what())] {
                if (isTask) notice_ = reason + ".";
                else offers_[finding] = {};
            };
        }
        return std::pair(options.limits.stop, StoreResult([=, this] {
                             if (isTask) task_.reset();
                             store();
                         }));
    });
}

} // namespace texelscope
