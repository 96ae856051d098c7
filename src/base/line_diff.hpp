#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace texelscope {

/// Lines that took the place of others. Either count may be 0.
struct LineChange {
    std::size_t oldFirst = 0;
    std::size_t oldCount = 0;
    std::size_t newFirst = 0;
    std::size_t newCount = 0;
    bool operator==(const LineChange&) const = default;
};

/// In order. They are the fewest changes, unless those are very many; lines are then paired by their numbers.
std::vector<LineChange> changesBetween(std::span<const std::string_view> old, std::span<const std::string_view> now);

} // namespace texelscope
