#include "base/machine.hpp"

#include <algorithm>
#include <uv.h>

namespace texelscope {

std::size_t machineMemoryBytes() {
    const std::size_t physical = uv_get_total_memory();
    const std::size_t allowed = uv_get_constrained_memory();
    return allowed != 0 ? std::min(physical, allowed) : physical;
}

} // namespace texelscope
