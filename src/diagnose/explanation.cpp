#include "diagnose/explanation.hpp"

#include "base/assets.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/toml_library.hpp"

#include <algorithm>

namespace texelscope {
namespace {

std::string pageText(const toml::table& page, std::string_view key) {
    return std::string(trimmed(page[key].value_or(std::string_view())));
}

std::string pageParagraph(const toml::table& page, std::string_view key) {
    std::string paragraph = pageText(page, key);
    std::ranges::replace(paragraph, '\n', ' ');
    return paragraph;
}

/// People type a part of an id, such as "half-texel", which is many edits away from the whole.
std::string_view nearestFindingKey(std::string_view name) {
    std::vector<std::string_view> all;
    std::vector<std::string_view> holding;
    for (const FindingInfo& finding : allFindingIds()) {
        all.push_back(finding.key);
        if (finding.key.find(name) != std::string_view::npos) holding.push_back(finding.key);
    }
    return nearest(name, holding.empty() ? all : holding);
}

} // namespace

Explanation explain(FindingId id) {
    const toml::table page = toml::parse(asset(fmt::format("explanations/{}.toml", keyOf(id))));
    Explanation explanation{.id = id,
                            .title = pageText(page, "title"),
                            .what = pageParagraph(page, "what"),
                            .why = pageParagraph(page, "why"),
                            .cure = pageParagraph(page, "cure"),
                            .wrong = pageText(page, "wrong"),
                            .right = pageText(page, "right"),
                            .preset = allFindingIds()[static_cast<std::size_t>(id)].example};
    if (const toml::array* related = page["related"].as_array()) {
        for (const toml::node& other : *related)
            explanation.related.push_back(findingIdCalled(other.value_or(std::string_view())));
    }
    return explanation;
}

FindingId findingIdCalled(std::string_view name) {
    const std::string wanted = lowerCase(name);
    const auto all = allFindingIds();
    const auto found = std::ranges::find(all, wanted, &FindingInfo::key);
    if (found == all.end())
        refuse("no finding is called \"{}\"; the nearest is {}. `texelscope explain` lists them all", printable(name),
               nearestFindingKey(wanted));
    return found->id;
}

} // namespace texelscope
