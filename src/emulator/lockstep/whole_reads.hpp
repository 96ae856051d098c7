#pragma once

#include "emulator/os/addresses.hpp"

#include <map>
#include <vector>

namespace texelscope::emulator {

class Worker;

/// A buffer that is filled throughout, and that a launch only reads, counts as read *whole*. A read then needs only its
/// bounds checked. Which bytes it was matters only to the window's detail, and to work that is not in order with the
/// launch, so this is done only where there is neither.
class WholeReads {
public:
    struct Buffer {
        Range range; ///< empty where there is none
        bool isReadWhole = false;
    };

    explicit WholeReads(Worker& worker) : worker_(worker) {}

    void beginRun() { buffers_.clear(); }
    /// The block or the variable that holds an address, which is about to be read.
    Buffer around(Address address);
    [[nodiscard]] bool isReadWhole(Address address) const;
    [[nodiscard]] std::vector<Range> all() const;

private:
    [[nodiscard]] const Buffer* known(Address address) const;
    [[nodiscard]] Buffer lookUp(Address address) const;

    Worker& worker_;
    std::map<Address, Buffer> buffers_; ///< by their ends
};

} // namespace texelscope::emulator
