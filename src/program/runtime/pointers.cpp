#include "program/runtime/pointers.hpp"

#include "program/runtime/calls.hpp"
#include "program/runtime/heap.hpp"

namespace texelscope::runtime {

namespace {

struct Description {
    Address address = 0;
    std::size_t bytesLeft = 0;
    texelscope_rt::TypeFacts type{};
};

/// The newest first. A 3D copy's two sides are described some time before the call.
thread_local std::array<Description, 4> descriptions;

void identifyBlock(Pointee& found, std::string_view role) {
    const BlockPointer block = found.block = blockAround(found.address);
    if (!block) reject(cudaErrorInvalidValue, "{} points far outside every block of device memory", role);
    found.kind = block->kind;
    found.origin = {block->origin()};
    if (block->freedAt) {
        throw Refusal{cudaErrorInvalidValue,
                      fmt::format("{} points to memory that has been freed", role),
                      FindingId::MemoryFreed,
                      {{*block->freedAt, "it is freed here"}, block->origin()}};
    }
    if (block->kind == MemoryKind::Array) {
        throw Refusal{
            cudaErrorInvalidValue,
            fmt::format("{} is a cudaArray_t, which is a handle and not the address of the texels. Arrays have "
                        "calls of their own, such as cudaMemcpy2DToArray and cudaFreeArray",
                        role),
            FindingId::CallInvalid, found.origin};
    }
    found.bytesLeft = block->range.contains(found.address) ? block->range.end() - found.address : 0;
}

void identifyOnHost(Pointee& found) {
    if (const Variable* variable = variableAt(found.address)) {
        const bool isHostCopy = variable->kind == MemoryKind::Variable && !variable->addressWasAsked;
        found.kind = isHostCopy ? MemoryKind::Host : variable->kind;
        found.bytesLeft = variable->range.end() - found.address;
        if (isHostCopy)
            found.origin = {
                {variable->declaredAt, fmt::format("{} is a device variable, and the host's own address for it is no "
                                                   "device pointer; use cudaMemcpyToSymbol or cudaMemcpyFromSymbol",
                                                   variable->name)}};
    } else if (heapMemory.contains(found.address)) {
        const HeapHeader& header = heapHeaderAt(found.address);
        found.bytesLeft = header.data().contains(found.address) ? header.data().end() - found.address : 0;
        found.origin = {{{{header.allocatedAt}},
                         header.freed
                             ? "the host's block is allocated here, and has been freed since"
                             : fmt::format("the host's block is allocated here, with {}", bytesText(header.bytes))}};
    }
}

} // namespace

Pointee identify(const void* pointer, std::string_view role) {
    Pointee found{.address = addressOf(pointer)};
    if (pointer == nullptr || looksUninitialized(static_cast<const void*>(&pointer))) {
        throw Refusal{
            .cause = fmt::format("{} {}. If cudaMalloc was to set it, check that the call ran, that it succeeded, and "
                                 "that it was given this variable's address and not a copy's",
                                 role, pointer == nullptr ? "is a null pointer" : "was never given a value"),
            .mayFollow = true};
    }
    if (const auto* described = std::ranges::find(descriptions, found.address, &Description::address);
        described != descriptions.end()) {
        found.type = described->type;
        if (described->bytesLeft != std::numeric_limits<std::size_t>::max()) found.bytesLeft = described->bytesLeft;
    }
    if (cudaMemory.contains(found.address)) identifyBlock(found, role);
    else identifyOnHost(found);
    return found;
}

void requireNotFreed(const Block& block) {
    if (!block.freedAt) return;
    throw Refusal{.cause = block.freedByReset
                               ? "cudaDeviceReset has freed this memory already, so this call does nothing"
                               : "this memory has been freed already. If a destructor frees it, its object was copied, "
                                 "as passing one to a kernel does",
                  .id = FindingId::MemoryFreed,
                  .related = {{*block.freedAt, "it is first freed here"}, block.origin()},
                  .isHarmless = block.freedByReset};
}

void requireCudaMemory(const Pointee& pointee, std::string_view role, std::string_view advice) {
    if (pointee.isKnownToCuda()) return;
    throw Refusal{cudaErrorInvalidValue,
                  fmt::format("{} is the host's memory, where the device's is wanted. {}", role, advice),
                  FindingId::HostPointerOnDevice, pointee.origin};
}

void forgetDescriptions() { descriptions = {}; }

std::optional<ScalarType> scalarTypeOf(texelscope_rt::TypeFacts facts) {
    using enum texelscope_rt::NumberKind;
    if (facts.kind == Unknown) return std::nullopt;
    if (facts.kind == Float) return scalarType(ChannelKind::Float, 8 * facts.scalarBytes);
    return scalarType(facts.kind == Signed ? ChannelKind::Signed : ChannelKind::Unsigned, 8 * facts.scalarBytes);
}

} // namespace texelscope::runtime

void texelscopeDescribe(const void* address, size_t bytesLeft, texelscope_rt::TypeFacts type) {
    using namespace texelscope::runtime;
    std::ranges::rotate(descriptions, descriptions.end() - 1);
    descriptions[0] = {addressOf(address), bytesLeft, type};
}
