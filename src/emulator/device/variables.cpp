#include "emulator/device/variables.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

void Variables::add(const Variable& variable) {
    const std::scoped_lock lock(lock_);
    if (variable.kind == MemoryKind::Variable) device_.hostChecks.addDeviceVariable(variable.range);
    if (byAddress_.try_emplace(variable.range.first, variable).second)
        device_.ledger.addBlock(variable.range, variable.declaredAt);
}

bool Variables::remove(Address first) {
    const std::scoped_lock lock(lock_);
    return byAddress_.erase(first) > 0;
}

Variable* Variables::holding(Address address) {
    Variable* const nearest = near(address);
    return nearest != nullptr && nearest->range.contains(address) ? nearest : nullptr;
}

Variable& Variables::symbolAt(Address address) {
    Variable* const variable = holding(address);
    if (variable == nullptr || variable->range.first != address || variable->kind == MemoryKind::Pinned)
        reject({BadArgument::Reason::NoSuchSymbol}, cudaErrorInvalidSymbol);
    return *variable;
}

Variable* Variables::near(Address address) {
    constexpr std::size_t reach = 64;
    const std::shared_lock lock(lock_);
    const auto after = byAddress_.upper_bound(address);
    Variable* const before = after != byAddress_.begin() ? &std::prev(after)->second : nullptr;
    const std::size_t pastBefore = before == nullptr ? reach : address - std::min(address, before->range.end() - 1);
    const std::size_t shortOfAfter = after == byAddress_.end() ? reach : after->first - address;
    if (std::min(pastBefore, shortOfAfter) >= reach) return nullptr;
    return pastBefore <= shortOfAfter ? before : &after->second;
}

} // namespace texelscope::emulator
