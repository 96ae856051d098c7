#pragma once

#include <array>
#include <cstddef>
#include <functional>

namespace texelscope {

/// How far two lists of values lie apart. All but `differing` leave out the pairs whose difference is not finite.
struct ErrorStudy {
    std::size_t compared = 0;
    std::size_t differing = 0;
    double largest = 0;
    double rms = 0;
    std::size_t worst = 0;              ///< the index of the largest
    std::array<double, 41> histogram{}; ///< of first less second, from `-largest` to `largest`
};

ErrorStudy studyErrors(std::size_t count, const std::function<std::pair<double, double>(std::size_t)>& pairAt);

} // namespace texelscope
