#include "model/texture_memory.hpp"

#include "base/recent_cache.hpp"
#include "model/setup.hpp"
#include "scenario/data/host_data.hpp"

#include "scenario/compression/packing.hpp"
#include <algorithm>

#include <tuple>

namespace texelscope {

namespace {

/// `pitch` and `slicePitch` are the target's.
void copyBox(const SourceBox& box, const Buffer& host, std::span<std::byte> target, std::size_t pitch,
             std::size_t slicePitch) {
    for (std::size_t z = 0; z < box.slices; ++z) {
        for (std::size_t y = 0; y < box.rows; ++y)
            std::copy_n(&host[box.first + z * box.slicePitch + y * box.pitch], box.rowBytes,
                        &target[z * slicePitch + y * pitch]);
    }
}

bool movesBytes(const Plan& plan, const Copy& copy) {
    return copyFault(plan, copy) == CopyFault::None && !sourceOf(copy, plan.storage).empty();
}

Bytes filledArray(const Plan& plan, const Buffer& host) {
    Bytes memory(plan.packedBytes());
    for (const Copy& copy : plan.copies) {
        if (!movesBytes(plan, copy)) continue;
        const SourceBox level = sourceOf(plan.plainCopy(copy.level), plan.storage);
        const auto [x, y, z] = landingOf(copy, plan.storage);
        copyBox(sourceOf(copy, plan.storage), host,
                std::span(memory).subspan(level.first + z * level.slicePitch + y * level.pitch + x), level.pitch,
                level.slicePitch);
    }
    return memory;
}

/// The copy lays its rows out by one pitch, and the texture looks for them by its own.
Bytes filledMemory(const Plan& plan, const Buffer& host) {
    checkDataBytes(plan.allocatedBytes - plan.offset, "the device memory");
    Bytes allocation(std::max(plan.allocatedBytes - plan.offset, plan.packedBytes()));
    const Copy& copy = plan.copies[0];
    if (movesBytes(plan, copy))
        copyBox(sourceOf(copy, plan.storage), host, std::span(allocation).subspan(Plan::memoryOffset(copy)),
                copy.dstPitch, 0);
    SourceBox seen = sourceOf(plan.plainCopy(0), plan.storage);
    seen.pitch = plan.pitch;
    Bytes texels(plan.packedBytes());
    copyBox(seen, Buffer(std::move(allocation)), texels, seen.rowBytes, 0);
    return texels;
}

} // namespace

Buffer textureMemory(const Scenario& scenario) {
    Buffer stored = storedMemory(scenario);
    const StorageFormat storage = storageOf(scenario);
    if (storage.isPlain()) return stored;
    const std::vector<Level> levels = textureLevels(scenario);
    static RecentCache<std::tuple<StorageFormat, std::vector<Level>, Buffer>, Buffer> cache(
        2, [](const auto& /*key*/, const Buffer& made) -> const void* { return made.data(); });
    return cache.get({storage, levels, stored}, [&] { return unpackLevels(storage, levels, stored); });
}

Buffer storedMemory(const Scenario& scenario) {
    const Plan plan = planFor(scenario, {});
    Buffer host = stagedBytes(scenario, plan);
    if (plan.fillsEverything) return host;

    static RecentCache<std::pair<Plan, Buffer>, Buffer> cache(
        1, [](const auto& /*key*/, const Buffer& made) -> const void* { return made.data(); });
    return cache.get({plan, host},
                     [&] { return Buffer(plan.isArray() ? filledArray(plan, host) : filledMemory(plan, host)); });
}

} // namespace texelscope
