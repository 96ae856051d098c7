#pragma once

#include "emulator/os/addresses.hpp"

#include <map>

namespace texelscope::emulator {

class Device;

/// The host's memory that cudaHostRegister has opened to the device.
class Registrations {
public:
    struct Registration {
        Range range;
        unsigned flags = 0;
    };

    explicit Registrations(Device& device) : device_(device) {}

    // For the running call. They refuse what CUDA does.
    void add(const Range& range, unsigned flags);
    void remove(Address first);

    void reset();

    /// One that shares a byte with the range, or null.
    [[nodiscard]] const Registration* overlapping(const Range& range) const;

private:
    void forget(Address first);

    Device& device_;
    std::map<Address, Registration> byAddress_;
};

} // namespace texelscope::emulator
