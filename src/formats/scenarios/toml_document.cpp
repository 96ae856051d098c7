#include "formats/scenarios/toml_document.hpp"

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/scenarios/scenario_writer.hpp"

#include <cmath>

namespace texelscope {

namespace {

/// The parser recurses once for each part of a dotted key, and limits only brackets itself.
void checkKeyDepth(std::string_view text, const std::filesystem::path& origin) {
    std::size_t line = 1;
    std::size_t dots = 0;
    char quote = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '\n') {
            ++line;
            dots = 0;
            quote = 0;
        } else if (quote != 0) {
            if (c == '\\' && quote == '"' && i + 1 < text.size() && text[i + 1] != '\n') ++i;
            else if (c == quote && c != '#') quote = 0;
        } else if (c == '"' || c == '\'' || c == '#') {
            quote = c;
        } else if (c == ',' || c == '=') {
            dots = 0;
        } else if (c == '.' && ++dots > limits::nesting) {
            refuse("{}:{}: keys are nested more than {} deep", origin.string(), line, limits::nesting);
        }
    }
}

/// A scenario copied from a forum or a chat often keeps its Markdown fence. Line numbers stay as they are.
void blankOutFence(std::string& text) {
    constexpr std::string_view fence = "```";
    const std::string_view content = trimmed(text);
    if (!content.starts_with(fence) || !content.ends_with(fence) || content.find('\n') == std::string_view::npos)
        return;
    text.resize(text.rfind(fence));
    text[text.find(fence)] = '#';
}

} // namespace

std::string comparableKey(std::string_view key) {
    std::string plain = lowerCase(key);
    std::erase_if(plain, [](char c) { return c == '_' || c == '-'; });
    return plain;
}

const toml::node* findKey(const toml::table& table, std::string_view key) {
    for (const auto& [name, node] : table) {
        if (comparableKey(name.str()) == comparableKey(key)) return &node;
    }
    return nullptr;
}

toml::table parseDocument(std::string text, const std::filesystem::path& origin) {
    if (text.size() > limits::documentBytes)
        refuse("{}: over the limit of {} MiB", origin.string(), limits::documentBytes / limits::mebibyte);
    text = toUtf8(std::move(text));
    blankOutFence(text);
    checkKeyDepth(text, origin);
    toml::table table;
    try {
        table = toml::parse(text);
    } catch (const toml::parse_error& error) {
        const std::size_t number = error.source().begin.line;
        const std::vector<std::string_view> lines = split(text, '\n');
        const bool hasCurlyQuote =
            number - 1 < lines.size() && (lines[number - 1].find("\u201C") != std::string_view::npos ||
                                          lines[number - 1].find("\u2018") != std::string_view::npos);
        refuse("{}:{}: not valid TOML: {}{}", origin.string(), number, printable(error.description()),
               hasCurlyQuote ? ". The line has curly quotes, and TOML takes only straight ones" : "");
    }
    for (const auto& [key, node] : table) {
        if (lowerCase(key.str()) != "version") continue;
        const std::optional<double> version = node.is_string() ? parseNumber(node.value_or("")) : node.value<double>();
        if (!version || *version < 1 || *version != std::floor(*version))
            refuseAt(origin, node, "version", fmt::format("expected {}", formatVersion));
        if (*version > formatVersion) {
            refuseAt(origin, node, "version",
                     fmt::format("format {} is newer than this Texelscope, which reads up to {}; update it", *version,
                                 formatVersion));
        }
    }
    return table;
}

void refuseAt(const std::filesystem::path& origin, const toml::node& node, std::string_view key,
              std::string_view problem) {
    refuse("{}:{}: {}: {}", origin.string(), node.source().begin.line, printable(key), problem);
}

std::string_view knownKey(const std::filesystem::path& origin, const toml::node& node, std::string_view key,
                          std::span<const std::string_view> known) {
    const std::string wanted = comparableKey(key);
    for (const std::string_view candidate : known) {
        if (candidate == key || comparableKey(candidate) == wanted) return candidate;
    }
    // The right name in the wrong section is nearer than any misspelling.
    const std::string name = "." + wanted.substr(wanted.rfind('.') + 1);
    const auto moved = std::ranges::find_if(
        known, [&](std::string_view candidate) { return comparableKey(candidate).ends_with(name); });
    refuseAt(
        origin, node, key,
        fmt::format("unknown key; the nearest known one is {}", moved != known.end() ? *moved : nearest(key, known)));
}

} // namespace texelscope
