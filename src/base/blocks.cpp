#include "base/blocks.hpp"

#include <array>
#include <mutex>
#include <sys/mman.h>
#include <utility>

namespace texelscope {

namespace {

constexpr std::size_t hugePage = std::size_t{2} << 20;

struct Block {
    std::unique_ptr<std::byte[]> memory;
    std::size_t bytes = 0;
};

Block freshBlock(std::size_t bytes) {
    Block block{std::make_unique_for_overwrite<std::byte[]>(bytes), bytes};
    void* start = block.memory.get();
    if (bytes >= 4 * hugePage && std::align(hugePage, hugePage, start, bytes) != nullptr)
        madvise(start, bytes / hugePage * hugePage, MADV_HUGEPAGE);
    return block;
}

class Spares {
public:
    /// Empty where none fits. The others are then released, so that they do not stand beside the new one.
    Block take(std::size_t bytes) {
        const std::scoped_lock lock(mutex_);
        for (Block& block : blocks_) {
            if (block.bytes >= bytes && block.bytes <= bytes + bytes / 4) return std::exchange(block, {});
        }
        blocks_ = {};
        return {};
    }

    void keep(Block block) {
        const std::scoped_lock lock(mutex_);
        if (blocks_[0].memory) blocks_[1] = std::move(blocks_[0]);
        blocks_[0] = std::move(block);
    }

    void release() {
        const std::scoped_lock lock(mutex_);
        blocks_ = {};
    }

    std::size_t bytes() {
        const std::scoped_lock lock(mutex_);
        return blocks_[0].bytes + blocks_[1].bytes;
    }

private:
    std::mutex mutex_;
    std::array<Block, 2> blocks_; ///< one for data and one for samples
};

/// Shared with every block, since static caches may let go of theirs last of all.
const std::shared_ptr<Spares>& spares() {
    static const auto instance = std::make_shared<Spares>();
    return instance;
}

} // namespace

std::shared_ptr<void> allocateBlock(std::size_t bytes) {
    constexpr std::size_t reusedByMalloc = std::size_t{32} << 20;
    if (bytes < reusedByMalloc) return freshBlock(bytes).memory;
    Block block = spares()->take(bytes);
    // Pages that are never touched cost nothing, and let the block serve a slightly larger size too.
    if (!block.memory) block = freshBlock(bytes + bytes / 16);
    return {block.memory.release(), [home = spares(), size = block.bytes](std::byte* memory) {
                home->keep({std::unique_ptr<std::byte[]>(memory), size});
            }};
}

void releaseSpareBlocks() { spares()->release(); }

std::size_t spareBlockBytes() { return spares()->bytes(); }

} // namespace texelscope
