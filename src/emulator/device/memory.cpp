#include "emulator/device/memory.hpp"

#include "emulator/device/device.hpp"
#include "emulator/device/filled.hpp"

namespace texelscope::emulator {

namespace {

/// A size that counts float4 elements where bytes were wanted is 16 times too small.
constexpr std::size_t likelyOverrun = 16;

} // namespace

SeenMemory Block::seen() const {
    return {.kind = kind == MemoryKind::Array ? SeenMemory::Kind::Array : SeenMemory::Kind::Block,
            .bytes = range.bytes,
            .madeAt = allocatedAt,
            .rows = rows,
            .isFreed = freedAt.has_value(),
            .freedAt = freedAt.value_or(Place())};
}

bool Block::hasDataInAll(const Range& bytes) const {
    if (freedAt || !range.holds(bytes.first, bytes.bytes)) return false;
    return !rows.padded() || (bytes.first - range.first) % rows.pitch + bytes.bytes <= rows.rowBytes;
}

PageBits Block::dataBitsIn(Address page) const {
    PageBits bits{};
    if (!range.overlaps({page, pageBytes})) return bits;
    const Range inPage = commonPart(range, {page, pageBytes});
    const PitchedRows shape = rows.padded() ? rows : PitchedRows{range.bytes, range.bytes};
    for (Range row{inPage.first - (inPage.first - range.first) % shape.pitch, shape.rowBytes}; row.first < inPage.end();
         row.first += shape.pitch) {
        if (row.overlaps(inPage)) setBits(bits, commonPart(row, inPage), true);
    }
    return bits;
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
    device_.buffers.add(block, device_.launcher.endedCount(), countAllocation());
    if (bytes >= hugePageBytes) preferHugePages(range);
    if (mapped || device_.ledger.masksBlock(range.first)) filled::add(range);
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
    device_.buffers.remove(block.range.first, device_.launcher.endedCount());
    discardPages(block.reserved);
    filled::remove(block.range);
    device_.repeats.forget(block.range);
}

void CudaMemory::freeAll() {
    for (const BlockPointer& block : liveBlocks()) {
        free(*block);
        block->freedByReset = true;
    }
}

void CudaMemory::requireRoomFor(std::size_t bytes) const {
    const std::size_t needed = liveBytes_ + bytes;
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

} // namespace texelscope::emulator
