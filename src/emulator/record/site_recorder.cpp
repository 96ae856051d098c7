#include "emulator/record/site_recorder.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

/// At 64 bytes each.
constexpr std::uint64_t mostKeptFetches = 1 << 22;
constexpr std::size_t mostContentBytes = 256 * limits::mebibyte;

/// In huge pages, since faulting small ones in would take longer than a launch that reads them.
Buffer lastingCopy(const Buffer& bytes) {
    if (bytes.size() < hugePageBytes) return Buffer(bytes.copy());
    const auto room = std::make_shared<Reservation>(Range{0, roundUp(bytes.size(), hugePageBytes) + hugePageBytes});
    std::byte* const copy = at(roundUp(room->range().first, hugePageBytes));
    preferHugePages(room->range());
    std::memcpy(copy, bytes.data(), bytes.size());
    return {std::shared_ptr<const std::byte>(room, copy), bytes.size()};
}

} // namespace

FetchType fetchTypeOf(const texelscope_rt::FetchForm& form) {
    const std::optional<ScalarType> scalar = scalarTypeOf(form.type);
    if (scalar && info(*scalar).inTextures) return typeHolding(*scalar, form.type.bytes / form.type.scalarBytes);
    // A surface moves any other type as its bits.
    const std::size_t bytes = std::min<std::size_t>(form.type.bytes, sizeof(std::uint32_t));
    return typeHolding(*scalarType(ChannelKind::Unsigned, static_cast<int>(8 * bytes)), form.type.bytes / bytes);
}

/// Past the limit, a line still keeps its fetches through each texture that is not like its others.
bool SiteRecorder::hasRoomFor(const CallStack& place, std::size_t texture) const {
    const std::vector<TracedTexture>& textures = device_.recorder.trace.textures;
    if (keptFetches_ < mostKeptFetches) return true;
    for (auto other = sites_.lower_bound({place, 0, ""}); other != sites_.end() && std::get<0>(other->first) == place;
         ++other) {
        const Site& site = other->second;
        if (site.keeps && differOnlyInSize(textures[site.traced.texture].setup, textures[texture].setup)) return false;
    }
    return true;
}

SiteRecorder::Site& SiteRecorder::siteFor(const Worker& worker, Address caller, std::size_t texture,
                                          const texelscope_rt::FetchForm& form) {
    const RunningLaunch& launch = *worker.launch;
    const Place place = device_.modules.placeOf(caller);
    const auto [entry, isNew] = sites_.try_emplace({place.addresses, texture, launch.kernel.name});
    Site& site = entry->second;
    if (isNew) {
        site.traced = {.when = {place, device_.recorder.step(), 0},
                       .texture = texture,
                       .kernel = launch.kernel.name,
                       .function = functionOf(form),
                       .type = fetchTypeOf(form),
                       .component = form.component,
                       .writes = form.writes};
        if (info(site.traced.function).readsSurface()) site.traced.boundaryMode = boundaryModeOf(form);
        site.keeps = hasRoomFor(place.addresses, texture);
        site.isInLockstep = worker.isInLockstep;
        fresh_.push_back(&site);
    }
    if (std::exchange(site.lastLaunch, launch.number) != launch.number) {
        ++site.traced.when.times;
        site.firstHandle = std::numeric_limits<std::uint64_t>::max();
        if (launch.recordsDetail && site.keeps) inDetail_.push_back(&site);
    }
    return site;
}

SiteLogs SiteRecorder::logsFor(const Worker& worker, Address caller, std::uint64_t handle, std::size_t texture,
                               const texelscope_rt::FetchForm& form) {
    const std::scoped_lock lock(lock_);
    Site& site = siteFor(worker, caller, texture, form);
    site.firstHandle = std::min(site.firstHandle, handle);
    SiteLogs logs{.sample = &site.logs.try_emplace(&worker, site.traced.function, site.keeps).first->second,
                  .isMasked = device_.ledger.masksSite(site.traced.when.place, texture)};
    if (logsOfRun_.emplace(logs.sample, &site).second) logs.sample->beginRun();
    if (worker.recordsDetail && site.keeps)
        logs.pass = &site.passLogs.try_emplace(&worker, device_.detail, site.traced).first->second;
    return logs;
}

const TextureObject& SiteRecorder::textureBehind(const Site& site) const {
    const TextureObject* texture = device_.textures.find(site.firstHandle);
    return texture != nullptr && texture->traced == site.traced.texture ? *texture : device_.textures.lastRefused();
}

/// It may be a view of the device's memory. Empty where there is none, or too much.
Buffer SiteRecorder::currentContents(const Site& site) const {
    const TextureObject& texture = textureBehind(site);
    if (!site.keeps || texture.traced != site.traced.texture || !texture.hasMemory()) return {};
    const std::vector<Range> rows = rowsOf(texture);
    if (rows.size() * rows[0].bytes > mostContentBytes) return {};
    return rows.size() == 1 ? viewOf(rows[0]) : packedCopy(rows);
}

void SiteRecorder::keepContents(Site& site) {
    const Buffer now = currentContents(site);
    const TextureObject& texture = textureBehind(site);
    const auto observeLimit = [&] {
        device_.recorder.observe(seen::CheckCutShort{seen::CheckCutShort::Reason::Contents}, site.traced.when.place);
    };
    if (now.empty() && site.keeps && texture.traced == site.traced.texture && texture.hasMemory()) observeLimit();
    if (now.empty()) return;
    if (const Upload* upload = texture.block ? texture.block->uploadAt(reachOf(texture, rowsOf(texture))) : nullptr)
        site.traced.source = upload->source;
    std::vector<Buffer>& contents = device_.recorder.trace.contents;
    const auto index = static_cast<std::size_t>(std::ranges::find(contents, now) - contents.begin());
    if (index == contents.size()) {
        if (contentBytes_ + now.size() > mostContentBytes) {
            observeLimit();
            return;
        }
        contentBytes_ += now.size();
        contents.push_back(lastingCopy(now));
    }
    site.traced.contents = index;
}

void SiteRecorder::keepPass(Site& site) {
    FetchPass pass{.launch = site.lastLaunch, .contents = device_.detail.keepBytes(currentContents(site).view())};
    Bytes records;
    for (auto& [worker, log] : std::exchange(site.passLogs, {})) log.moveInto(pass, records);
    pass.records = Buffer(std::move(records));
    std::vector<FetchPass>& passes = device_.detail.gathered.passes;
    site.passes.push_back(passes.size());
    passes.push_back(std::move(pass));
}

void SiteRecorder::endLaunch() {
    std::ranges::sort(fresh_, {}, [](const Site* site) {
        return std::pair(site->traced.when.place.addresses, site->traced.texture);
    });
    for (Site* site : std::exchange(fresh_, {})) {
        keepContents(*site);
        std::uint64_t count = 0;
        for (const auto& [worker, log] : site->logs) count += log.count();
        keptFetches_ += std::min<std::uint64_t>(count, FetchLog::mostValues);
    }
    for (Site* site : std::exchange(inDetail_, {})) keepPass(*site);
    if (std::ranges::any_of(logsOfRun_, [](const auto& entry) { return entry.second->isInLockstep; })) {
        for (const auto& [site, count] : countsOfLaunch()) ++site->launchesBesideLockstep;
    }
    logsOfRun_.clear();
}

SiteRecorder::Counts SiteRecorder::countsOfLaunch() const {
    Counts counts;
    for (const auto& [log, site] : logsOfRun_) counts[site] += log->countOfRun();
    return counts;
}

void SiteRecorder::addAgain(const Counts& counts) {
    for (const auto& [site, count] : counts) {
        ++site->traced.when.times;
        site->logs.begin()->second.addCount(count);
    }
}

void SiteRecorder::takeBack(std::uint32_t launch) {
    for (const auto& [log, site] : std::exchange(logsOfRun_, {})) {
        log->takeBack(launch);
        if (std::exchange(site->lastLaunch, 0) == launch) --site->traced.when.times;
    }
    for (Site* site : std::exchange(inDetail_, {})) site->passLogs.clear();
    if (!std::exchange(fresh_, {}).empty())
        std::erase_if(sites_, [](const auto& entry) { return entry.second.traced.when.times == 0; });
}

/// A kernel has two forms, and so two sites for each of its fetches. They are joined later, by their line.
void SiteRecorder::countLaunchesOfBothForms() {
    std::map<std::pair<std::string, std::size_t>, std::uint64_t> threadByThread;
    for (const auto& [key, site] : sites_) {
        std::uint64_t& most = threadByThread[{site.traced.kernel, site.traced.texture}];
        if (!site.isInLockstep) most = std::max(most, site.traced.when.times - site.launchesBesideLockstep);
    }
    for (auto& [key, site] : sites_) {
        if (site.isInLockstep) site.traced.when.times += threadByThread[{site.traced.kernel, site.traced.texture}];
    }
}

void SiteRecorder::finish() {
    countLaunchesOfBothForms();
    std::vector<TracedSite>& traced = device_.recorder.trace.sites;
    for (auto& [key, site] : sites_) {
        FetchLog all(site.traced.function, site.keeps);
        for (const auto& [worker, log] : site.logs) all.merge(log);
        site.traced.count = all.count();
        site.traced.fetches = all.fetches();
        for (const std::size_t pass : site.passes) device_.detail.gathered.passes[pass].site = traced.size();
        traced.push_back(std::move(site.traced));
    }
}

} // namespace texelscope::emulator
