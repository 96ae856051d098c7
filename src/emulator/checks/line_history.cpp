#include "emulator/checks/line_history.hpp"

#include "emulator/os/vectors.hpp"

namespace texelscope::emulator {

constinit const LaneNumbers laneNumbers = [] {
    LaneNumbers all{};
    for (std::size_t bytes = 1; bytes < all.size(); ++bytes) {
        std::uint8_t* const row = &all[bytes][lineBytes];
        for (std::size_t i = 0; i < bytes * warpLanes; ++i) row[i] = static_cast<std::uint8_t>(i / bytes);
    }
    return all;
}();

void LineHistory::takeBytes(std::uint64_t bits, const std::uint8_t* numbers) {
    const std::uint64_t differing = differingBytes(numbers_ != nullptr ? numbers_ : ownNumbers_.data(), numbers) & bits;
    ofSeveralLanes_ |= differing & sinceMeeting_.any();
    if ((differing & ~sinceMeeting_.any()) == 0) return;
    if (numbers_ != nullptr) std::memcpy(ownNumbers_.data(), std::exchange(numbers_, nullptr), lineBytes);
    copyBytesWhere(differing, numbers, ownNumbers_.data());
}

} // namespace texelscope::emulator
