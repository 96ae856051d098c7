#pragma once

#include "scenario/fetches/launch.hpp"
#include "scenario/plan/transfer.hpp"

namespace texelscope {

/// The allocation and the copies that a scenario stands for. The GPU makes these calls, the model predicts them and
/// the exporter prints them, so the three cannot drift apart. Equal plans over equal data need no new upload.
struct Plan {
    ResourceType type = ResourceType::Array;
    ChannelFormat channel;
    StorageFormat storage;
    std::vector<Level> levels;
    std::size_t hostBytes = 0; ///< what the host buffer holds
    HostRows hostRows;
    bool padsHost = false;     ///< the host's rows lie apart, or inside a larger image
    std::size_t readBytes = 0; ///< what the copies read, which padding or a mistake can make more
    std::vector<Copy> copies;
    bool fillsEverything = true; ///< the copies are the plain, right ones

    Extent extent{};
    unsigned flags = 0;
    int requestedLevels = 1;

    std::size_t offset = 0;
    std::size_t rowBytes = 0;
    std::size_t sizeInBytes = 0; ///< what a texture over linear memory is told
    std::size_t pitch = 0;
    bool ownPitch = false; ///< a pitch is the user's or the offset needs room, so cudaMalloc allocates
    std::size_t allocatedBytes = 0;

    [[nodiscard]] bool isArray() const { return type == ResourceType::Array || type == ResourceType::MipmappedArray; }
    /// The bytes of every level together, with no padding.
    [[nodiscard]] std::size_t packedBytes() const;
    /// The copy that fills one level from a host buffer that holds every level in turn.
    [[nodiscard]] Copy plainCopy(std::size_t level) const;
    [[nodiscard]] Transfer transferOf(const Copy& copy) const;
    /// Whether a copy stays inside the array or the allocation.
    [[nodiscard]] bool hasRoomFor(const Copy& copy) const;
    /// How far into memory a copy starts, from the texture's own address.
    [[nodiscard]] static std::size_t memoryOffset(const Copy& copy) {
        return copy.dstPos[0] + saturatingProduct({copy.dstPos[1], copy.dstPitch});
    }
    bool operator==(const Plan&) const = default;
};

Plan planFor(const Scenario& scenario, const DeviceProfile& device);

/// The host buffer with its padding, followed by zeros wherever the copies would read past its end.
Buffer stagedBytes(const Scenario& scenario, const Plan& plan);

Call allocationCall(const Plan& plan);
Call copyCall(const Plan& plan, const Copy& copy);
Call creationCall(const Scenario& scenario);
Call launchCall(const Fetch& fetch, const Launch& launch);

} // namespace texelscope
