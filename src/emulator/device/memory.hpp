#pragma once

#include "emulator/device/byte_set.hpp"
#include "trace/facts/memory.hpp"

#include <map>
#include <memory>
#include <texelscope/abi.h>

namespace texelscope::emulator {

class Device;

/// A copy into a block. One block may hold several buffers, each with a type and a pitch of its own.
struct Upload {
    Range reach;
    HostSource source;
    texelscope_rt::TypeFacts type{}; ///< behind the source's pointer
    std::size_t pitch = 0;           ///< 0 unless it copied rows
};

/// What one allocation made. Its addresses are not used again until all others have been, so a stale pointer shows.
struct Block {
    MemoryKind kind{};
    Range range;
    Range reserved; ///< with the unused addresses on both sides, where an overrun does no harm
    PitchedRows rows;
    Place allocatedAt;
    std::optional<Place> freedAt;
    bool freedByReset = false;
    bool isWriteCombined = false;
    bool rowsAreShort = false;    ///< they were allocated by their number of elements
    bool isPooled = false;        ///< from cudaMallocAsync
    bool isSharedInParts = false; ///< a stream has written a part while another's kernel could fetch from it
    bool isKnownFilled = false;   ///< throughout
    bool isChangedSinceUpload = false;
    std::vector<Upload> uploads; ///< the last few
    PitchedRows viewedRows;      ///< of an array, or as a copy or a texture takes them where the allocation has none
    std::optional<TexelFormat> element; ///< of an array, or of the last copy that has a type
    std::uint64_t version = 0;          ///< counts the calls that wrote to it

    [[nodiscard]] SeenMemory seen() const;
    // Its data are its bytes that are no padding.
    [[nodiscard]] bool hasDataInAll(const Range& bytes) const;
    [[nodiscard]] PageBits dataBitsIn(Address page) const;
    /// Of one of its own addresses.
    [[nodiscard]] bool isPadding(Address address) const { return !hasDataInAll({address, 1}); }
    void addUpload(Upload upload);
    /// The last that reached any of these bytes, or null.
    [[nodiscard]] const Upload* uploadAt(const Range& bytes) const;
};
using BlockPointer = std::shared_ptr<Block>;

/// Of the modelled card.
constexpr std::size_t totalMemory = std::size_t{80} << 30;

/// The blocks that CUDA has allocated. Kernels may look, but only a call changes them.
class CudaMemory {
public:
    explicit CudaMemory(Device& device) : device_(device) {}

    // These two refuse what the card has no room for.
    BlockPointer allocate(MemoryKind kind, std::size_t bytes, PitchedRows rows = {});
    /// `box` is bytes in a row, rows and slices.
    BlockPointer allocateRows(const Extent& box);

    /// Refuses a block that has been freed already.
    static void requireLive(const Block& block);
    void free(Block& block);
    void freeAll();

    /// Ends the program if its memory would pass the limit with so many more bytes.
    void requireRoomFor(std::size_t bytes) const;
    [[nodiscard]] std::size_t allocatedBytes() const { return liveBytes_; }

    /// By address.
    [[nodiscard]] std::vector<BlockPointer> liveBlocks() const;
    /// The block whose reserved addresses hold this one, freed or not; else null.
    [[nodiscard]] BlockPointer blockAround(Address address) const;

private:
    Range takeAddresses(const Range& region, Address& next, std::size_t bytes);

    Device& device_;
    std::map<Address, BlockPointer> byReservation_;
    Address nextOnDevice_ = deviceMemory.first;
    Address nextMapped_ = mappedMemory.first;
    std::size_t liveBytes_ = 0;
};

} // namespace texelscope::emulator
