#include "engine/error_study.hpp"

#include <algorithm>
#include <cmath>

namespace texelscope {

ErrorStudy studyErrors(std::size_t count, const std::function<std::pair<double, double>(std::size_t)>& pairAt) {
    ErrorStudy study{.compared = count};
    std::size_t finite = 0;
    double squares = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const auto [first, second] = pairAt(i);
        study.differing += first == second || (std::isnan(first) && std::isnan(second)) ? 0 : 1;
        const double size = std::abs(first - second);
        if (!std::isfinite(size)) continue;
        ++finite;
        squares += size * size;
        if (size <= study.largest) continue;
        study.largest = size;
        study.worst = i;
    }
    if (study.largest == 0) return study;
    study.rms = std::sqrt(squares / static_cast<double>(finite));
    const std::size_t bins = study.histogram.size();
    for (std::size_t i = 0; i < count; ++i) {
        const auto [first, second] = pairAt(i);
        const double share = ((first - second) / study.largest + 1) / 2;
        if (std::isfinite(share))
            ++study.histogram[std::min(static_cast<std::size_t>(share * static_cast<double>(bins)), bins - 1)];
    }
    return study;
}

} // namespace texelscope
