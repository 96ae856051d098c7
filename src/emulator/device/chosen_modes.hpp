#pragma once

#include "emulator/os/addresses.hpp"

#include <atomic>
#include <mutex>
#include <set>
#include <texelscope/types.h>

namespace texelscope::emulator {

/// Where the host's code has assigned an address mode. Wrap is 0, so only this tells it from a cleared descriptor.
class ChosenModes {
public:
    void add(Address mode);

    /// Follows a copy of the host's memory. A fill is a copy from address 0.
    void copy(Address to, const Range& from) {
        if (from.bytes >= sizeof(cudaTextureDesc) && !isEmpty_) copySlowly(to, from);
    }

    /// How many axes there are up to the last whose mode was chosen.
    [[nodiscard]] std::size_t axesOf(const cudaTextureDesc& settings) const;

private:
    void copySlowly(Address to, const Range& from);

    mutable std::mutex lock_;
    std::set<Address> modes_;
    std::atomic<bool> isEmpty_ = true;
};

} // namespace texelscope::emulator
