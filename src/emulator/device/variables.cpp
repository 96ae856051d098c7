#include "emulator/device/variables.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

void Variables::add(const Variable& variable) {
    const std::scoped_lock lock(lock_);
    if (!byAddress_.try_emplace(variable.range.first, variable).second) return;
    device_.ledger.addBlock(variable.range, variable.declaredAt);
    device_.buffers.add(variable, device_.launcher.endedCount());
}

void Variables::addHostCopy(Address onHost, Address onDevice) {
    const std::scoped_lock lock(lock_);
    const Variable& own = byAddress_.at(onDevice);
    if (own.kind == MemoryKind::Managed) return;
    const Variable copy{.name = own.name,
                        .range = {onHost, own.range.bytes},
                        .declaredAt = own.declaredAt,
                        .isReadOnly = own.isReadOnly,
                        .onDevice = onDevice};
    byAddress_.try_emplace(onHost, copy);
    if (own.isReadOnly) std::ranges::copy(own.firstValue, at(onHost));
    else device_.hostChecks.addDeviceVariable(copy.range);
}

void Variables::reset() {
    const std::scoped_lock lock(lock_);
    std::erase_if(byAddress_, [](const auto& entry) { return entry.second.kind == MemoryKind::Pinned; });
    for (auto& [first, variable] : byAddress_) {
        if (variable.kind == MemoryKind::Managed || variable.isHostCopy()) continue;
        if (variable.firstValue.empty()) std::memset(at(first), 0, variable.range.bytes);
        std::ranges::copy(variable.firstValue, at(first));
        variable.awaitsValue = variable.startsUnset;
    }
}

bool Variables::remove(Address first) {
    device_.repeats.forgetAll();
    const std::scoped_lock lock(lock_);
    return byAddress_.erase(first) > 0;
}

Variable* Variables::holding(Address address) {
    Variable* const nearest = near(address);
    return nearest != nullptr && nearest->range.contains(address) ? nearest : nullptr;
}

Variable& Variables::symbolAt(Address address) {
    Variable* const variable = holding(address);
    if (variable == nullptr || variable->range.first != address ||
        !(variable->isHostCopy() || variable->kind == MemoryKind::Managed))
        reject({BadArgument::Reason::NoSuchSymbol}, cudaErrorInvalidSymbol);
    return variable->isHostCopy() ? *holding(variable->onDevice) : *variable;
}

std::vector<const Variable*> Variables::in(const Range& range) {
    const std::shared_lock lock(lock_);
    std::vector<const Variable*> found;
    auto next = byAddress_.upper_bound(range.first);
    if (next != byAddress_.begin()) --next;
    for (; next != byAddress_.end() && next->first < range.end(); ++next) {
        if (next->second.range.overlaps(range)) found.push_back(&next->second);
    }
    return found;
}

Range Variables::gapAround(Range range, Address address) {
    const std::shared_lock lock(lock_);
    const auto after = byAddress_.upper_bound(address);
    if (after != byAddress_.end()) range = sideOf(range, after->second.range, address);
    if (after == byAddress_.begin()) return range;
    const Range& before = std::prev(after)->second.range;
    return before.contains(address) ? Range() : sideOf(range, before, address);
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
