#include "emulator/lockstep/whole_reads.hpp"

#include "emulator/device/device.hpp"
#include "emulator/device/filled.hpp"

namespace texelscope::emulator {

const WholeReads::Buffer* WholeReads::known(Address address) const {
    const auto next = buffers_.upper_bound(address);
    return next != buffers_.end() && next->second.range.contains(address) ? &next->second : nullptr;
}

WholeReads::Buffer WholeReads::lookUp(Address address) const {
    Device& device = worker_.device;
    const RunningLaunch& launch = *worker_.launch;
    const auto mayBeWhole = [&](const Range& range) {
        return launch.isInOrderWithAll && !launch.recordsDetail && !launch.kernel.lockstep.mayWrite(range);
    };
    if (const BlockPointer block = device.memory.blockAround(address)) {
        const Range& range = block->range;
        // The host may use one part of a mapped block while a kernel reads another.
        if (!deviceMemory.contains(address) || !mayBeWhole(range) || !block->hasDataInAll(range)) return {range};
        const std::atomic_ref isKnownFilled(block->isKnownFilled);
        if (!isKnownFilled && filled::hasAll(range)) isKnownFilled = true;
        return {range, isKnownFilled};
    }
    const Variable* const variable = device.variables.holding(address);
    if (variable == nullptr) return {{pageOf(address), pageBytes}};
    return {variable->range, variable->kind == MemoryKind::Variable && !variable->isHostCopy() &&
                                 !variable->awaitsValue && mayBeWhole(variable->range)};
}

WholeReads::Buffer WholeReads::around(Address address) {
    if (const Buffer* const buffer = known(address)) return *buffer;
    const Buffer found = lookUp(address);
    if (!found.range.contains(address)) return {};
    if (found.isReadWhole || cudaMemory.contains(address)) buffers_[found.range.end()] = found;
    return found;
}

bool WholeReads::isReadWhole(Address address) const {
    const Buffer* const buffer = known(address);
    return buffer != nullptr && buffer->isReadWhole;
}

std::vector<Range> WholeReads::all() const {
    std::vector<Range> ranges;
    for (const auto& [end, buffer] : buffers_) {
        if (buffer.isReadWhole) ranges.push_back(buffer.range);
    }
    return ranges;
}

} // namespace texelscope::emulator
