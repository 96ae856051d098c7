#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace texelscope::emulator {

struct Printed {
    std::string text;
    int arguments = 0;             ///< how many the format asked for, which is what a kernel's printf returns
    std::string unknownConversion; ///< the first, which is printed as it stands
};

/// Each argument lies at the next multiple of its size, and only the format tells what it is.
Printed formatInKernel(std::string_view format, const std::byte* packed);

} // namespace texelscope::emulator
