#include "formats/pages/glossary.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace texelscope {

namespace {

bool isInWord(std::string_view text, std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
}

/// The longest term that the text starts with, in the singular or the plural, and its length.
std::pair<const GlossaryEntry*, std::size_t> termAtStartOf(std::string_view text) {
    static const auto names = [] {
        std::vector<std::pair<std::string, const GlossaryEntry*>> all;
        for (const GlossaryEntry& entry : glossary()) {
            for (const std::string_view name : split(entry.heading, ','))
                all.emplace_back(lowerCase(trimmed(name)), &entry);
        }
        return all;
    }();
    std::pair<const GlossaryEntry*, std::size_t> longest{};
    for (const auto& [name, entry] : names) {
        if (!text.starts_with(name)) continue;
        const std::string_view rest = text.substr(name.size());
        const std::size_t length = name.size() + (rest.starts_with("es") ? 2 : rest.starts_with('s') ? 1 : 0);
        if (!isInWord(text, length) && length > longest.second) longest = {entry, length};
    }
    return longest;
}

} // namespace

const std::vector<GlossaryEntry>& glossary() {
    static const std::vector<GlossaryEntry> entries = [] {
        std::vector<GlossaryEntry> all;
        for (const ManualBlock& block : readManualPage("glossary.md")) {
            if (block.kind == ManualBlock::Kind::Heading)
                all.push_back({block.text, "glossary.md#" + anchorOf(block.text)});
            if (block.kind != ManualBlock::Kind::Paragraph || all.empty()) continue;
            for (const TextSpan& span : readInline(block.text)) all.back().meaning += span.text;
        }
        return all;
    }();
    return entries;
}

const GlossaryEntry* glossaryEntryAt(std::string_view target) {
    const auto found = std::ranges::find(glossary(), target, &GlossaryEntry::target);
    return found == glossary().end() ? nullptr : &*found;
}

RichText withTermsLinked(std::string_view text, std::set<std::string>& linked) {
    const std::string lowered = lowerCase(text);
    RichText spans(1);
    for (std::size_t at = 0; at < text.size();) {
        const bool startsWord = isInWord(text, at) && (at == 0 || !isInWord(text, at - 1));
        const auto [entry, length] = startsWord ? termAtStartOf(std::string_view(lowered).substr(at))
                                                : std::pair<const GlossaryEntry*, std::size_t>();
        const std::string_view part = text.substr(at, std::max<std::size_t>(length, 1));
        if (entry != nullptr && linked.insert(entry->target).second) {
            spans.push_back({.text = std::string(part), .target = entry->target});
            spans.emplace_back();
        } else {
            spans.back().text += part;
        }
        at += part.size();
    }
    return spans;
}

} // namespace texelscope
