#include "emulator/device/pointers.hpp"

#include "emulator/checks/leftovers.hpp"
#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

struct Description {
    Address address = 0;
    std::optional<std::size_t> bytesLeft;
    texelscope_rt::TypeFacts type{};
};

/// The newest first. A 3D copy's two sides are described some time before the call.
thread_local std::array<Description, 4> descriptions;

std::size_t bytesLeftIn(const Range& range, Address address) {
    return range.contains(address) ? range.end() - address : 0;
}

void identifyBlock(const Device& device, Pointee& found) {
    const BlockPointer block = found.block = device.memory.blockAround(found.address);
    if (!block) {
        found.problem = BadArgument::Reason::WildPointer;
        return;
    }
    found.kind = block->kind;
    found.seen = block->seen();
    found.bytesLeft = bytesLeftIn(block->range, found.address);
    if (block->freedAt) found.problem = BadArgument::Reason::FreedPointer;
    else if (block->kind == MemoryKind::Array) found.problem = BadArgument::Reason::ArrayForPointer;
}

void identifyOnHost(Device& device, Pointee& found) {
    if (const Variable* variable = device.variables.holding(found.address)) {
        found.kind = variable->isHostCopy() ? MemoryKind::Host : variable->kind;
        found.bytesLeft = bytesLeftIn(variable->range, found.address);
        if (!variable->isHostCopy()) return;
        found.seen = variable->seen();
        found.seen.kind = SeenMemory::Kind::HostCopyOfVariable;
    } else if (heapMemory.contains(found.address)) {
        const HeapHeader& header = heapHeaderAt(found.address);
        found.bytesLeft = bytesLeftIn(header.data(), found.address);
        found.seen = header.seen(device.modules);
    }
}

} // namespace

void Pointee::requireUsable(Operand operand) const {
    if (!problem) return;
    using enum BadArgument::Reason;
    const bool isHandle = problem == UnsetArray || problem == PointerForArray || problem == FreedArray ||
                          problem == MipmapForArray || problem == ArrayForMipmap;
    reject({*problem, operand, seen}, isHandle ? cudaErrorInvalidResourceHandle : cudaErrorInvalidValue);
}

Pointee identify(Device& device, const void* pointer) {
    Pointee found{.address = addressOf(pointer)};
    if (pointer == nullptr || isUnsetPointer(pointer)) {
        found.problem = pointer == nullptr ? BadArgument::Reason::NullPointer : BadArgument::Reason::UnsetPointer;
        return found;
    }
    if (const auto* described = std::ranges::find(descriptions, found.address, &Description::address);
        described != descriptions.end()) {
        found.type = described->type;
        found.bytesLeft = described->bytesLeft;
    }
    if (cudaMemory.contains(found.address)) identifyBlock(device, found);
    else identifyOnHost(device, found);
    return found;
}

Pointee identifyUsable(Device& device, const void* pointer, Operand operand) {
    Pointee found = identify(device, pointer);
    found.requireUsable(operand);
    return found;
}

void describePointer(Address address, std::optional<std::size_t> bytesLeft, texelscope_rt::TypeFacts type) {
    std::ranges::rotate(descriptions, descriptions.end() - 1);
    descriptions[0] = {address, bytesLeft, type};
}

void forgetDescriptions() { descriptions = {}; }

std::optional<ScalarType> scalarTypeOf(texelscope_rt::TypeFacts facts) {
    using enum texelscope_rt::NumberKind;
    if (facts.kind == Unknown) return std::nullopt;
    if (facts.kind == Float) return scalarType(ChannelKind::Float, 8 * facts.scalarBytes);
    return scalarType(facts.kind == Signed ? ChannelKind::Signed : ChannelKind::Unsigned, 8 * facts.scalarBytes);
}

} // namespace texelscope::emulator
