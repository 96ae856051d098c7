#pragma once

// reduce.h needs inclusive_scan, and has it.
#include "reduce.h"

namespace cooperative_groups {

template <class Value, class Combiner = plus<Value>>
TEXELSCOPE_DEVICE Value exclusive_scan(const coalesced_group& group, Value value, Combiner combine = {}) {
    const Value before = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() == 0 ? Value() : before;
}

} // namespace cooperative_groups
