#include "formats/pages/manual.hpp"

#include "base/assets.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace texelscope {

namespace {

using BlockKind = ManualBlock::Kind;

std::vector<std::string> cellsOfRow(std::string_view line) {
    std::vector<std::string> cells;
    bool continues = false;
    for (const std::string_view part : split(line.substr(1, line.rfind('|') - 1), '|')) {
        if (continues) cells.back().replace(cells.back().size() - 1, 1, fmt::format("|{}", part));
        else cells.emplace_back(part);
        continues = part.ends_with('\\');
    }
    for (std::string& cell : cells) cell = std::string(trimmed(cell));
    return cells;
}

bool startsItem(std::string_view line) {
    const std::size_t digits = line.find_first_not_of("0123456789");
    return line.starts_with("- ") || (digits > 0 && digits < 3 && line.substr(digits).starts_with(". "));
}

/// `isOpen` says whether the last block goes on in this line.
void addManualLine(std::vector<ManualBlock>& blocks, std::string_view line, bool isOpen) {
    if (line.starts_with('#')) {
        blocks.push_back({line.starts_with("# ") ? BlockKind::Title : BlockKind::Heading,
                          std::string(line.substr(line.find(' ') + 1))});
    } else if (line.starts_with('|')) {
        if (!isOpen) blocks.push_back({BlockKind::Table});
        if (line.find_first_not_of("|-: ") != std::string_view::npos) blocks.back().rows.push_back(cellsOfRow(line));
    } else if (startsItem(line) && (!isOpen || blocks.back().kind == BlockKind::Item)) {
        blocks.push_back({BlockKind::Item, std::string(line)});
    } else if (isOpen) {
        blocks.back().text += fmt::format(" {}", trimmed(line));
    } else if (!line.starts_with("![")) {
        blocks.push_back({BlockKind::Paragraph, std::string(trimmed(line))});
    }
}

} // namespace

std::vector<std::string> manualPages() {
    return {"tour.md",       "glossary.md",     "programs.md", "checks.md",   "debugging.md",  "stepping.md",
            "patches.md",    "findings.md",     "teaching.md", "lessons.md",  "sampling.md",   "scenarios.md",
            "data-files.md", "saving.md",       "copies.md",   "surfaces.md", "compressed.md", "capture.md",
            "traces.md",     "command-line.md", "hardware.md", "figures.md"};
}

std::vector<ManualBlock> readManualPage(std::string_view name) {
    std::vector<ManualBlock> blocks;
    bool inCode = false;
    bool isOpen = false;
    for (const std::string_view line : split(asset(fmt::format("docs/{}", name)), '\n')) {
        const bool isFence = trimmed(line).starts_with("```");
        if (isFence && !inCode) blocks.push_back({BlockKind::Code});
        if (isFence) inCode = !inCode;
        else if (inCode) blocks.back().text += fmt::format("{}{}", blocks.back().text.empty() ? "" : "\n", line);
        else if (!line.empty()) addManualLine(blocks, line, isOpen);
        isOpen = !isFence && !line.empty() && !line.starts_with('#') && !line.starts_with("![");
    }
    return blocks;
}

RichText readInline(std::string_view text) {
    using Style = TextSpan::Style;
    RichText spans(1);
    const auto add = [&](TextSpan span, std::size_t length) {
        spans.push_back(std::move(span));
        spans.emplace_back();
        text.remove_prefix(length);
    };
    while (!text.empty()) {
        const std::size_t codeEnd = text.starts_with('`') ? text.find('`', 1) : std::string_view::npos;
        const std::size_t boldEnd = text.starts_with("**") ? text.find("**", 2) : std::string_view::npos;
        const std::size_t labelEnd = text.starts_with('[') ? text.find(']') : std::string_view::npos;
        if (codeEnd != std::string_view::npos) {
            add({std::string(text.substr(1, codeEnd - 1)), Style::Code}, codeEnd + 1);
        } else if (boldEnd != std::string_view::npos) {
            add({std::string(text.substr(2, boldEnd - 2)), Style::Bold}, boldEnd + 2);
        } else if (labelEnd != std::string_view::npos && text.substr(labelEnd).starts_with("](")) {
            const std::size_t end = text.find(')', labelEnd);
            std::string label(text.substr(1, labelEnd - 1));
            std::erase(label, '`');
            add({label, Style::Plain, std::string(text.substr(labelEnd + 2, end - labelEnd - 2))},
                std::min(end, text.size() - 1) + 1);
        } else {
            spans.back().text += text.front();
            text.remove_prefix(1);
        }
    }
    return spans;
}

std::string anchorOf(std::string_view heading) {
    std::string anchor = lowerCase(heading);
    std::ranges::replace(anchor, ' ', '-');
    std::erase_if(anchor, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '_'; });
    return anchor;
}

} // namespace texelscope
