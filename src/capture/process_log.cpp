#include "capture/process_log.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "capture/logged_scenario.hpp"
#include "scenario/data/shape.hpp"
#include "scenario/tables/function_table.hpp"
#include "trace/diagnosis.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

template <class T> void addOnce(std::vector<T>& list, const T& item) {
    if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

/// These come from a kernel that faulted earlier, and every later call returns them too.
bool isKernelFailure(int status) {
    constexpr std::array statuses{700, 702, 710, 714, 715, 716, 717, 718, 719};
    return std::ranges::count(statuses, status) > 0;
}

Launch launchInLog(const nlohmann::json& event) {
    return {event.at("block").get<Extent>(), event.at("grid").get<Extent>()};
}

std::string transferText(const LoggedTransfer& transfer) {
    if (transfer.shape == CopyShape::Flat) return counted(transfer.box[0], "byte");
    return fmt::format("{} x {} rows x {}", counted(transfer.box[0], "byte"), transfer.box[1], transfer.box[2]);
}

CopySide copySideOf(const LoggedSide& side) {
    return {side.kind, side.start != 0 ? side.start + side.stated.offset : 0, side.stated.pitch};
}

ProgramFinding staleHandle(std::string_view state, const std::string& what, bool isSurface) {
    const std::string_view noun = isSurface ? "surface" : "texture";
    const std::string_view name = isSurface ? "Surface" : "Texture";
    if (state == "null")
        return {.id = FindingId::HandleNull,
                .message = fmt::format(
                    "{}, which is 0. No {} object was created for it, or the creation failed, and {}. "
                    "Check what cudaCreate{}Object returns, and pass the handle that it fills in",
                    what, noun, isSurface ? "the result is undefined" : "such a fetch returns 0 with no error", name),
                .mayFollow = true};
    if (state == "freed")
        return {.id = FindingId::MemoryFreed,
                .message = fmt::format(
                    "{0}, after the memory behind that {1} was freed. A {1} object holds no copy of the "
                    "data, so the result is undefined. Free the memory only after the last kernel that reads it",
                    what, noun)};
    if (state == "reset")
        return {.id = FindingId::HandleDestroyed,
                .message = fmt::format("{}, after the device was reset. That destroys every {} object and frees all "
                                       "memory, so the result is undefined. Make them again after the reset",
                                       what, noun)};
    return {.id = FindingId::HandleDestroyed,
            .message =
                fmt::format("{0}, after that {1} object was destroyed. The handle no longer names a {1}, so the result "
                            "is undefined. Call cudaDestroy{2}Object only after the last kernel that uses it",
                            what, noun, name)};
}

} // namespace

void ProcessLog::preview(const Event& event) {
    if (event.contains("callers")) places_.expect(event.at("callers"));
    if (event.contains("transfer")) transfers_.push_back(transferInLog(event.at("transfer")));
    if (event.at("event") != "again") return;
    std::size_t& count = counts_[event.at("id").get<std::size_t>()];
    count = std::max(count, event.at("count").get<std::size_t>());
}

void ProcessLog::read(const Event& event) {
    const auto kind = event.at("event").get<std::string>();
    if (kind == "attached") ++capture_.processes;
    else if (kind == "problem") addOnce(capture_.problems, event.at("text").get<std::string>());
    else if (kind == "call") readCall(event);
    else if (kind == "contents") readContents(event);
    else if (kind == "image") kernels_.addImage(event.at("file"), keptFile(event), event.value("linked", false));
    else if (kind == "launch") readLaunch(event);
    if (kind != "graph") return;
    for (const Event& launch : std::exchange(inGraphs_, {})) readAccesses(launch);
}

void ProcessLog::finish() {
    bool anyIsAssumed = false;
    for (const auto& [id, entry] : entries_) {
        if (!entry.isListed) continue;
        if (entry.uses.empty() || !entry.call.scenario) {
            anyIsAssumed = anyIsAssumed || (entry.call.traced && !entry.call.failed);
            capture_.calls.push_back(entry.call);
            continue;
        }
        for (const Use& use : entry.uses) {
            CapturedCall& call = capture_.calls.emplace_back(entry.call);
            setCapturedFetch(*call.scenario, &use.access);
            call.sites = use.sites;
        }
    }
    if (!anyIsAssumed) return;
    for (const std::string& kernel : withoutPtx_) addOnce(capture_.withoutPtx, kernel);
}

ProcessLog::Entry& ProcessLog::beginEntry(const Event& event, std::string_view name, const LoggedPlace& from) {
    const std::size_t id = event.at("id");
    const int status = event.at("status");
    const std::size_t count = std::max<std::size_t>(counts_[id], 1);
    Entry& entry = entries_[id] = {{.call = std::string(name),
                                    .status = statusName(event.at("call").get<std::string>(), status),
                                    .failed = status != 0,
                                    .site = from.text,
                                    .count = count,
                                    .when = {from.place, capture_.trace.calls.size() + 1, count}}};
    capture_.trace.calls.push_back({entry.call.when, entry.call.call, "", entry.call.status});
    if (isKernelFailure(status) && !std::exchange(kernelHasFailed_, true))
        addFault(entry,
                 {.id = FindingId::CudaError,
                  .message = fmt::format("{} returns {}, because an earlier kernel has failed. A capture cannot see "
                                         "inside a kernel; texelscope check can, from the source",
                                         name, entry.call.status),
                  .stopsWork = true});
    return entry;
}

std::string ProcessLog::keptFile(const Event& event) const {
    return readFile(folder_ / std::filesystem::path(event.at("file").get<std::string>()).filename(), limits::dataBytes);
}

void ProcessLog::addFault(Entry& entry, ProgramFinding finding, const LoggedSide* side) {
    finding.place = entry.call.when.place;
    finding.step = entry.call.when.step;
    if (side != nullptr && side->allocatedBy && entries_.contains(*side->allocatedBy))
        finding.related.push_back({entries_.at(*side->allocatedBy).call.when.place, "it is allocated here"});
    std::vector<CapturedFault>& faults = entry.isListed ? entry.call.faults : capture_.faults;
    const auto isSame = [&](const CapturedFault& fault) {
        return fault.finding.id == finding.id && fault.site == entry.call.site;
    };
    if (std::ranges::none_of(faults, isSame)) faults.push_back({std::move(finding), entry.call.site});
}

void ProcessLog::readCall(const Event& event) {
    const auto versioned = event.at("call").get<std::string>();
    const std::string name = versioned.substr(0, versioned.find('_'));
    Entry& entry = beginEntry(event, name, places_.placeOf(event.at("callers"), name));
    entry.isListed = event.value("listed", false) && !isKernelFailure(event.at("status"));
    if (entry.isListed) readTexture(event, entry);
    if (event.contains("transfer")) readTransfer(event, entry);
    if (!event.contains("memory")) return;
    const LoggedSide memory = sideInLog(event.at("memory"), "");
    capture_.trace.calls.back().arguments = counted(memory.bytes, "byte");
    capture_.trace.allocations.push_back({entry.call.when, memory.kind, memory.start, memory.bytes,
                                          memory.kind == MemoryKind::Array ? 0 : memory.rows.pitch});
}

void ProcessLog::readTexture(const Event& event, Entry& entry) {
    CapturedCall& call = entry.call;
    try {
        call.scenario = scenarioOfCall(event);
        call.remark = call.makesSurface() ? "a surface's contents are not taken, so the scenario holds a ramp"
                                          : "its contents were not seen, so the scenario holds a ramp";
    } catch (const UserError& error) {
        call.remark = error.what();
        return;
    }
    if (event.contains("copy")) return;
    const Scenario& scenario = *call.scenario;
    TracedTexture texture{call.when,
                          call.call,
                          call.status,
                          {scenario.data.size, writtenChannel(scenario), scenario.resource, scenario.texture}};
    if (event.contains("over")) {
        const LoggedSide memory = sideInLog(event.at("over"), "");
        if (memory.allocatedBy && entries_.contains(*memory.allocatedBy))
            texture.allocatedAt = entries_.at(*memory.allocatedBy).call.when.place;
        const std::string mistake = texturePitchMistake(scenario.resource.pitchInBytes.value_or(0), memory.rows.pitch);
        if (!mistake.empty() && !call.failed && scenario.data.size[1] > 1)
            addFault(entry, {.id = FindingId::CopyPitchMismatch, .message = mistake}, &memory);
    }
    call.traced = capture_.trace.textures.size();
    capture_.trace.textures.push_back(std::move(texture));
}

void ProcessLog::readTransfer(const Event& event, Entry& entry) {
    const LoggedTransfer transfer = transferInLog(event.at("transfer"));
    const CapturedCall& call = entry.call;
    capture_.trace.calls.back().arguments = transferText(transfer);
    if (call.failed) {
        // The rules for an array's copy say more, and they work on its scenario.
        if (call.scenario || isKernelFailure(event.at("status"))) return;
        const TransferMistake mistake =
            whyTransferFailed(transfer).value_or(TransferMistake{FindingId::CudaError, "its numbers do not show why"});
        addFault(entry,
                 {.id = mistake.id,
                  .message = fmt::format("{} fails with {}: {}", call.call, call.status, mistake.message),
                  .stopsWork = true},
                 mistake.side);
        return;
    }
    if (transfer.sides.size() > 1)
        capture_.trace.copies.push_back(
            {call.when, copySideOf(transfer.sides[1]), copySideOf(transfer.sides[0]), transfer.box});
    if (const auto oddity = oddityOfTransfer(transfer, transfers_))
        addFault(entry,
                 {.id = oddity->id,
                  .severity = Severity::Warning,
                  .message = fmt::format("{} {}", call.call, oddity->message)},
                 oddity->side);
}

void ProcessLog::readContents(const Event& event) {
    CapturedCall& call = entries_.at(event.at("id").get<std::size_t>()).call;
    if (!call.scenario) return;
    Scenario& scenario = *call.scenario;
    if (event.contains("overCap") && scenario.data.values.empty()) {
        call.remark = fmt::format("its {} bytes were over the cap, so the scenario holds a ramp; raise --max-mib",
                                  event.at("overCap").get<std::size_t>());
    }
    if (!event.contains("file")) return;
    const std::string content = keptFile(event);
    const std::size_t needed = hostLevels(scenario).back().endByte(dataFormat(scenario.data));
    if (content.size() < needed) return;
    const auto bytes = std::as_bytes(std::span(content)).first(needed);
    scenario.data.values = Buffer(Bytes(bytes.begin(), bytes.end()));
    call.remark.clear();
}

void ProcessLog::readLaunch(const Event& event) {
    const std::string kernel = demangled(event.at("kernel"));
    const Launch launch = launchInLog(event);
    Entry& entry = beginEntry(event, "the launch of " + kernel, places_.placeOf(event.at("callers"), kernel));
    CapturedCall& call = entry.call;
    call.kernels = {kernel};
    const auto sharedBytes = event.at("shared").get<std::size_t>();
    capture_.trace.calls.back().arguments =
        fmt::format("{} blocks of {} threads", fmt::join(launch.grid, " x "), fmt::join(launch.block, " x "));
    capture_.trace.launches.push_back({call.when, kernel, event.at("grid").get<Index3>(),
                                       event.at("block").get<Index3>(), sharedBytes,
                                       call.failed ? 0 : event.at("launch").get<std::uint32_t>()});
    if (!call.failed) {
        if (event.value("inGraph", false)) inGraphs_.push_back(event);
        else readAccesses(event);
    } else if (!isKernelFailure(event.at("status"))) {
        std::string cause = launchMistake(launch);
        if (cause.empty())
            cause =
                fmt::format("its shape is one that CUDA has, so look at its {} of dynamic shared memory, and at the "
                            "kernel's registers and __launch_bounds__",
                            counted(sharedBytes, "byte"));
        addFault(entry, {.id = FindingId::LaunchInvalid,
                         .message = fmt::format("{} fails: {}", call.call, cause),
                         .stopsWork = true});
    }
}

void ProcessLog::readAccesses(const Event& event) {
    const CapturedCall& launch = entries_.at(event.at("id").get<std::size_t>()).call;
    std::vector<Bytes> arguments;
    for (const Event& argument : event.at("arguments")) {
        const auto values = argument.get<std::vector<std::uint8_t>>();
        const auto bytes = std::as_bytes(std::span(values));
        arguments.emplace_back(bytes.begin(), bytes.end());
    }
    if (event.at("words").empty()) return;
    const auto accesses = kernels_.accessesOf(
        {event.at("kernel"), event.value("image", ""), places_.placeOf(event.at("callers"), "").modules},
        launchInLog(event), arguments);
    if (!accesses) {
        addOnce(withoutPtx_, launch.kernels.at(0));
        return;
    }
    for (const Event& word : event.at("words")) {
        for (const HandleAccess& access : *accesses) {
            const bool suits = word.at("state") == "null" || word.value("surface", false) == (access.surfaceBytes != 0);
            if (suits && word.at("parameter") == access.parameter && word.at("offset") == access.offset)
                noteAccess(launch, access, word);
        }
    }
}

void ProcessLog::noteAccess(const CapturedCall& launch, const HandleAccess& access, const Event& word) {
    TracedSite site{
        .when = launch.when, .kernel = launch.kernels.at(0), .function = access.function, .writes = access.writes};
    if (access.line.line != 0) site.when.place.lines.insert(site.when.place.lines.begin(), access.line);
    const bool isSurface = access.surfaceBytes != 0;
    const std::string what =
        fmt::format("the kernel {} {} with {} through its argument {}", site.kernel,
                    access.writes ? "writes" : "fetches", functionName(site), access.parameter + 1);
    const auto report = [&](std::vector<CapturedFault>& faults, ProgramFinding finding) {
        finding.place = site.when.place;
        finding.step = site.when.step;
        const auto isSame = [&](const CapturedFault& fault) { return fault.finding.message == finding.message; };
        if (std::ranges::none_of(faults, isSame)) faults.push_back({std::move(finding), launch.site});
    };
    const auto state = word.at("state").get<std::string>();
    if (state == "null") {
        report(capture_.faults, staleHandle(state, what, isSurface));
        return;
    }
    Entry& entry = entries_.at(word.at("id").get<std::size_t>());
    addOnce(entry.call.kernels, site.kernel);
    if (state != "live") report(entry.call.faults, staleHandle(state, what, isSurface));
    if (isSurface && entry.call.scenario && access.surfaceBytes != dataFormat(entry.call.scenario->data).bytes())
        report(entry.call.faults,
               {.id = FindingId::SurfaceValueUnconverted,
                .severity = Severity::Note,
                .message = fmt::format(
                    "{}, {} at a time, and a texel has {}. A surface converts nothing, which is right "
                    "only if the kernel packs or splits texels on purpose",
                    what, counted(access.surfaceBytes, "byte"), dataFormat(entry.call.scenario->data).bytes())});

    const HandleAccess way{.function = access.function, .kind = access.kind, .component = access.component};
    auto use = std::ranges::find(entry.uses, way, &Use::access);
    if (use == entry.uses.end()) use = entry.uses.insert(use, {way});
    const auto isSameSite = [&](const TracedSite& other) {
        return other.kernel == site.kernel && other.writes == site.writes &&
               other.when.place.line() == site.when.place.line();
    };
    if (const auto same = std::ranges::find_if(use->sites, isSameSite); same == use->sites.end())
        use->sites.push_back(site);
    else if (same->when.step != site.when.step) same->when.times += site.when.times;
}

} // namespace texelscope
