#pragma once

#include "scenario/call.hpp"
#include "scenario/device_profile.hpp"
#include "scenario/shape.hpp"

namespace texelscope {

/// One copy into an array, with the numbers that the API call gets.
struct ArrayCopy {
    std::size_t level = 0;
    std::size_t hostOffset = 0;
    std::size_t srcPitch = 0;
    std::size_t srcRows = 0;
    Extent dstPos{};
    Extent extent{};
    std::optional<std::size_t> legacyBytes; ///< set for cudaMemcpyToArray
    bool operator==(const ArrayCopy&) const = default;
};

/// The allocation and the copies that a scenario stands for. The GPU makes these calls, the model predicts them and
/// the exporter prints them, so the three cannot drift apart. Equal plans over equal data need no new upload.
struct Plan {
    ResourceType type = ResourceType::Array;
    ChannelFormat channel;
    StorageFormat storage;
    std::vector<Level> levels;
    std::size_t hostBytes = 0; ///< what the host buffer holds
    std::size_t readBytes = 0; ///< what the copies read, which a mistake can make more

    Extent extent{};
    unsigned flags = 0;
    int requestedLevels = 1;
    std::vector<ArrayCopy> copies;
    bool fillsEverything = true; ///< the copies are the plain, right ones

    std::size_t offset = 0;
    std::size_t rowBytes = 0;
    std::size_t pitch = 0;
    bool ownPitch = false; ///< the pitch is the user's or the offset needs room, so cudaMalloc allocates
    std::size_t allocatedBytes = 0;

    /// The bytes of every level together, with no padding.
    [[nodiscard]] std::size_t packedBytes() const;
    /// The copy that fills one level from a host buffer that holds every level in turn.
    [[nodiscard]] ArrayCopy plainCopy(std::size_t level) const;
    bool operator==(const Plan&) const = default;
};

Plan planFor(const Scenario& scenario, const DeviceProfile& device);

/// The host buffer, followed by zeros wherever the copies would read past its end.
Buffer stagedBytes(const Scenario& scenario, const Plan& plan);

/// Threads in a block and blocks in the grid.
struct Launch {
    Extent block{};
    Extent grid{};

    [[nodiscard]] std::size_t threads(std::size_t axis) const { return block[axis] * grid[axis]; }
    /// The part of a result of this shape that some thread writes.
    [[nodiscard]] Extent covered(const Extent& shape) const;
};

Launch launchFor(const Kernel& kernel, const Extent& shape);

Call allocationCall(const Plan& plan);
Call memoryCopyCall(const Plan& plan);
Call arrayCopyCall(const ArrayCopy& copy);
Call creationCall(const Scenario& scenario);
Call launchCall(const Fetch& fetch, const Launch& launch);

} // namespace texelscope
