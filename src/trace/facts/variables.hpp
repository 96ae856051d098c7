#pragma once

#include "trace/facts/memory.hpp"

// What the checks in compiled code see of a function's own variables, on either side.

namespace texelscope::seen {

struct IndexOutside {
    enum class Reason : std::uint8_t { Variable, Row, Member };

    Reason reason{};
    SeenVariable array;
    Use use{};
    std::int64_t index = 0;
    std::size_t count = 0;
    std::size_t subscript = 0; ///< which of a row's, from 1
};

/// A value that nothing set decides a branch, an address or a result.
struct UnsetValue {
    SeenVariable variable;
};

} // namespace texelscope::seen
