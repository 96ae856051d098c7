#include "scenario/surface/surface_lists.hpp"

#include "scenario/fields/spelling.hpp"
#include "scenario/surface/surface_functions.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

std::vector<std::string> spelledPlaces(const Surface& surface) {
    const Function like = readLike(surface.function);
    std::vector<std::string> items;
    for (const SurfacePlace& place : surface.points.view()) items.push_back(pointToml(like, pointOf(like, place)));
    return items;
}

std::vector<std::string> spelledValues(const Surface& surface) {
    std::vector<std::string> items;
    for (const double value : surface.values.view()) {
        const bool whole =
            std::signbit(value) ? value != 0 && holds(ScalarType::Int32, value) : holds(ScalarType::Uint32, value);
        items.push_back(whole ? fmt::format("{:.0f}", value) : numberToml(ScalarType::Float64, value));
    }
    return items;
}

std::string surfaceListToml(const std::vector<std::string>& items) {
    constexpr std::size_t perLine = 8;
    if (items.size() <= perLine) return items.empty() ? "" : fmt::format("[{}]", fmt::join(items, ", "));
    std::string text = "[";
    for (std::size_t i = 0; i < items.size(); ++i) text += (i % perLine == 0 ? "\n  " : " ") + items[i] + ",";
    return text + "\n]";
}

std::string surfaceListSummary(const std::vector<std::string>& items) {
    constexpr std::size_t mostShown = 4;
    return fmt::format("[{}{}]", fmt::join(std::span(items).first(std::min(items.size(), mostShown)), ", "),
                       items.size() > mostShown ? ", ..." : "");
}

} // namespace texelscope
