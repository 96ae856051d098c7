#pragma once

#include "reduce.h"

namespace cooperative_groups {

template <class Value, class Combiner = plus<Value>>
TEXELSCOPE_DEVICE Value inclusive_scan(const coalesced_group& group, Value value, Combiner combine = {}) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        const Value other = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance) value = combine(other, value);
    }
    return value;
}

template <class Value, class Combiner = plus<Value>>
TEXELSCOPE_DEVICE Value exclusive_scan(const coalesced_group& group, Value value, Combiner combine = {}) {
    const Value before = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() == 0 ? Value() : before;
}

} // namespace cooperative_groups
