#pragma once

#include "emulator/os/addresses.hpp"

#include <functional>
#include <map>
#include <texelscope/types.h>

namespace texelscope::emulator {

/// What a program has said of some pages of managed memory. It changes no result, but it can be read back.
struct Advice {
    struct Location {
        cudaMemLocationType type = cudaMemLocationTypeInvalid;
        int id = cudaInvalidDeviceId;
        bool operator==(const Location&) const = default;
    };

    bool isReadMostly = false;
    bool isAccessedByDevice = false;
    bool isAccessedByHost = false;
    Location preferred;
    Location lastPrefetch;
};

/// A range stands for all the pages that it touches.
class ManagedAdvice {
public:
    void change(const Range& range, const std::function<void(Advice&)>& edit);
    /// What holds for every one of the pages.
    [[nodiscard]] Advice commonTo(const Range& range) const;
    void forget(const Range& range);

private:
    using Stretches = std::map<Address, Advice>;

    Stretches::iterator splitAt(Address address);

    /// Each holds up to the next.
    Stretches stretches_{{0, Advice()}};
};

} // namespace texelscope::emulator
