#include "base/text.hpp"

#include <algorithm>
#include <charconv>
#include <fmt/format.h>
#include <numeric>

namespace texelscope {

namespace {

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string lowerCase(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return result;
}

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    return first == std::string_view::npos ? std::string_view()
                                           : text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::optional<double> parseNumber(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const char* last = std::to_address(text.end());
    const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
    return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

std::string capitalized(std::string_view text) {
    const std::string_view word = text.substr(0, text.find_first_of(" ,:;'-"));
    const bool isPlain = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
    std::string result(text);
    if (isPlain && (word.size() > 1 || word == "a")) result[0] = static_cast<char>(result[0] - 'a' + 'A');
    return result;
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates) {
    const std::string wanted = lowerCase(word.substr(0, 64));
    return *std::ranges::min_element(candidates, {}, [&](std::string_view candidate) {
        // A long name that was cut short is nearer than any but a slip of one letter.
        constexpr std::size_t longName = 8;
        const std::string known = lowerCase(candidate);
        const std::size_t distance = editDistance(wanted, known);
        return wanted.size() >= longName && known.starts_with(wanted)
                   ? std::pair(std::min<std::size_t>(distance, 2), distance)
                   : std::pair(distance, distance);
    });
}

std::string printableLines(std::string_view text) {
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0; };
        const bool isLayout = text[i] == '\t' || text[i] == '\n' || text.substr(i).starts_with("\r\n");
        // U+0080 to U+009F, of which one starts an escape code.
        const bool isWideControl = byte(i) == 0xC2 && byte(i + 1) >= 0x80 && byte(i + 1) < 0xA0;
        result += (byte(i) < 0x20 && !isLayout) || byte(i) == 0x7F || isWideControl ? ' ' : text[i];
        if (isWideControl) ++i;
    }
    return result;
}

std::string printable(std::string_view text) {
    std::string result = printableLines(text);
    std::ranges::replace_if(result, [](unsigned char c) { return c < 0x20; }, ' ');
    return result;
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

} // namespace texelscope
