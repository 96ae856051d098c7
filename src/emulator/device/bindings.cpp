#include "emulator/device/bindings.hpp"

#include "emulator/device/device.hpp"
#include "emulator/device/filled.hpp"
#include "scenario/compression/packing.hpp"
#include "scenario/surface/surface_functions.hpp"
#include "trace/coverage.hpp"
#include "trace/scenarios.hpp"

#include <ranges>

namespace texelscope::emulator {

namespace {

bool isFilled(const TextureObject& texture, std::vector<Range> rows) {
    if (!texture.block) return true;
    if (const auto covered = texture.setup.resource.sizeInBytes) rows[0].bytes = std::min(rows[0].bytes, *covered);
    return std::ranges::all_of(rows, [&](const Range& row) {
        return row.bytes == 0 || (texture.block->hasDataInAll(row) && filled::hasAll(row));
    });
}

} // namespace

Range Binding::bytesOf(const Tap& tap) const {
    const std::size_t pitch = texture->setup.resource.pitchInBytes.value_or(0);
    return {texture->first + offsetOfTap(tap, storage, sampler->levels(), pitch), storage.blockBytes};
}

SurfacePlace Binding::surfacePlaceOf(const ArgumentWords& words) const {
    SurfacePlace place{};
    for (std::size_t k = 0; k < arguments.size(); ++k)
        place[placeAxis(arguments[k])] = static_cast<std::int32_t>(words[k]);
    return place;
}

Buffer Bindings::texelsOf(TextureObject& texture, const Scenario& scenario, const std::vector<Range>& rows) {
    const StorageFormat storage = storageOf(scenario);
    const bool contiguous = rows.size() == 1 || rows[1].first == rows[0].end();
    if (storage.isPlain() && contiguous) return viewOf({texture.first, rows.size() * rows[0].bytes});
    Buffer& packed = packed_[&texture];
    if (!packed.empty()) return packed;
    if (storage.isPlain()) return packed = packedCopy(rows);
    // Only copies can write to compressed blocks, so they are decoded once for each.
    const bool lasts = storage.family == KindFamily::Blocks;
    if (!lasts || texture.decoded.empty() ||
        std::exchange(texture.decodedVersion, texture.block->version) != texture.block->version)
        texture.decoded = unpackLevels(storage, hostLevels(scenario), packedCopy(rows));
    return packed = texture.decoded;
}

const Binding& Bindings::bind(const RunningLaunch& launch, std::uint64_t handle, const texelscope_rt::FetchForm& form) {
    const std::scoped_lock lock(lock_);
    const Function function = functionOf(form);
    const int component = form.component % 4;
    const auto [entry, isNew] = bindings_.try_emplace({handle, function, component});
    Binding& binding = entry->second;
    TextureObject* const texture = device_.textures.find(handle);
    if (!isNew || texture == nullptr || !texture->hasMemory() || texture->isSurface != info(function).readsSurface())
        return binding;
    binding.texture = texture;
    binding.arguments = argumentsOf(function);
    Scenario scenario = scenarioOf(texture->setup);
    scenario.fetch = {.function = function, .component = component};
    binding.storage = storageOf(scenario);
    const std::vector<Range> rows = rowsOf(*texture);
    const std::size_t bytes = rows.size() * rows[0].bytes;
    if (bytes > device_.options.memoryLimit) device_.memory.requireRoomFor(bytes);
    texture->knownFilled = texture->knownFilled || isFilled(*texture, rows);
    binding.isSound = texture->knownFilled && texture->state == TextureObject::State::Live;
    if (texture->isSurface) {
        binding.surface = surfaceShape(scenario);
        return binding;
    }
    if (texture->block) {
        const Range covered = reachOf(*texture, rows);
        binding.isFollowed = !binding.isSound || texture->block->isSharedInParts || launch.search.isMixed(covered) ||
                             device_.waits.isBeingChanged(launch.queued.stream, covered);
        if (!binding.isFollowed && covered.bytes != 0 && !unfollowed_.contains(handle)) {
            UsedBytes& use = unfollowed_[handle] = {.isPlain = true, .isRough = true};
            for (const Range& row : rows) use.bytes.add({row.first, std::min(row.bytes, covered.bytes)});
        }
    }
    // What a size that is too large adds lies outside the block. The rules report a fetch there, and it gives 0.
    if (scenario.resource.sizeInBytes > rows[0].bytes) scenario.resource.sizeInBytes.reset();
    binding.quick.emplace(binding.sampler.emplace(scenario, texelsOf(*texture, scenario, rows)));
    if (launch.isInLockstep) binding.layout = quickLayout(*binding.sampler);
    return binding;
}

std::vector<UsedBytes> Bindings::unfollowed() const {
    const auto all = unfollowed_ | std::views::values;
    return {all.begin(), all.end()};
}

std::vector<std::uint64_t> Bindings::handles() const {
    std::vector<std::uint64_t> used;
    used.reserve(bindings_.size());
    for (const auto& [key, binding] : bindings_) used.push_back(std::get<0>(key));
    return used;
}

void Bindings::endLaunch() {
    unfollowed_.clear();
    bindings_.clear();
    packed_.clear();
}

} // namespace texelscope::emulator
