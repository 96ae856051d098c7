#include "emulator/device/registrations.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

void Registrations::add(const Range& range, unsigned flags) {
    if (range.bytes == 0) reject({BadArgument::Reason::NoBytes});
    if (range.bytes > tooLarge) throw Refusal{cudaErrorInvalidValue, seen::OutOfMemory{range.bytes, totalMemory}};
    const Pointee pointee = identifyUsable(device_, at(range.first), Operand::First);
    if (overlapping(range) != nullptr)
        reject({BadArgument::Reason::RegisteredTwice}, cudaErrorHostMemoryAlreadyRegistered);
    if (pointee.isKnownToCuda()) reject({BadArgument::Reason::RegistersCudaMemory, Operand::First, pointee.seen});
    byAddress_[range.first] = {range, flags};
    device_.variables.add({.range = range, .kind = MemoryKind::Pinned, .declaredAt = device_.recorder.callPlace()});
}

void Registrations::remove(Address first) {
    if (byAddress_.erase(first) != 0) {
        device_.waits.awaitAll();
        forget(first);
        return;
    }
    const Pointee pointee = identify(device_, at(first));
    const bool isPlainMemory = first != 0 && (pointee.problem || !pointee.isKnownToCuda());
    reject({BadArgument::Reason::NotRegistered},
           isPlainMemory ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue);
}

void Registrations::reset() {
    for (const auto& [first, registration] : std::exchange(byAddress_, {})) forget(first);
}

void Registrations::forget(Address first) {
    device_.variables.remove(first);
    device_.buffers.remove(first, device_.launcher.endedCount());
}

const Registrations::Registration* Registrations::overlapping(const Range& range) const {
    const auto after = byAddress_.lower_bound(range.end());
    if (after == byAddress_.begin()) return nullptr;
    const Registration& last = std::prev(after)->second;
    return last.range.overlaps(range) ? &last : nullptr;
}

} // namespace texelscope::emulator
