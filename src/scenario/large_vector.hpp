#pragma once

#include <cstddef>
#include <vector>

namespace texelscope {

/// Asks for huge pages for a large block that is not yet touched. It is only a hint.
void preferHugePages(void* block, std::size_t bytes);

/// Zeros. Faulting in a large block page by page would take longer than sampling into it.
template <class T> std::vector<T> largeVector(std::size_t size) {
    std::vector<T> values;
    values.reserve(size);
    preferHugePages(values.data(), size * sizeof(T));
    values.resize(size);
    return values;
}

} // namespace texelscope
