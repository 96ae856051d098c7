#include "emulator/device/shared_memory.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

constexpr std::size_t mostVariables = 4096;

void resize(SharedVariable& variable, std::size_t bytes) {
    constexpr int widestCellBits = 4;
    variable.range.bytes = variable.seen.bytes = bytes;
    variable.cellBits = widestCellBits;
    variable.cells.assign(divideUp(bytes, 1U << widestCellBits), Cell());
}

} // namespace

SharedMemory::SharedMemory(Device& device) : device_(device), slots_({0, mostVariables * slotBytes}) {
    // The variables must stay where they are, since a race that is not yet settled points to one.
    variables_.reserve(mostVariables);
    add({SeenMemory::Kind::DynamicShared}, 0);
}

Address SharedMemory::add(SeenMemory seen, std::size_t elementBytes) {
    const Address first = addresses().first + variables_.size() * slotBytes + slotBytes / 2;
    variables_.push_back({.range = {first}, .elementBytes = elementBytes, .seen = std::move(seen)});
    resize(variables_.back(), variables_.back().seen.bytes);
    return first;
}

Address SharedMemory::addVariable(const char* name, std::size_t bytes, std::size_t elementBytes) {
    if (variables_.size() == mostVariables) device_.stopAsUncovered({seen::Uncovered::Feature::ManySharedVariables});
    if (bytes > launch_limits::sharedBytes)
        device_.stop(seen::NvccWouldRefuse{seen::NvccWouldRefuse::Reason::SharedTooLarge, name, bytes});
    return add({SeenMemory::Kind::Shared, bytes, device_.modules.here(), name}, elementBytes);
}

void SharedMemory::beginLaunch(std::size_t dynamicBytes) {
    variables_[0].used = false;
    if (variables_[0].range.bytes != dynamicBytes) resize(variables_[0], dynamicBytes);
}

std::vector<SharedArray> SharedMemory::arrays() const {
    std::vector<SharedArray> all;
    all.reserve(variables_.size());
    for (const SharedVariable& variable : variables_)
        all.push_back({variable.seen.name, variable.range.bytes, variable.elementBytes});
    return all;
}

} // namespace texelscope::emulator
