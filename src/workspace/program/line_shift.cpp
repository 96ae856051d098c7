#include "workspace/program/line_shift.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace texelscope {

LineShift::LineShift(std::string_view before, std::string_view now) {
    if (before == now) return;
    const std::vector<std::string_view> old = split(before, '\n');
    const std::vector<std::string_view> current = split(now, '\n');
    linesBefore_ = std::ssize(old);
    linesNow_ = std::ssize(current);
    sameAtStart_ = std::ranges::mismatch(old, current).in1 - old.begin();
    sameAtEnd_ = std::ranges::mismatch(old.rbegin(), old.rend(), current.rbegin(), current.rend()).in1 - old.rbegin();
}

std::uint32_t LineShift::moved(std::uint32_t line, std::ptrdiff_t linesFrom, std::ptrdiff_t linesTo) const {
    if (line <= sameAtStart_) return line;
    const std::ptrdiff_t shifted = line + linesTo - linesFrom;
    return line > linesFrom - sameAtEnd_ && shifted > sameAtStart_ ? static_cast<std::uint32_t>(shifted) : 0;
}

} // namespace texelscope
