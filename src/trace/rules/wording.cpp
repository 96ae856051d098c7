#include "base/enum_table.hpp"
#include "trace/rules/fact_rules.hpp"

namespace texelscope::rules {

namespace {

struct OperandName {
    seen::Operand id;
    std::string_view name;
};

constexpr auto operandNames = std::to_array<OperandName>({
    {seen::Operand::Only, "its argument"},
    {seen::Operand::First, "the first argument"},
    {seen::Operand::Second, "its second argument"},
    {seen::Operand::Third, "its third argument"},
    {seen::Operand::Destination, "the destination"},
    {seen::Operand::Source, "the source"},
    {seen::Operand::Array, "the array"},
    {seen::Operand::Memory, "the memory"},
    {seen::Operand::Channels, "the channel descriptor"},
    {seen::Operand::Resource, "the cudaResourceDesc"},
    {seen::Operand::ResourceArray, "the resource's array"},
    {seen::Operand::ResourceMipmap, "the resource's mipmap"},
    {seen::Operand::ResourcePointer, "the resource's devPtr"},
    {seen::Operand::TextureReference, "the texture reference"},
    {seen::Operand::SurfaceReference, "the surface reference"},
    {seen::Operand::FirstEvent, "the first event"},
    {seen::Operand::SecondEvent, "the second event"},
});
static_assert(describesEveryValue(operandNames), "each value needs a row, in the same order");

std::string originText(const SeenMemory& memory) {
    using enum SeenMemory::Kind;
    switch (memory.kind) {
    case Unknown: return "";
    case Array: return fmt::format("the array is allocated here, with {}", bytesText(memory.bytes));
    case Block:
        if (memory.rows.pitch == 0)
            return fmt::format("the memory is allocated here, with {}", bytesText(memory.bytes));
        return fmt::format("the memory is allocated here, with rows of {} that lie {} bytes apart",
                           bytesText(memory.rows.rowBytes), memory.rows.pitch);
    case HostHeap:
        if (memory.isFreed) return "the host's block is allocated here, and has been freed since";
        return fmt::format("the host's block is allocated here, with {}", bytesText(memory.bytes));
    case KernelHeap: return "a thread allocates it here";
    case HostCopyOfVariable:
        return fmt::format("{} is a device variable, and the host's own address for it is no device pointer; use "
                           "cudaMemcpyToSymbol or cudaMemcpyFromSymbol",
                           memory.name);
    case Variable:
    case Registered:
    case Shared:
    case DynamicShared: break;
    }
    return fmt::format("{} is declared here", nameOfVariable(memory));
}

} // namespace

Draft failedCall(const Context& context, FindingId id, std::string_view cause) {
    return error(id, "{} fails with {}: {}", context.observation.call, context.observation.status, cause)
        .stoppingWork();
}

std::string_view nameOf(seen::Operand operand) { return rowOf(operandNames, operand).name; }

std::string_view nameOfVariable(const SeenMemory& memory) {
    if (memory.kind == SeenMemory::Kind::DynamicShared) return "the dynamic shared memory";
    if (memory.kind == SeenMemory::Kind::Registered) return "the registered memory";
    return memory.name.empty() ? "the reference" : std::string_view(memory.name);
}

std::string_view verbOf(Use use) {
    constexpr std::array<std::string_view, 4> verbs{"reads", "writes", "atomically changes", "fetches"};
    return verbs.at(static_cast<std::size_t>(use));
}

std::string distanceOutside(const SeenMemory& memory, std::int64_t offset) {
    if (offset < 0) return fmt::format("{} before the start of", bytesText(static_cast<std::size_t>(-offset)));
    if (std::cmp_less_equal(offset, memory.bytes)) return "just past the end of";
    return fmt::format("{} past the end of", bytesText(static_cast<std::size_t>(offset) - memory.bytes));
}

bool looksLikeByteOffset(std::int64_t offset, std::size_t elementBytes, std::size_t room) {
    const auto bytes = static_cast<std::size_t>(offset);
    return elementBytes > 1 && offset > 0 && bytes % (elementBytes * elementBytes) == 0 && bytes / elementBytes < room;
}

Remark originOf(const SeenMemory& memory) { return {memory.madeAt, originText(memory), Remark::Role::Origin}; }

Remark declarationOf(const SeenMemory& variable) {
    return {variable.madeAt, "it is declared here", Remark::Role::Origin};
}

Remark freeingOf(const SeenMemory& memory) { return {memory.freedAt, "it is freed here"}; }

Remark launchOf(const Context& context) {
    return {context.observation.launchedAt, "the kernel is launched here", Remark::Role::Launch};
}

} // namespace texelscope::rules
