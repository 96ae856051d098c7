#include "formats/data/arrays/nrrd_header.hpp"

#include "base/text.hpp"
#include "formats/data/decoding.hpp"

#include <cmath>

namespace texelscope {
namespace {

/// The length of one of the vectors in a list such as "none (0.5, 0, 0) (0,0.5,0)".
std::optional<double> directionLength(std::string_view list, std::size_t axis) {
    std::string_view item;
    for (std::size_t i = 0; i <= axis; ++i) {
        list = trimmed(list);
        const std::size_t end = list.starts_with('(') ? list.find(')') : list.find_first_of(" \t");
        item = list.substr(0, end);
        list.remove_prefix(std::min(item.size() + 1, list.size()));
    }
    if (!item.starts_with('(')) return std::nullopt;
    double length = 0;
    for (const std::string_view part : split(item.substr(1), ',')) {
        const std::optional<double> number = parseNumber(trimmed(part));
        if (!number) return std::nullopt;
        length = std::hypot(length, *number);
    }
    return length;
}

/// One of the texts in a list such as `"mm" "" "mm"`.
std::string_view quotedItem(std::string_view list, std::size_t index) {
    const std::vector<std::string_view> parts = split(list, '"');
    return 2 * index + 1 < parts.size() ? parts[2 * index + 1] : std::string_view();
}

} // namespace

NrrdHeader::NrrdHeader(std::string_view& rest) {
    for (std::string_view line = takeLine(rest); !line.empty(); line = takeLine(rest)) {
        const std::size_t colon = line.find(':');
        // Lines of the form key:=value are the user's own.
        if (line.starts_with('#') || colon == std::string_view::npos || line.substr(colon).starts_with(":=")) continue;
        std::string name = lowerCase(line.substr(0, colon));
        std::erase(name, ' ');
        fields_[name] = trimmed(line.substr(colon + 1));
    }
}

std::string_view NrrdHeader::value(std::string_view name, std::string_view otherwise) const {
    const auto found = fields_.find(name);
    return found == fields_.end() ? otherwise : found->second;
}

std::string_view NrrdHeader::required(std::string_view name) const {
    if (value(name).empty()) refuse("its header is truncated or damaged: it gives no {}", name);
    return value(name);
}

std::vector<std::string_view> NrrdHeader::words(std::string_view name) const {
    std::vector<std::string_view> found;
    std::string_view rest = value(name);
    for (std::string_view next = takeWord(rest); !next.empty(); next = takeWord(rest)) found.push_back(next);
    return found;
}

std::string_view NrrdHeader::word(std::string_view name, std::size_t axis) const {
    const std::vector<std::string_view> all = words(name);
    return axis < all.size() ? all[axis] : std::string_view();
}

StatedStep NrrdHeader::stepAlong(std::size_t axis, std::size_t samples) const {
    if (const std::optional<double> length = directionLength(value("spacedirections"), axis)) return {length};
    const std::string_view unit = quotedItem(value("units"), axis);
    const std::optional<double> spacing = parseNumber(word("spacings", axis));
    if (spacing && !std::isnan(*spacing)) return {spacing, unit};
    const std::optional<double> from = parseNumber(word("axismins", axis));
    const std::optional<double> to = parseNumber(word("axismaxs", axis));
    // Samples at nodes lie on both ends of the range, and those in cells half a step inside.
    const bool atNodes = word("centers", axis) == "node" || word("centerings", axis) == "node";
    const std::size_t steps = atNodes ? samples - 1 : samples;
    if (!from || !to || steps == 0) return {};
    return {(*to - *from) / static_cast<double>(steps), unit};
}

} // namespace texelscope
