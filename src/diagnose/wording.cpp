#include "diagnose/wording.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace texelscope {

std::string number(double value, int digits) {
    constexpr double smallestPlain = 1e-12;
    constexpr double largestPlain = 1e15;
    const double size = std::abs(value);
    if (size == 0) return "0";
    if (!std::isfinite(size) || size < smallestPlain || size >= largestPlain)
        return fmt::format("{:.{}g}", value, digits);
    const int decimals = std::max(digits - 1 - static_cast<int>(std::floor(std::log10(size))), 0);
    std::string text = fmt::format("{:.{}f}", value, decimals);
    if (decimals == 0) return text;
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
    return text;
}

std::string percent(double part, double whole) { return number(100 * part / whole, 2) + "%"; }

std::string joinSentences(std::string_view first, std::string_view second) {
    if (first.find(second) != std::string_view::npos) return std::string(first);
    return first.empty() ? std::string(second) : fmt::format("{} {}", first, second);
}

std::string withSentence(std::string_view message, std::string_view sentence) {
    return sentence.empty() ? std::string(message) : fmt::format("{}. {}", message, sentence);
}

} // namespace texelscope
