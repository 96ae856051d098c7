#include "emulator/replay/host_arrays.hpp"

#include "base/limits.hpp"
#include "emulator/device/pointers.hpp"

#include <bit>

namespace texelscope::emulator {

void HostArrays::add(const Range& range, Address caller, std::size_t allocation) {
    const std::scoped_lock lock(lock_);
    living_[range.first] = {range, caller, allocation};
}

void HostArrays::remove(Address first) {
    const std::scoped_lock lock(lock_);
    if (const auto array = living_.extract(first)) keep(array.mapped());
}

void HostArrays::name(Address first, std::size_t countBefore, const char* name, texelscope_rt::TypeFacts type) {
    const std::scoped_lock lock(lock_);
    const auto found = living_.find(first);
    if (found == living_.end() || found->second.allocation <= countBefore) return;
    found->second.name = name;
    if (scalarTypeOf(type)) found->second.type = type;
}

void HostArrays::addVariable(const Range& range, const char* name, texelscope_rt::TypeFacts type, Address caller,
                             bool lasts) {
    const std::scoped_lock lock(lock_);
    const Living array{range, caller, 0, name, type};
    if (lasts) living_[range.first] = array;
    else keep(array);
}

void HostArrays::keep(const Living& array) {
    constexpr std::size_t mostKept = 64;
    const std::optional<ScalarType> type = scalarTypeOf(array.type);
    const std::size_t numberBytes = type ? bytesOf(*type) : array.range.bytes / scalars_;
    const std::size_t count = array.range.bytes / numberBytes;
    // A std::vector that grew has room for a power of two.
    const bool hasGrown = type && array.allocation != 0 && count == std::bit_ceil(scalars_);
    if ((array.range.bytes != scalars_ * numberBytes && !hasGrown) || numberBytes > sizeof(double)) return;
    const std::pair key(std::string(array.name), array.caller);
    const std::size_t bytes = scalars_ * numberBytes;
    const std::size_t others = keptBytes_ - (kept_.contains(key) ? kept_.at(key).bytes.size() : 0);
    if (!kept_.contains(key) && (kept_.size() == mostKept || (others != 0 && others + bytes > limits::dataBytes)))
        return;
    keptBytes_ = others + bytes;
    kept_[key] = {array.name, modules_.placeOf(array.caller), type,
                  Buffer(Bytes(at(array.range.first), at(array.range.first + bytes)))};
}

std::vector<HostArray> HostArrays::finish() {
    const std::scoped_lock lock(lock_);
    for (const auto& [first, array] : std::exchange(living_, {})) keep(array);
    std::vector<HostArray> all;
    all.reserve(kept_.size());
    for (const auto& [key, array] : kept_) all.push_back(array);
    return all;
}

} // namespace texelscope::emulator
