#include "workspace/program/program_document.hpp"

#include "program/scratch_run.hpp"

namespace texelscope {

namespace {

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

ProgramDocument::ProgramDocument(CheckOptions options, std::filesystem::path executable, Activity& activity)
    : name_(std::filesystem::path(options.build.files.at(0)).filename().string()), options_(std::move(options)),
      executable_(std::move(executable)), activity_(activity), text_(options_.build.encodings), runs_(activity.wake()),
      sideWork_(activity.wake()) {
    for (const std::string& file : options_.build.files) {
        if (options_.build.edited.contains(file)) text_.addUnsaved(file, options_.build.edited.at(file));
        else text_.open(file);
    }
    options_.input = options_.input.value_or("");
    options_.request = {.wantsDetail = true};
    options_.debugging = Debugging::Names;
    whyNoLayer_ = whyNoScratchLayer();
    options_.inScratchLayer = whyNoLayer_.empty();
}

ProgramDocument::ProgramDocument(CheckResult recorded, std::string name, Activity& activity)
    : name_(std::move(name)), activity_(activity), runs_(activity.wake()), sideWork_(activity.wake()) {
    text_.addReadByBuild(recorded.sources.texts());
    latest_ = std::make_shared<const ProgramRun>(ProgramRun{.result = std::move(recorded)});
}

void ProgramDocument::run() {
    agreed_ = !isRecording();
    start(Start::Asked);
}

void ProgramDocument::allowWrites() {
    allowsWrites_ = true;
    if (!isCurrent() && !isRunning()) start(Start::NewBuild);
}

void ProgramDocument::stopUnaskedWork() {
    stop_.request_stop();
    task_.reset();
    unpatched_.reset();
}

void ProgramDocument::stop() {
    stopUnaskedWork();
    stopAsked_.request_stop();
}

void ProgramDocument::start(Start how) {
    if (!agreed_ || (how != Start::Asked && !whyNoAutomaticRuns().empty())) return;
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
    const ProgramRunPtr reusable = mayReuseBuild && isSameBuild(asWritten_) ? asWritten_ : nullptr;
    CheckOptions written = options_;
    written.request.overrides.clear();
    if (how == Start::Asked) {
        std::exchange(stopAsked_, {}).request_stop();
        written.limits.stop = stopAsked_.get_token();
        written.inScratchLayer = false;
    }
    runs_.submit([written, overridden = options_, reusable, counted = activity_.begin(Pace::Slow)] {
        return std::pair(overridden.limits.stop, runWithOverrides(written, overridden, reusable));
    });
}

bool ProgramDocument::collect() {
    bool changed = false;
    if (const auto finished = runs_.take(); finished && finished->first == stop_.get_token()) {
        const ProgramRunPtr before = latest_ && latest_->result.run ? latest_ : earlier_;
        latest_ = finished->second.back();
        asWritten_ = finished->second.front();
        earlier_ = asWritten_ != latest_ ? asWritten_ : before;
        if (latest_->compiled) text_.addReadByBuild(latest_->compiled->sources().texts());
        offers_.clear();
        std::erase_if(debuggers_, [&](const auto& entry) { return entry.first != latest_ && entry.first != earlier_; });
        for (const auto& [run, debugger] : debuggers_) {
            if (run != latest_) debugger->endReplays();
        }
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

std::shared_ptr<Debugger> ProgramDocument::debuggerFor(const ProgramRunPtr& run) {
    if (!run || !run->result.run || !whyNoAutomaticRuns().empty()) return nullptr;
    std::shared_ptr<Debugger>& debugger = debuggers_[run];
    if (debugger) return debugger;
    CheckOptions options = run->options;
    options.inScratchLayer = options_.inScratchLayer;
    return debugger = std::make_shared<Debugger>(options, std::shared_ptr<const CheckResult>(run, &run->result));
}

bool ProgramDocument::isCurrent() const {
    return latest_ && !isRunning() && holdsTexts(text_.texts(), latest_->result.sources.texts());
}

void ProgramDocument::type(const std::string& file, std::string text) {
    history_.recordInGesture(currentState());
    text_.set({{file, std::move(text)}});
}

void ProgramDocument::replaceTexts(const SourceTexts& texts) {
    history_.recordStep(currentState());
    text_.set(texts);
    start(Start::NewBuild);
}

void ProgramDocument::reloadTexts(const SourceTexts& texts) {
    history_.recordStep(currentState());
    text_.set(texts);
    start(Start::Asked);
}

void ProgramDocument::restore(const State& state) {
    text_.set(state.texts);
    options_.request.overrides = state.overrides;
    start(Start::SameBuild);
}

void ProgramDocument::undo() {
    if (canUndo()) restore(history_.undo(currentState()));
}

void ProgramDocument::redo() {
    if (canRedo()) restore(history_.redo(currentState()));
}

Texture ProgramDocument::settingsOf(const TracedTexture& texture) const {
    if (!asWritten_) return texture.setup.texture;
    const std::vector<TracedTexture>& written = asWritten_->result.trace.textures;
    const auto own = std::ranges::find_if(written, [&](const TracedTexture& other) {
        return other.when.place == texture.when.place &&
               withOverrides(latest_->options.request.overrides, other.when.place, other.setup.texture) ==
                   texture.setup.texture;
    });
    return withOverrides(options_.request.overrides, texture.when.place,
                         (own != written.end() ? *own : texture).setup.texture);
}

void ProgramDocument::setSettings(const TracedTexture& texture, const Texture& wanted) {
    history_.recordStep(currentState());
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

void ProgramDocument::dropOverrides() {
    history_.recordStep(currentState());
    options_.request.overrides.clear();
    start(Start::SameBuild);
}

} // namespace texelscope
