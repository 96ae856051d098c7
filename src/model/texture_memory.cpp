#include "model/texture_memory.hpp"

#include "base/recent_cache.hpp"
#include "model/setup.hpp"

namespace texelscope {

namespace {

/// A legacy copy that succeeds is a plain copy of the one slice.
ArrayCopy asBox(const Plan& plan, const ArrayCopy& copy) {
    const Extent size = plan.levels[0].size;
    return copy.legacyBytes ? ArrayCopy{0, 0, size[0] * plan.format.bytes(), size[1], {}, size} : copy;
}

void applyCopy(const Plan& plan, const ArrayCopy& copy, const Buffer& host, Bytes& memory) {
    const std::size_t texelBytes = plan.format.bytes();
    if (copy.extent[0] == 0 || copy.extent[1] == 0) return;
    for (std::size_t z = 0; z < copy.extent[2]; ++z) {
        for (std::size_t y = 0; y < copy.extent[1]; ++y) {
            const std::size_t target =
                plan.levels[copy.level].index(copy.dstPos[0], copy.dstPos[1] + y, copy.dstPos[2] + z);
            std::memcpy(&memory[target * texelBytes], &host[copy.hostOffset + (z * copy.srcRows + y) * copy.srcPitch],
                        copy.extent[0] * texelBytes);
        }
    }
}

} // namespace

Buffer textureMemory(const Scenario& scenario) {
    const Plan plan = planFor(scenario, {});
    Buffer host = stagedBytes(scenario, plan);
    const std::size_t total = plan.levels.back().endByte(plan.format);
    if (plan.pitch < plan.rowBytes) return Buffer(Bytes(total));
    if (plan.fillsEverything) return host;

    static RecentCache<std::pair<Plan, Buffer>, Buffer> cache(1);
    return cache.get({plan, host}, [&] {
        Bytes memory(total);
        for (const ArrayCopy& copy : plan.copies) {
            if (copyFault(plan, copy) == CopyFault::None) applyCopy(plan, asBox(plan, copy), host, memory);
        }
        return Buffer(std::move(memory));
    });
}

} // namespace texelscope
