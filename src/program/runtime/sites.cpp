#include "program/runtime/sites.hpp"

#include "base/limits.hpp"
#include "program/runtime/ending.hpp"
#include "program/runtime/kernel_checks.hpp"
#include "program/runtime/pointers.hpp"
#include "scenario/compression/packing.hpp"
#include "scenario/surface/surface_functions.hpp"
#include "trace/scenarios.hpp"

#include <sys/mman.h>

namespace texelscope::runtime {

namespace {

constexpr std::size_t sitesThatKeep = 512;
constexpr std::size_t mostContentBytes = 256 * limits::mebibyte;

static_assert(static_cast<int>(texelscope_rt::Function::SurfCubemapLayered) ==
                  static_cast<int>(Function::SurfCubemapLayeredread),
              "abi.h must list the functions as the table does");

struct Site {
    TracedSite traced;
    bool keeps = false;
    std::uint32_t lastLaunch = 0;
    std::uint64_t firstHandle = 0; ///< the lowest in its last launch
    std::map<const Worker*, FetchLog> logs;
    std::map<const Worker*, PassLog> passLogs; ///< of the running launch
    std::vector<std::size_t> passes;           ///< in the detail
};

struct Sites {
    std::mutex lock;
    std::map<std::tuple<Address, std::size_t, std::string>, Site> all;
    std::map<std::tuple<std::uint64_t, Function, int>, Binding> bindings;
    std::map<std::uint64_t, Buffer> packed;
    std::vector<Site*> fresh;
    std::vector<Site*> watched;
    std::size_t settledCount = 0;
    std::size_t contentBytes = 0;
};
Sites& sites() { return immortal<Sites>(); }

Buffer viewOf(const Range& range) {
    return {std::shared_ptr<const std::byte>(std::shared_ptr<void>(), at(range.first)), range.bytes};
}

/// The stretches of memory that hold the texels, each with no padding.
std::vector<Range> rowsOf(const TextureObject& texture) {
    const Scenario scenario = scenarioOf(texture.setup);
    const StorageFormat storage = storageOf(scenario);
    const std::optional<std::size_t> pitch = texture.setup.resource.pitchInBytes;
    if (!pitch) return {{texture.first, bytesOfLevels(storage, hostLevels(scenario))}};
    std::vector<Range> rows;
    rows.reserve(texture.setup.size[1]);
    for (std::size_t y = 0; y < texture.setup.size[1]; ++y)
        rows.push_back({texture.first + y * *pitch, storage.rowBytes(texture.setup.size[0])});
    return rows;
}

Buffer packedCopy(const std::vector<Range>& rows) {
    Bytes bytes;
    bytes.reserve(rows.size() * rows[0].bytes);
    for (const Range& row : rows) bytes.insert(bytes.end(), at(row.first), at(row.end()));
    return Buffer(std::move(bytes));
}

bool isFilled(const TextureObject& texture, std::vector<Range> rows) {
    if (!texture.block) return true;
    if (const auto covered = texture.setup.resource.sizeInBytes) rows[0].bytes = std::min(rows[0].bytes, *covered);
    return std::ranges::all_of(rows, isOrdinary);
}

Buffer texelsOf(TextureObject& texture, std::uint64_t handle, const Scenario& scenario,
                const std::vector<Range>& rows) {
    const StorageFormat storage = storageOf(scenario);
    const bool contiguous = rows.size() == 1 || rows[1].first == rows[0].end();
    if (storage.isPlain() && contiguous) return viewOf({texture.first, rows.size() * rows[0].bytes});
    Buffer& packed = sites().packed[handle];
    if (!packed.empty()) return packed;
    if (storage.isPlain()) return packed = packedCopy(rows);
    // Only copies can write to compressed blocks, so they are decoded once for each.
    const bool lasts = storage.family == KindFamily::Blocks;
    if (!lasts || texture.decoded.empty() ||
        std::exchange(texture.decodedVersion, texture.block->version) != texture.block->version)
        texture.decoded = unpackLevels(storage, hostLevels(scenario), packedCopy(rows));
    return packed = texture.decoded;
}

void bind(Binding& binding, std::uint64_t handle, Function function, int component) {
    TextureObject* const texture = textureFor(handle);
    const bool usable = texture != nullptr && texture->state != TextureObject::State::Unbound && !texture->onHost &&
                        !(texture->block && texture->block->freedAt) &&
                        texture->isSurface == info(function).readsSurface();
    if (!usable) return;
    binding.texture = texture;
    Scenario scenario = scenarioOf(texture->setup);
    scenario.fetch = {.function = function, .component = component};
    binding.storage = storageOf(scenario);
    const std::vector<Range> rows = rowsOf(*texture);
    if (rows.size() * rows[0].bytes > memoryLimit() / 2) requireMemory(rows.size() * rows[0].bytes);
    texture->knownFilled = texture->knownFilled || isFilled(*texture, rows);
    binding.isSound = texture->knownFilled && texture->state == TextureObject::State::Live;
    if (texture->isSurface) {
        binding.surface = surfaceShape(scenario);
        return;
    }
    // What a size that is too large adds lies outside the block. The rules report a fetch there, and it gives 0.
    if (scenario.resource.sizeInBytes > rows[0].bytes) scenario.resource.sizeInBytes.reset();
    binding.quick.emplace(binding.sampler.emplace(scenario, texelsOf(*texture, handle, scenario, rows)));
}

FetchType fetchTypeOf(const texelscope_rt::FetchForm& form) {
    const std::optional<ScalarType> scalar = scalarTypeOf(form.type);
    if (scalar && info(*scalar).inTextures) return typeHolding(*scalar, form.type.bytes / form.type.scalarBytes);
    // A surface moves any other type as its bits.
    const std::size_t bytes = std::min<std::size_t>(form.type.bytes, sizeof(std::uint32_t));
    return typeHolding(*scalarType(ChannelKind::Unsigned, static_cast<int>(8 * bytes)), form.type.bytes / bytes);
}

Site& siteFor(const Worker& worker, Address caller, std::size_t texture, const texelscope_rt::FetchForm& form) {
    const auto [entry, isNew] = sites().all.try_emplace({caller, texture, worker.grid->kernel.name});
    Site& site = entry->second;
    if (isNew) {
        site.traced = {.when = {{{caller}}, recorder().step, 0},
                       .texture = texture,
                       .kernel = worker.grid->kernel.name,
                       .function = static_cast<Function>(form.function),
                       .type = fetchTypeOf(form),
                       .component = form.component,
                       .writes = form.writes};
        if (info(site.traced.function).readsSurface())
            site.traced.boundaryMode = std::min(static_cast<BoundaryMode>(form.boundaryMode), BoundaryMode::Trap);
        site.keeps = sites().settledCount < sitesThatKeep;
        sites().fresh.push_back(&site);
    }
    if (std::exchange(site.lastLaunch, worker.grid->number) != worker.grid->number) {
        ++site.traced.when.times;
        site.firstHandle = std::numeric_limits<std::uint64_t>::max();
        if (worker.watched && site.keeps) sites().watched.push_back(&site);
    }
    return site;
}

const TextureObject& textureBehind(const Site& site) {
    const TextureObject* texture = textureFor(site.firstHandle);
    return texture != nullptr && texture->traced == site.traced.texture ? *texture : lastRefusedTexture();
}

/// It may be a view of the device's memory. Empty where there is none, or too much.
Buffer currentContents(const Site& site) {
    const TextureObject& texture = textureBehind(site);
    if (!site.keeps || texture.traced != site.traced.texture || texture.onHost ||
        (texture.block && texture.block->freedAt))
        return {};
    const std::vector<Range> rows = rowsOf(texture);
    if (rows.size() * rows[0].bytes > mostContentBytes) return {};
    return rows.size() == 1 ? viewOf(rows[0]) : packedCopy(rows);
}

void keepPass(Site& site) {
    FetchPass pass{.launch = site.lastLaunch, .contents = keepBytes(currentContents(site).view())};
    Bytes records;
    for (auto& [worker, log] : std::exchange(site.passLogs, {})) log.moveInto(pass, records);
    pass.records = Buffer(std::move(records));
    site.passes.push_back(detail().passes.size());
    detail().passes.push_back(std::move(pass));
}

/// In huge pages, since faulting small ones in would take longer than a launch that reads them.
Buffer lastingCopy(const Buffer& bytes) {
    if (bytes.size() < hugePage) return Buffer(bytes.copy());
    const Range room = reserve({0, roundUp(bytes.size(), hugePage) + hugePage});
    const Range copy{roundUp(room.first, hugePage), bytes.size()};
    ::madvise(at(room.first), room.bytes, MADV_HUGEPAGE);
    std::memcpy(at(copy.first), bytes.data(), copy.bytes);
    return viewOf(copy);
}

void keepContents(Site& site) {
    const Buffer now = currentContents(site);
    if (now.empty()) return;
    if (const BlockPointer& block = textureBehind(site).block) site.traced.source = block->source;
    std::vector<Buffer>& contents = recorder().trace.contents;
    const auto index = static_cast<std::size_t>(std::ranges::find(contents, now) - contents.begin());
    if (index == contents.size()) {
        if (sites().contentBytes + now.size() > mostContentBytes) return;
        sites().contentBytes += now.size();
        contents.push_back(lastingCopy(now));
    }
    site.traced.contents = index;
}

} // namespace

Range Binding::bytesOf(const Tap& tap) const {
    const Extent texel{static_cast<std::size_t>(tap.texel[0]), static_cast<std::size_t>(tap.texel[1]),
                       static_cast<std::size_t>(tap.texel[2])};
    const std::size_t pitch = texture->setup.resource.pitchInBytes.value_or(0);
    if (pitch != 0) return {texture->first + texel[1] * pitch + texel[0] * storage.blockBytes, storage.blockBytes};
    if (storage.blockSide > 1)
        return {texture->first + blockOffset(storage, sampler->levels(), tap.level, texel), storage.blockBytes};
    return {texture->first + sampler->levels()[tap.level].index(texel[0], texel[1], texel[2]) * storage.blockBytes,
            storage.blockBytes};
}

BoundSite bindSite(Worker& worker, Address caller, std::uint64_t handle, texelscope_rt::FetchForm form) {
    const std::scoped_lock lock(sites().lock);
    const auto function = static_cast<Function>(form.function);
    const int component = form.component % 4;
    const auto [entry, isNew] = sites().bindings.try_emplace({handle, function, component});
    Binding& binding = entry->second;
    if (isNew) bind(binding, handle, function, component);
    BoundSite bound{caller, handle, &binding, binding.isSound && binding.quick ? &*binding.quick : nullptr};
    // The rules can still tell what else would be wrong with a texture that CUDA refused.
    const TextureObject* texture = textureFor(handle);
    const bool hasNone = texture == nullptr || texture->state == TextureObject::State::Unbound;
    if (hasNone ? info(function).readsSurface() : binding.texture == nullptr) return bound;
    const std::optional<std::size_t> traced = (hasNone ? lastRefusedTexture() : *texture).traced;
    if (!traced) return bound;
    Site& site = siteFor(worker, caller, *traced, form);
    site.firstHandle = std::min(site.firstHandle, handle);
    bound.log = &site.logs.try_emplace(&worker, function, site.keeps).first->second;
    bound.isMasked = isMaskedSite(caller, *traced);
    if (bound.isMasked) bound.unchecked = nullptr;
    if (!worker.watched || !site.keeps) return bound;
    bound.pass = &site.passLogs.try_emplace(&worker, site.traced).first->second;
    bound.unchecked = nullptr;
    return bound;
}

void endLaunchForSites() {
    std::ranges::sort(sites().fresh, {}, [](const Site* site) {
        return std::pair(site->traced.when.place.addresses, site->traced.texture);
    });
    for (Site* site : std::exchange(sites().fresh, {})) keepContents(*site);
    for (Site* site : std::exchange(sites().watched, {})) keepPass(*site);
    sites().settledCount = sites().all.size();
    sites().bindings.clear();
    sites().packed.clear();
}

void addSitesTo(Trace& trace) {
    for (auto& [key, site] : sites().all) {
        FetchLog all(site.traced.function, site.keeps);
        for (const auto& [worker, log] : site.logs) all.merge(log);
        site.traced.count = all.count();
        site.traced.fetches = all.fetches();
        for (const std::size_t pass : site.passes) detail().passes[pass].site = trace.sites.size();
        trace.sites.push_back(std::move(site.traced));
    }
}

} // namespace texelscope::runtime
