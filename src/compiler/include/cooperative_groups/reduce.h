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

template <class Value, class Combiner>
TEXELSCOPE_DEVICE Value reduce(const coalesced_group& group, Value value, Combiner combine) {
    for (unsigned distance = 16; distance > 0; distance /= 2) {
        const Value other = group.shfl_down(value, distance);
        if (group.thread_rank() + distance < group.size()) value = combine(value, other);
    }
    return group.shfl(value, 0);
}

} // namespace cooperative_groups
