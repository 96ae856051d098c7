#include "emulator/device/shared_memory.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

void resize(SharedVariable& variable, std::size_t bytes) {
    variable.range.bytes = variable.seen.bytes = bytes;
    variable.cells = {};
}

} // namespace

SharedMemory::SharedMemory(Device& device) : device_(device), slots_({0, mostVariables * slotBytes}) {
    // The variables must stay where they are, since a race that is not yet settled points to one.
    variables_.reserve(mostVariables);
    add({{SeenMemory::Kind::DynamicShared}});
}

void SharedMemory::add(const SharedDeclaration& declaration) {
    const Address first = addresses().first + variables_.size() * slotBytes + slotBytes / 2;
    variables_.push_back({.range = {first}, .elementBytes = declaration.elementBytes, .seen = declaration.seen});
    resize(variables_.back(), declaration.seen.bytes);
}

void SharedMemory::beginLaunch(std::size_t dynamicBytes) {
    for (const SharedDeclaration& declaration : std::span(device_.sharedDeclarations).subspan(variables_.size() - 1))
        add(declaration);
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
