#include "emulator/checks/dynamic_arrays.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

void DynamicArrays::use(const texelscope_rt::Declared& array, const Access& access) {
    const Range& all = worker_.shared.dynamic().range;
    if (!all.holds(access.address, access.bytes)) return;
    bytes_.resize(all.bytes);
    for (Writers& writers : std::span(bytes_).subspan(access.address - all.first, access.bytes)) {
        if (access.writes()) {
            writers = {&array, writers.last != &array ? writers.last : writers.displaced, access.caller};
        } else if (writers.displaced == &array) {
            worker_.observe(access.caller, [&] {
                return seen::DynamicArraysOverlap{array.name, writers.last->name,
                                                  worker_.device.modules.placeOf(writers.caller)};
            });
            return;
        }
    }
}

} // namespace texelscope::emulator
