#include "workspace/program/program_session.hpp"

#include "base/text.hpp"
#include "engine/sandbox.hpp"
#include "patch/guesses/guesses.hpp"
#include "patch/repair.hpp"
#include "program/scratch_run.hpp"

namespace texelscope {

namespace {

constexpr std::size_t mostPatchesSought = 12;
constexpr std::size_t mostUndoSteps = 200;

ProgramRunPtr runOnce(const CheckOptions& options, std::shared_ptr<const CompiledProgram> compiled) {
    const auto start = std::chrono::steady_clock::now();
    ProgramRun run{.options = options, .compiled = std::move(compiled)};
    run.reusedBuild = run.compiled != nullptr;
    try {
        if (!run.compiled) run.compiled = std::make_shared<const CompiledProgram>(options);
        run.result = run.compiled->run(options);
    } catch (const Cancelled&) {
        run.error = "it was stopped before it had been compiled";
    } catch (const std::exception& error) {
        run.error = error.what();
    }
    run.milliseconds = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    return std::make_shared<const ProgramRun>(std::move(run));
}

/// The run of the source as it is written, and then any with its live descriptors. The two read the same files.
/// `reusable` is an earlier run of the same build, or null.
std::vector<ProgramRunPtr> runWithOverrides(const CheckOptions& written, const CheckOptions& overridden,
                                            const ProgramRunPtr& reusable) {
    const auto compiled = reusable ? reusable->compiled : nullptr;
    if (overridden.request.overrides.empty()) return {runOnce(written, compiled)};
    const ProgramRunPtr live = runOnce(overridden, compiled);
    const bool readSameFiles = reusable && reusable->options.inScratchLayer == written.inScratchLayer &&
                               reusable->result.run && reusable->result.run->stopped != StopReason::Interrupted;
    return {readSameFiles ? reusable : runOnce(written, live->compiled), live};
}

bool holdsTexts(const SourceTexts& all, const SourceTexts& some) {
    return std::ranges::all_of(
        some, [&](const auto& file) { return !all.contains(file.first) || all.at(file.first) == file.second; });
}

} // namespace

ProgramSession::ProgramSession(CheckOptions options, std::filesystem::path executable, Activity& activity)
    : name_(std::filesystem::path(options.build.files.at(0)).filename().string()), options_(std::move(options)),
      executable_(std::move(executable)), activity_(activity), text_(options_.build.encodings), runs_(activity.wake()),
      sideWork_(activity.wake()) {
    for (const std::string& file : options_.build.files) {
        if (options_.build.edited.contains(file)) text_.addUnsaved(file, options_.build.edited.at(file));
        else text_.open(file);
    }
    options_.input = options_.input.value_or("");
    options_.request = {.wantsDetail = true};
    whyNoLayer_ = whyNoScratchLayer();
    options_.inScratchLayer = whyNoLayer_.empty();
}

ProgramSession::ProgramSession(CheckResult recorded, std::string name, Activity& activity)
    : name_(std::move(name)), activity_(activity), runs_(activity.wake()), sideWork_(activity.wake()) {
    text_.learn(recorded.sources.texts());
    latest_ = std::make_shared<const ProgramRun>(ProgramRun{.result = std::move(recorded)});
}

ProgramSession::~ProgramSession() { stop(); }

void ProgramSession::run() {
    agreed_ = !isRecording();
    start(Start::Asked);
}

void ProgramSession::allowWrites() {
    allowsWrites_ = true;
    if (!isCurrent() && !isRunning()) start(Start::NewBuild);
}

void ProgramSession::stopUnaskedWork() {
    stop_.request_stop();
    errand_.reset();
    unpatched_.reset();
}

void ProgramSession::stop() {
    stopUnaskedWork();
    stopAsked_.request_stop();
}

void ProgramSession::start(Start how) {
    if (!agreed_ || (how != Start::Asked && !whyOnlyAskedRuns().empty())) return;
    stopUnaskedWork();
    stop_ = {};
    const bool mayReuseBuild = how == Start::SameBuild;
    options_.limits.stop = stop_.get_token();
    options_.build.edited = text_.modifiedFiles().empty() ? SourceTexts() : text_.texts();
    options_.build.encodings = text_.settledEncodings();
    const auto isSameBuild = [&](const ProgramRunPtr& run) {
        if (!run || !run->compiled) return false;
        BuildOptions built = run->options.build;
        built.edited = options_.build.edited;
        built.encodings = options_.build.encodings;
        return built == options_.build && holdsTexts(text_.texts(), run->compiled->sources().texts());
    };
    // An override names its texture by addresses, which hold for one build alone.
    if (!mayReuseBuild && !isSameBuild(latest_) && !std::exchange(options_.request.overrides, {}).empty())
        notice_ = "The source changed, so the live descriptors are the source's own again.";
    const ProgramRunPtr plain = mayReuseBuild && isSameBuild(plain_) ? plain_ : nullptr;
    CheckOptions written = options_;
    written.request.overrides.clear();
    if (how == Start::Asked) {
        std::exchange(stopAsked_, {}).request_stop();
        written.limits.stop = stopAsked_.get_token();
        written.inScratchLayer = false;
    }
    runs_.submit([written, overridden = options_, plain, counted = activity_.begin(Pace::Slow)] {
        return std::pair(overridden.limits.stop, runWithOverrides(written, overridden, plain));
    });
}

bool ProgramSession::collect() {
    bool changed = false;
    if (const auto finished = runs_.take(); finished && finished->first == stop_.get_token()) {
        const ProgramRunPtr before = latest_ && latest_->result.run ? latest_ : earlier_;
        latest_ = finished->second.back();
        plain_ = finished->second.front();
        earlier_ = plain_ != latest_ ? plain_ : before;
        if (latest_->compiled) text_.learn(latest_->compiled->sources().texts());
        offers_.clear();
        realRun_.reset();
        changed = true;
    }
    if (const auto finished = sideWork_.take(); finished && !finished->first.stop_requested()) {
        finished->second();
        changed = true;
    }
    if (!isBusy() && latest_ && !isRecording()) startSideWork();
    return changed;
}

bool ProgramSession::isCurrent() const {
    return latest_ && !isRunning() && holdsTexts(text_.texts(), latest_->result.sources.texts());
}

void ProgramSession::remember() {
    if (undone_.size() == mostUndoSteps) undone_.erase(undone_.begin());
    undone_.push_back({text_.texts(), options_.request.overrides});
    redone_.clear();
    isTyping_ = false;
}

void ProgramSession::type(const std::string& file, std::string text) {
    if (!isTyping_) remember();
    isTyping_ = true;
    text_.set({{file, std::move(text)}});
}

void ProgramSession::replaceTexts(const SourceTexts& texts) {
    remember();
    text_.set(texts);
    start(Start::NewBuild);
}

void ProgramSession::reloadTexts(const SourceTexts& texts) {
    remember();
    text_.set(texts);
    start(Start::Asked);
}

void ProgramSession::step(std::vector<State>& from, std::vector<State>& to) {
    if (from.empty()) return;
    to.push_back({text_.texts(), options_.request.overrides});
    text_.set(from.back().texts);
    options_.request.overrides = from.back().overrides;
    from.pop_back();
    isTyping_ = false;
    start(Start::SameBuild);
}

Texture ProgramSession::settingsOf(const TracedTexture& texture) const {
    if (!plain_) return texture.setup.texture;
    const std::vector<TracedTexture>& written = plain_->result.trace.textures;
    const auto own = std::ranges::find_if(written, [&](const TracedTexture& other) {
        return other.when.place == texture.when.place &&
               withOverrides(latest_->options.request, other.when.place, other.setup.texture) == texture.setup.texture;
    });
    return withOverrides(options_.request, texture.when.place, (own != written.end() ? *own : texture).setup.texture);
}

void ProgramSession::setSettings(const TracedTexture& texture, const Texture& wanted) {
    remember();
    std::vector<TextureOverride>& overrides = options_.request.overrides;
    std::erase_if(overrides, [&](const TextureOverride& old) { return old.addresses == texture.when.place.addresses; });
    const Texture written = settingsOf(texture);
    const auto ifChanged = [](auto before, auto after) {
        return before != after ? std::optional(after) : std::nullopt;
    };
    TextureOverride change{texture.when.place.addresses,
                           {},
                           ifChanged(written.filterMode, wanted.filterMode),
                           ifChanged(written.readMode, wanted.readMode),
                           ifChanged(written.normalizedCoords, wanted.normalizedCoords)};
    for (std::size_t axis = 0; axis < change.addressMode.size(); ++axis)
        change.addressMode[axis] = ifChanged(written.addressMode[axis], wanted.addressMode[axis]);
    if (wanted != written) overrides.push_back(std::move(change));
    start(Start::SameBuild);
}

void ProgramSession::dropOverrides() {
    remember();
    options_.request.overrides.clear();
    start(Start::SameBuild);
}

bool ProgramSession::awaitsProof(std::size_t finding) const {
    return !isRecording() && latest_ == plain_ && !stop_.stop_requested() && whyOnlyAskedRuns().empty() &&
           !offers_.contains(finding) && offers_.size() < mostPatchesSought &&
           wantsPatch(latest_->result.findings[finding]);
}

ProgramSession::PatchState ProgramSession::patchState(std::size_t finding) const {
    if (!isCurrent()) return PatchState::None;
    if (awaitsProof(finding)) return PatchState::Searching;
    return offers_.contains(finding) && !offers_.at(finding).patches.empty() ? PatchState::Found : PatchState::None;
}

std::function<ProgramSession::Sequel()> ProgramSession::patchSearch(std::size_t finding, const CheckOptions& options) {
    return [this, options, finding, run = latest_, known = unpatched_]() -> Sequel {
        const auto unpatched = known ? known : std::make_shared<const Trial>(options, run->compiled);
        const ProgramFinding& shown = run->result.findings[finding];
        const std::vector<ProgramFinding>& seenAgain = unpatched->result().findings;
        const auto same = std::ranges::find_if(seenAgain, [&](const ProgramFinding& other) {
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

std::function<ProgramSession::Sequel()> ProgramSession::workFor(Errand errand, const CheckOptions& options) {
    const auto taking = [this](const Revision& revision, const std::string& notice) -> Sequel {
        return [this, texts = revision.texts(), notice] {
            if (isCurrent()) replaceTexts(texts);
            notice_ = notice;
        };
    };
    if (errand == Errand::WriteSettings) {
        return [=, plain = plain_, latest = latest_] {
            const std::optional<Revision> proven = proveSettings(options, plain->result, latest->result);
            if (!proven)
                refuse("no change of the source was found that gives just these descriptors. Set the members by hand");
            return taking(*proven, "The descriptor is in the source now. The file changes when you save.");
        };
    }
    if (errand == Errand::FixAll) {
        return [=, plain = plain_] {
            const ProgramRepair repair = repairProgram(std::make_shared<const Trial>(options, plain->compiled));
            std::string notice =
                fmt::format("Applied {} of the patches. The file changes when you save.", repair.steps.size());
            for (const RepairStep& step : repair.steps) notice += step.followUp.empty() ? "" : " " + step.followUp;
            return taking(repair.revision, notice);
        };
    }
    return [this, errand, options, executable = executable_, plain = plain_]() -> Sequel {
        const GpuInfo gpu = Sandbox::shared(executable)->gpuInfo();
        if (!gpu.usable) refuse("CUDA cannot be used: {}", gpu.whyNot);
        // The run before may have changed the files, and the two must read the same.
        const CheckResult modelled = options.inScratchLayer ? plain->compiled->run(options) : plain->result;
        CheckOptions asked = options;
        asked.inScratchLayer = false;
        return [this, real = runOnGpu(asked, modelled, gpu.architecture, errand == Errand::RunOnGpuAtRisk)] {
            realRun_ = real;
        };
    };
}

void ProgramSession::startSideWork() {
    if (errand_ && stop_.stop_requested()) stop_ = {};
    CheckOptions options = latest_->options;
    options.limits.stop = stop_.get_token();
    options.inScratchLayer = options_.inScratchLayer;
    std::function<Sequel()> work;
    std::size_t finding = 0;
    while (finding < latest_->result.findings.size() && !awaitsProof(finding)) ++finding;
    const bool isErrand = errand_.has_value();
    if (isErrand) {
        work = workFor(*errand_, options);
    } else if (finding < latest_->result.findings.size()) {
        work = patchSearch(finding, options);
    } else {
        return;
    }
    sideWork_.submit([=, this, counted = activity_.begin(Pace::Slow)] {
        Sequel sequel;
        try {
            sequel = work();
        } catch (const std::exception& error) {
            sequel = [=, this, reason = capitalized(error.what())] {
                if (isErrand) notice_ = reason + ".";
                else offers_[finding] = {};
            };
        }
        return std::pair(options.limits.stop, Sequel([=, this] {
                             if (isErrand) errand_.reset();
                             sequel();
                         }));
    });
}

} // namespace texelscope
