#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define TEXELSCOPE_COMBINER(name, combined)                                                                            \
    template <class Value> struct name {                                                                               \
        TEXELSCOPE_DEVICE Value operator()(Value a, Value b) const { return combined; }                                \
    };
TEXELSCOPE_COMBINER(plus, a + b)
TEXELSCOPE_COMBINER(less, b < a ? b : a)
TEXELSCOPE_COMBINER(greater, a < b ? b : a)
TEXELSCOPE_COMBINER(bit_and, (a & b))
TEXELSCOPE_COMBINER(bit_or, a | b)
TEXELSCOPE_COMBINER(bit_xor, a ^ b)
#undef TEXELSCOPE_COMBINER

template <class Value, class Combiner = plus<Value>>
TEXELSCOPE_DEVICE Value inclusive_scan(const coalesced_group& group, Value value, Combiner combine = {}) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        const Value other = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance) value = combine(other, value);
    }
    return value;
}

// The order of a float sum shows in its last bits. It is a tree in a tile or a whole warp, and otherwise a scan.
template <unsigned Threads, class Parent, class Value, class Combiner>
TEXELSCOPE_DEVICE Value reduce(const thread_block_tile<Threads, Parent>& tile, Value value, Combiner combine) {
    for (unsigned flipped = Threads / 2; flipped > 0; flipped /= 2)
        value = combine(value, tile.shfl_xor(value, flipped));
    return value;
}
template <class Value, class Combiner>
TEXELSCOPE_DEVICE Value reduce(const coalesced_group& group, Value value, Combiner combine) {
    if (group.size() == 32) return reduce(tiled_partition<32>(group), value, combine);
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

} // namespace cooperative_groups
