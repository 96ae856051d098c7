#include "emulator/device/memory.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

/// A size that counts float4 elements where bytes were wanted is 16 times too small.
constexpr std::size_t likelyOverrun = 16;

void markAllocated(const Block& block, bool isFilled) {
    std::uint8_t* const flags = shadow::of(block.range.first);
    if (block.range.bytes >= hugePageBytes) {
        preferHugePages(block.range);
        preferHugePages({addressOf(flags), block.range.bytes});
    }
    std::fill_n(flags, block.range.bytes, isFilled ? shadow::ordinary : shadow::allocated);
    const PitchedRows& rows = block.rows;
    for (std::size_t row = 0; rows.padded() && row < rows.count; ++row)
        std::fill_n(flags + row * rows.pitch + rows.rowBytes, rows.pitch - rows.rowBytes,
                    shadow::allocated | shadow::padding);
}

} // namespace

SeenMemory Block::seen() const {
    return {.kind = kind == MemoryKind::Array ? SeenMemory::Kind::Array : SeenMemory::Kind::Block,
            .bytes = range.bytes,
            .madeAt = allocatedAt,
            .rows = rows,
            .isFreed = freedAt.has_value(),
            .freedAt = freedAt.value_or(Place())};
}

void Block::addUpload(Upload upload) {
    constexpr std::size_t mostKept = 32;
    std::erase_if(uploads, [&](const Upload& old) { return upload.reach.holds(old.reach.first, old.reach.bytes); });
    if (uploads.size() == mostKept) uploads.erase(uploads.begin());
    uploads.push_back(std::move(upload));
    isChangedSinceUpload = false;
}

const Upload* Block::uploadAt(const Range& bytes) const {
    const auto found = std::ranges::find_if(uploads.rbegin(), uploads.rend(),
                                            [&](const Upload& upload) { return upload.reach.overlaps(bytes); });
    return found != uploads.rend() ? &*found : nullptr;
}

Range CudaMemory::takeAddresses(const Range& region, Address& next, std::size_t bytes) {
    auto& all = byReservation_;
    for (int laps = 0; laps < 2;) {
        if (!region.holds(next, bytes)) {
            next = region.first;
            ++laps;
        }
        const Range wanted{next, bytes};
        auto other = all.upper_bound(next);
        if (other != all.begin() && std::prev(other)->second->reserved.overlaps(wanted)) --other;
        while (other != all.end() && other->second->reserved.overlaps(wanted) && other->second->freedAt)
            other = all.erase(other);
        const bool isFree = other == all.end() || !other->second->reserved.overlaps(wanted);
        next = isFree ? wanted.end() : other->second->reserved.end();
        if (isFree) return wanted;
    }
    device_.stop(seen::Stopped{seen::Stopped::Reason::Addresses});
}

BlockPointer CudaMemory::allocate(MemoryKind kind, std::size_t bytes, PitchedRows rows) {
    if (bytes > totalMemory - liveBytes_)
        throw Refusal{cudaErrorMemoryAllocation, seen::OutOfMemory{bytes, totalMemory}};
    requireRoomFor(bytes);
    const bool mapped = kind == MemoryKind::Pinned || kind == MemoryKind::Managed;
    const std::size_t after = std::min(likelyOverrun * bytes, bytes + (std::size_t{1} << 32));
    const Range reserved = takeAddresses(mapped ? mappedMemory : deviceMemory, mapped ? nextMapped_ : nextOnDevice_,
                                         roundUp(after + 2 * hugePageBytes, hugePageBytes));
    Recorder& recorder = device_.recorder;
    const Range range{reserved.first + hugePageBytes, bytes};
    auto block = std::make_shared<Block>(Block{kind, range, reserved, rows, recorder.callPlace()});
    device_.ledger.addBlock(range, block->allocatedAt);
    markAllocated(*block, mapped || device_.ledger.masksBlock(range.first));
    byReservation_[reserved.first] = block;
    liveBytes_ += bytes;
    recorder.add(recorder.trace.allocations, {{block->allocatedAt}, kind, range.first, bytes, rows.pitch});
    return block;
}

BlockPointer CudaMemory::allocateRows(const Extent& box) {
    const std::size_t pitch = roundUp(std::min(box[0], tooLarge), DeviceProfile().allocationPitch);
    const PitchedRows rows{pitch, box[0], box[1], saturatingProduct({box[1], box[2]})};
    return allocate(MemoryKind::Device, saturatingProduct({pitch, rows.count}), rows);
}

void CudaMemory::requireLive(const Block& block) {
    using enum BadArgument::Reason;
    if (block.freedAt) reject({.reason = block.freedByReset ? FreedByReset : FreedTwice, .memory = block.seen()});
}

void CudaMemory::free(Block& block) {
    block.freedAt = device_.recorder.callPlace();
    liveBytes_ -= block.range.bytes;
    device_.advice.forget(block.range);
    discardPages(block.reserved);
    discardPages({addressOf(shadow::of(block.reserved.first)), block.reserved.bytes});
}

void CudaMemory::freeAll() {
    for (const BlockPointer& block : liveBlocks()) {
        free(*block);
        block->freedByReset = true;
    }
}

void CudaMemory::requireRoomFor(std::size_t bytes) const {
    // Each byte has a byte of flags beside it.
    const std::size_t needed = 2 * (liveBytes_ + bytes);
    const std::size_t limit = device_.options.memoryLimit;
    if (needed <= limit) return;
    const std::size_t mebibytes = limit / limits::mebibyte;
    device_.stop(seen::Stopped{seen::Stopped::Reason::CudaMemory, static_cast<double>(mebibytes),
                               divideUp(needed, limits::mebibyte)});
}

std::vector<BlockPointer> CudaMemory::liveBlocks() const {
    std::vector<BlockPointer> live;
    for (const auto& [first, block] : byReservation_) {
        if (!block->freedAt) live.push_back(block);
    }
    return live;
}

BlockPointer CudaMemory::blockAround(Address address) const {
    const auto after = byReservation_.upper_bound(address);
    if (after == byReservation_.begin()) return nullptr;
    const BlockPointer& block = std::prev(after)->second;
    return block->reserved.contains(address) ? block : nullptr;
}

bool isOrdinary(const Range& range) {
    // All are the same if each equals the next, and the library compares far faster than a loop does.
    const std::uint8_t* const flags = shadow::of(range.first);
    return range.bytes == 0 || (flags[0] == shadow::ordinary && std::memcmp(flags, flags + 1, range.bytes - 1) == 0);
}

} // namespace texelscope::emulator
