#pragma once

// Blocks, tiles of up to a warp, and the active threads of a warp.

#ifdef __CUDACC__
namespace cooperative_groups {

/// A whole block, or some lanes of a warp.
class thread_group {
public:
    TEXELSCOPE_DEVICE explicit thread_group(unsigned lanes = 0) : lanes_(lanes) {}

    TEXELSCOPE_DEVICE void sync() const { lanes_ == 0 ? __syncthreads() : __syncwarp(lanes_); }
    TEXELSCOPE_DEVICE unsigned size() const {
        return lanes_ == 0 ? blockDim.x * blockDim.y * blockDim.z : __popc(lanes_);
    }
    TEXELSCOPE_DEVICE unsigned num_threads() const { return size(); }
    TEXELSCOPE_DEVICE unsigned thread_rank() const {
        return lanes_ == 0 ? rankInBlock() : __popc(lanes_ & ((1U << rankInBlock() % 32) - 1));
    }

    TEXELSCOPE_DEVICE static unsigned rankInBlock() {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
    /// The lanes of the calling thread's tile of this many of the group's threads.
    TEXELSCOPE_DEVICE unsigned tileLanes(unsigned threads) const {
        if (lanes_ == 0 || lanes_ == ~0U) return ~0U >> (32 - threads) << rankInBlock() % 32 / threads * threads;
        const unsigned ownTile = thread_rank() / threads;
        unsigned tile = 0;
        for (unsigned lanes = lanes_, rank = 0; lanes != 0; lanes &= lanes - 1, ++rank)
            if (rank / threads == ownTile) tile |= lanes & -lanes;
        return tile;
    }

protected:
    unsigned lanes_;
};

class thread_block : public thread_group {
public:
    TEXELSCOPE_DEVICE static dim3 group_index() { return blockIdx; }
    TEXELSCOPE_DEVICE static dim3 thread_index() { return threadIdx; }
    TEXELSCOPE_DEVICE static dim3 group_dim() { return blockDim; }
    TEXELSCOPE_DEVICE static dim3 dim_threads() { return blockDim; }
};

class coalesced_group : public thread_group {
public:
    using thread_group::thread_group;

    /// Past the group's ends, a thread gets its own value.
    template <class Value> TEXELSCOPE_DEVICE Value shfl_down(Value value, unsigned distance) const {
        return from(value, thread_rank() + distance);
    }
    template <class Value> TEXELSCOPE_DEVICE Value shfl_up(Value value, unsigned distance) const {
        return from(value, thread_rank() - distance);
    }
    template <class Value> TEXELSCOPE_DEVICE Value shfl_xor(Value value, unsigned flipped) const {
        return from(value, thread_rank() ^ flipped);
    }
    template <class Value> TEXELSCOPE_DEVICE Value shfl(Value value, unsigned rank) const {
        return from(value, rank % size());
    }

    TEXELSCOPE_DEVICE unsigned ballot(int vote) const { return byRank(__ballot_sync(lanes_, vote)); }
    TEXELSCOPE_DEVICE int any(int vote) const { return __any_sync(lanes_, vote); }
    TEXELSCOPE_DEVICE int all(int vote) const { return __all_sync(lanes_, vote); }
    template <class Value> TEXELSCOPE_DEVICE unsigned match_any(Value value) const {
        return byRank(__match_any_sync(lanes_, value));
    }
    template <class Value> TEXELSCOPE_DEVICE unsigned match_all(Value value, int& allEqual) const {
        return byRank(__match_all_sync(lanes_, value, &allEqual));
    }
    template <class Value> TEXELSCOPE_DEVICE coalesced_group withLabel(Value label) const {
        return coalesced_group(__match_any_sync(lanes_, label));
    }

private:
    template <class Value> TEXELSCOPE_DEVICE Value from(Value value, unsigned rank) const {
        const unsigned lane = laneOf(rank < size() ? rank : thread_rank());
        texelscope_rt::Bits parts[(sizeof(Value) - 1) / sizeof(texelscope_rt::Bits) + 1] = {};
        __builtin_memcpy(parts, &value, sizeof value);
        for (size_t i = 0; i < sizeof parts / sizeof *parts; ++i) parts[i] = __shfl_sync(lanes_, parts[i], lane);
        __builtin_memcpy(&value, parts, sizeof value);
        return value;
    }

    TEXELSCOPE_DEVICE unsigned laneOf(unsigned rank) const {
        unsigned lanes = lanes_;
        const bool hasGaps = ((lanes + (lanes & -lanes)) & lanes) != 0;
        for (; hasGaps && rank > 0; --rank) lanes &= lanes - 1;
        return __popc((lanes & -lanes) - 1) + rank;
    }

    TEXELSCOPE_DEVICE unsigned byRank(unsigned byLane) const {
        unsigned bits = 0;
        for (unsigned lanes = lanes_, rank = 0; lanes != 0; lanes &= lanes - 1, ++rank)
            bits |= (byLane >> __builtin_ctz(lanes) & 1) << rank;
        return bits;
    }
};

template <unsigned Threads, class Parent = void> class thread_block_tile : public coalesced_group {
    static_assert(Threads <= 32, "not covered: a tile of more than 32 threads");

public:
    TEXELSCOPE_DEVICE explicit thread_block_tile(const thread_group& parent)
        : coalesced_group(thread_group().tileLanes(Threads)), rank_(parent.thread_rank() / Threads),
          siblings_((parent.size() + Threads - 1) / Threads) {}
    template <class Other>
    TEXELSCOPE_DEVICE thread_block_tile(const thread_block_tile<Threads, Other>& tile)
        : coalesced_group(tile), rank_(tile.meta_group_rank()), siblings_(tile.meta_group_size()) {}

    __device__ static constexpr unsigned size() { return Threads; }
    __device__ static constexpr unsigned num_threads() { return Threads; }
    TEXELSCOPE_DEVICE unsigned meta_group_rank() const { return rank_; }
    TEXELSCOPE_DEVICE unsigned meta_group_size() const { return siblings_; }

private:
    unsigned rank_, siblings_;
};

struct grid_group {
    TEXELSCOPE_DEVICE static void sync() { texelscopeNotCovered("a barrier across the whole grid"); }
    TEXELSCOPE_DEVICE static dim3 dim_blocks() { return gridDim; }
    TEXELSCOPE_DEVICE static dim3 group_dim() { return gridDim; }
    TEXELSCOPE_DEVICE static dim3 block_index() { return blockIdx; }
    TEXELSCOPE_DEVICE static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
    TEXELSCOPE_DEVICE static unsigned long long block_rank() {
        return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    TEXELSCOPE_DEVICE static unsigned long long size() { return num_blocks() * thread_block().size(); }
    TEXELSCOPE_DEVICE static unsigned long long num_threads() { return size(); }
    TEXELSCOPE_DEVICE static unsigned long long thread_rank() {
        return block_rank() * thread_block().size() + thread_group::rankInBlock();
    }
};

TEXELSCOPE_DEVICE thread_block this_thread_block() { return thread_block(); }
TEXELSCOPE_DEVICE grid_group this_grid() { return {}; }
TEXELSCOPE_DEVICE thread_block_tile<1> this_thread() { return thread_block_tile<1>(thread_block()); }
TEXELSCOPE_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
template <unsigned Threads, class Parent>
TEXELSCOPE_DEVICE thread_block_tile<Threads> tiled_partition(const Parent& parent) {
    return thread_block_tile<Threads>((const thread_group&)parent);
}
TEXELSCOPE_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned threads) {
    return thread_group(parent.tileLanes(threads));
}
TEXELSCOPE_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned threads) {
    return coalesced_group(parent.tileLanes(threads));
}
TEXELSCOPE_DEVICE coalesced_group binary_partition(const coalesced_group& parent, bool side) {
    return parent.withLabel(side);
}
template <class Value> TEXELSCOPE_DEVICE coalesced_group labeled_partition(const coalesced_group& parent, Value label) {
    return parent.withLabel(label);
}
template <class Group> TEXELSCOPE_DEVICE void sync(const Group& group) { group.sync(); }
template <class Group> TEXELSCOPE_DEVICE void synchronize(const Group& group) { group.sync(); }
template <class Group> TEXELSCOPE_DEVICE auto thread_rank(const Group& group) { return group.thread_rank(); }
template <class Group> TEXELSCOPE_DEVICE auto group_size(const Group& group) { return group.size(); }

template <class Group, class Function, class... Arguments>
TEXELSCOPE_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
    if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}
template <class Function, class... Arguments>
TEXELSCOPE_DEVICE auto invoke_one_broadcast(const coalesced_group& group, Function&& function,
                                            Arguments&&... arguments) {
    typename std::decay<decltype(function(static_cast<Arguments&&>(arguments)...))>::type result{};
    if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
    return group.shfl(result, 0);
}

} // namespace cooperative_groups
#endif
