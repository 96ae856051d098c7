#include "emulator/device/chosen_modes.hpp"

#include <vector>

namespace texelscope::emulator {

void ChosenModes::add(Address mode) {
    const std::scoped_lock lock(lock_);
    modes_.insert(mode);
    isEmpty_ = false;
}

void ChosenModes::copySlowly(Address to, const Range& from) {
    const std::scoped_lock lock(lock_);
    const std::vector<Address> copied(modes_.lower_bound(from.first), modes_.lower_bound(from.end()));
    modes_.erase(modes_.lower_bound(to), modes_.lower_bound(to + from.bytes));
    for (const Address mode : copied) modes_.insert(to + (mode - from.first));
    isEmpty_ = modes_.empty();
}

std::size_t ChosenModes::axesOf(const cudaTextureDesc& settings) const {
    const std::scoped_lock lock(lock_);
    std::size_t axes = std::size(settings.addressMode);
    while (axes > 0 && !modes_.contains(addressOf(&settings.addressMode[axes - 1]))) --axes;
    return axes;
}

} // namespace texelscope::emulator
