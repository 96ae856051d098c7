#pragma once

#include "emulator/os/addresses.hpp"

#include <array>
#include <utility>

namespace texelscope::emulator {

/// The checks between two accesses keep the processor from seeing far enough ahead to overlap its waits for memory. But
/// each block mostly does what the last did, a little further on, so this asks for what the next one will need.
class Prefetcher {
public:
    void beginBlock() { count_ = 0; }

    [[gnu::always_inline]] void note(const Range& range) {
        constexpr std::size_t nextButOneLine = 128;
        if (count_ == last_.size()) {
            __builtin_prefetch(at(range.end() + nextButOneLine));
            return;
        }
        const Address next = 2 * range.first - std::exchange(last_[count_++], range.first);
        __builtin_prefetch(at(next));
        __builtin_prefetch(at(next + range.bytes - 1));
    }

private:
    std::size_t count_ = 0;
    std::array<Address, 512> last_{};
};

} // namespace texelscope::emulator
