#include "capture/process_log.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "capture/logged_scenario.hpp"
#include "scenario/data/shape.hpp"
#include "scenario/tables/function_table.hpp"
#include "trace/layout.hpp"

#include <fmt/format.h>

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

std::string transferText(const Transfer& transfer) {
    if (transfer.shape == TransferShape::Flat) return bytesText(transfer.box[0]);
    return fmt::format("{} x {} rows x {}", bytesText(transfer.box[0]), transfer.box[1], transfer.box[2]);
}

CopySide copySideOf(const LoggedTransfer& logged, TransferEnd end) {
    const LoggedMemory& memory = logged.memoryAt(end);
    return {memory.kind, memory.start != 0 ? memory.start + memory.offset : 0, logged.transfer.side(end).pitch};
}

/// Empty for a handle that is live.
std::optional<seen::StaleHandle::Reason> stalenessInLog(const nlohmann::json& word) {
    using enum seen::StaleHandle::Reason;
    const auto state = word.at("state").get<std::string>();
    if (state == "live") return std::nullopt;
    if (state == "null") return Zero;
    if (state == "freed") return MemoryFreed;
    return state == "reset" ? DeviceReset : Destroyed;
}

/// Whether two facts of one kind, at one site, tell the same.
struct IsRepeat {
    bool operator()(const seen::FaultyTransfer& a, const seen::FaultyTransfer& b) const {
        return a.fault.has_value() == b.fault.has_value() && (!a.fault || a.fault->kind == b.fault->kind);
    }
    bool operator()(const seen::StaleHandle& a, const seen::StaleHandle& b) const {
        return a.reason == b.reason && a.use == b.use;
    }
    bool operator()(const seen::SurfaceWidthDiffers& a, const seen::SurfaceWidthDiffers& b) const {
        return a.use == b.use;
    }
    template <class Other> bool operator()(const Other& /*a*/, const Other& /*b*/) const { return true; }
};

bool isRepeat(const Fact& earlier, const Fact& fact) {
    const auto tellsTheSame = [&]<class Kind>(const Kind& known) { return IsRepeat()(known, std::get<Kind>(fact)); };
    return earlier.index() == fact.index() && std::visit(tellsTheSame, earlier);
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
    if (isKernelFailure(status) && !std::exchange(kernelHasFailed_, true)) addFault(entry, seen::EarlierKernelFailed());
    return entry;
}

std::string ProcessLog::keptFile(const Event& event) const {
    return readFile(folder_ / std::filesystem::path(event.at("file").get<std::string>()).filename(), limits::dataBytes);
}

void ProcessLog::findAllocation(LoggedMemory& memory) const {
    if (memory.allocatedBy && entries_.contains(*memory.allocatedBy))
        memory.seen.madeAt = entries_.at(*memory.allocatedBy).call.when.place;
}

void ProcessLog::addFault(Entry& entry, Fact fact) {
    const CapturedCall& call = entry.call;
    std::vector<CapturedFault>& faults = entry.isListed ? entry.call.faults : capture_.faults;
    const auto isSame = [&](const CapturedFault& fault) {
        return fault.site == call.site && isRepeat(fault.observation.fact, fact);
    };
    if (std::ranges::any_of(faults, isSame)) return;
    faults.push_back(
        {{std::move(fact), {call.when.place, call.when.step}, call.call, call.failed ? call.status : ""}, call.site});
}

void ProcessLog::readCall(const Event& event) {
    const auto versioned = event.at("call").get<std::string>();
    const std::string name = versioned.substr(0, versioned.find('_'));
    Entry& entry = beginEntry(event, name, places_.placeOf(event.at("callers"), name));
    entry.isListed = event.value("listed", false) && !isKernelFailure(event.at("status"));
    if (entry.isListed) readTexture(event, entry);
    if (event.contains("transfer")) readTransfer(event, entry);
    if (!event.contains("memory")) return;
    const LoggedMemory memory = memoryInLog(event.at("memory"));
    capture_.trace.calls.back().arguments = bytesText(memory.seen.bytes);
    capture_.trace.allocations.push_back({entry.call.when, memory.kind, memory.start, memory.seen.bytes,
                                          memory.kind == MemoryKind::Array ? 0 : memory.seen.rows.pitch});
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
        LoggedMemory memory = memoryInLog(event.at("over"));
        findAllocation(memory);
        texture.allocatedAt = memory.seen.madeAt;
        const std::size_t told = scenario.resource.pitchInBytes.value_or(0);
        if (isWrongPitch(told, memory.seen.rows.pitch) && !call.failed && scenario.data.size[1] > 1)
            addFault(entry, seen::WrongTexturePitch{told, memory.seen.rows.pitch, memory.seen});
    }
    call.traced = capture_.trace.textures.size();
    capture_.trace.textures.push_back(std::move(texture));
}

void ProcessLog::readTransfer(const Event& event, Entry& entry) {
    LoggedTransfer logged = transferInLog(event.at("transfer"));
    for (LoggedMemory& memory : logged.memory) findAllocation(memory);
    const CapturedCall& call = entry.call;
    capture_.trace.calls.back().arguments = transferText(logged.transfer);
    if (call.failed) {
        // The rules for an array's copy say more, and they work on its scenario.
        if (!call.scenario && !isKernelFailure(event.at("status"))) addFault(entry, whyTransferFailed(logged));
        return;
    }
    if (logged.transfer.from)
        capture_.trace.copies.push_back({call.when, copySideOf(logged, TransferEnd::Source),
                                         copySideOf(logged, TransferEnd::Destination), logged.transfer.box});
    if (const std::optional<Fact> oddity = oddityOfTransfer(logged, transfers_)) addFault(entry, *oddity);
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
    Entry& entry = beginEntry(event, launchCallName(kernel), places_.placeOf(event.at("callers"), kernel));
    CapturedCall& call = entry.call;
    call.kernels = {kernel};
    const auto sharedBytes = event.at("shared").get<std::size_t>();
    capture_.trace.calls.back().arguments = launchArguments(launch);
    capture_.trace.launches.push_back({call.when, kernel, event.at("grid").get<Index3>(),
                                       event.at("block").get<Index3>(), sharedBytes,
                                       call.failed ? 0 : event.at("launch").get<std::uint32_t>()});
    if (!call.failed) {
        if (event.value("inGraph", false)) inGraphs_.push_back(event);
        else readAccesses(event);
    } else if (!isKernelFailure(event.at("status"))) {
        // What the kernel has opted into is not known.
        addFault(entry, seen::RefusedLaunch{launch, {.sharedBytes = sharedBytes, .mostSharedBytes = sharedBytes}});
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
    const seen::HandleUse handleUse{site.kernel, access.function, access.writes, access.parameter, access.surfaceBytes};
    const auto report = [&](std::vector<CapturedFault>& faults, const Fact& fact) {
        const auto isSame = [&](const CapturedFault& fault) { return isRepeat(fault.observation.fact, fact); };
        if (std::ranges::none_of(faults, isSame))
            faults.push_back({{fact, {site.when.place, site.when.step}}, launch.site});
    };
    const auto staleness = stalenessInLog(word);
    if (staleness == seen::StaleHandle::Reason::Zero) {
        report(capture_.faults, seen::StaleHandle{*staleness, handleUse});
        return;
    }
    Entry& entry = entries_.at(word.at("id").get<std::size_t>());
    addOnce(entry.call.kernels, site.kernel);
    if (staleness) report(entry.call.faults, seen::StaleHandle{*staleness, handleUse});
    if (access.surfaceBytes != 0 && entry.call.scenario) {
        const std::size_t texelBytes = dataFormat(entry.call.scenario->data).bytes();
        if (access.surfaceBytes != texelBytes)
            report(entry.call.faults, seen::SurfaceWidthDiffers{handleUse, texelBytes});
    }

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
