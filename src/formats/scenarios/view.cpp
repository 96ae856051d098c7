#include "formats/scenarios/view.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "formats/scenarios/toml_document.hpp"
#include "scenario/fields/spelling.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

std::vector<std::string_view> namesOf(Tab /*kind*/) {
    return {"findings", "plot",  "values", "statistics", "memory", "upload",
            "calls",    "speed", "code",   "kernel",     "fetch"};
}
std::vector<std::string_view> namesOf(Layout /*kind*/) { return {"source", "result", "both", "3d"}; }

namespace {

std::vector<std::string_view> namesOf(Comparison /*kind*/) {
    return {"none", "pinned", "gpu", "exact", "addressModes", "filters"};
}
std::vector<std::string_view> namesOf(ComparisonStyle /*kind*/) { return {"sideBySide", "flip", "difference"}; }
std::vector<std::string_view> namesOf(ColourMap /*kind*/) { return {"viridis", "plasma", "grey", "diverging"}; }
std::vector<std::string_view> namesOf(SourcePlane /*kind*/) { return {"xy", "xz", "yz"}; }

template <class SomeView, class Visit> void forEachViewKey(SomeView& view, Visit visit) {
    visit("view.layout", view.layout);
    visit("view.tab", view.tab);
    visit("view.allSlices", view.allSlices);
    visit("view.slice", view.slice);
    visit("view.sourceSlice", view.sourceSlice);
    visit("view.level", view.level);
    visit("view.plane", view.plane);
    visit("view.channel", view.channel);
    visit("view.range", view.range);
    visit("view.colourMap", view.colourMap);
    visit("view.marksZero", view.marksZero);
    visit("view.marksNan", view.marksNan);
    visit("view.marksInfinity", view.marksInfinity);
    visit("view.marksAffected", view.marksAffected);
    visit("view.sourceCamera", view.sourceCamera);
    visit("view.resultCamera", view.resultCamera);
    visit("view.linked", view.linked);
    visit("view.fitsTexture", view.fitsTexture);
    visit("view.normalizedRulers", view.normalizedRulers);
    visit("view.pose", view.pose);
    visit("view.seesThrough", view.seesThrough);
    visit("view.handles", view.handles);
    visit("view.compare", view.compare);
    visit("view.compareStyle", view.compareStyle);
    visit("view.compareAllOver", view.compareAllOver);
    visit("view.compareFlipped", view.compareFlipped);
    visit("view.pinned", view.pinned);
    visit("view.sample", view.sample);
    visit("view.probe", view.probe);
    visit("view.component", view.component);
    visit("view.ownFetch", view.ownFetch);
    visit("view.plotAlong", view.plotAlong);
    visit("view.plotLine", view.plotLine);
    visit("view.plotRange", view.plotRange);
    visit("view.element", view.element);
    visit("view.barrier", view.barrier);
    visit("view.firstThread", view.firstThread);
}

struct ViewKeyWriter {
    const std::filesystem::path& folder;

    std::string operator()(bool flag) const { return fmt::to_string(flag); }
    std::string operator()(std::size_t number) const { return fmt::to_string(number); }
    template <class Kind>
        requires std::is_enum_v<Kind>
    std::string operator()(Kind value) const {
        return quotedToml(namesOf(value)[static_cast<std::size_t>(value)]);
    }
    template <std::size_t Count> std::string operator()(const std::array<double, Count>& numbers) const {
        std::vector<std::string> parts(Count);
        std::ranges::transform(numbers, parts.begin(), [](double n) { return numberToml(ScalarType::Float64, n); });
        while (Count == maxArguments && parts.size() > 1 && parts.back() == "0.0") parts.pop_back();
        return fmt::format("[{}]", fmt::join(parts, ", "));
    }
    std::string operator()(const Scenario& scenario) const {
        std::string text = fmt::format("{{version = {}", formatVersion);
        for (const Field& field : allFields()) {
            if (const std::string value = writtenValue(field, scenario, folder); !value.empty())
                text += fmt::format(", {} = {}", field.key, value);
        }
        return text + '}';
    }
};

struct ViewKeyReader {
    const toml::node& node;
    std::string_view key;
    const std::filesystem::path& origin;
    const Scenario& scenario;

    [[noreturn]] void fail(std::string_view problem) const { refuseAt(origin, node, key, problem); }
    [[nodiscard]] std::size_t among(std::span<const std::string_view> names) const {
        const auto found = std::ranges::find(names, comparableKey(node.value_or(std::string_view())), comparableKey);
        if (found == names.end()) fail(fmt::format("the allowed values are {}", fmt::join(names, ", ")));
        return static_cast<std::size_t>(found - names.begin());
    }

    void read(std::optional<bool>& flag) const {
        flag = node.value<bool>();
        if (!flag) fail("the allowed values are true and false");
    }
    void read(std::optional<std::size_t>& number) const {
        number = node.value<std::uint32_t>();
        if (!number || *number > std::numeric_limits<int>::max()) fail("expected a whole number, 0 or more");
    }
    template <class Kind>
        requires std::is_enum_v<Kind>
    void read(std::optional<Kind>& value) const {
        value = static_cast<Kind>(among(namesOf(Kind())));
    }
    template <std::size_t Count> void read(Numbers<Count>& numbers) const {
        // A probe has as many numbers as its function takes.
        constexpr bool isProbe = Count == maxArguments;
        // A range may span all floats, while places are calculated with.
        constexpr double largest = Count == 2 ? std::numeric_limits<float>::max() : 1e30;
        const toml::array* list = node.as_array();
        if (list == nullptr || list->size() > Count || list->size() < (isProbe ? 1 : Count))
            fail(fmt::format("expected a list of {}{} numbers", isProbe ? "up to " : "", Count));
        std::ranges::transform(*list, numbers.emplace().begin(), [&](const toml::node& item) {
            const std::optional<double> number = item.value<double>();
            if (!number || !(std::abs(*number) <= largest)) fail("expected finite numbers");
            return *number;
        });
    }
    void read(std::optional<Scenario>& pinned) const {
        if (!node.is_table()) fail("expected a table of scenario keys");
        pinned = readVariantTable(*node.as_table(), origin, scenario);
    }
};

} // namespace

WrittenKeys writtenViewKeys(const View& view, const std::filesystem::path& folder) {
    WrittenKeys keys;
    forEachViewKey(view, [&](const char* key, const auto& value) {
        keys.emplace_back(key, value ? ViewKeyWriter{folder}(*value) : "");
    });
    return keys;
}

View readViewTable(const toml::node& node, const std::filesystem::path& origin, const Scenario& scenario) {
    if (!node.is_table()) refuseAt(origin, node, "view", "expected a table of keys, such as view.tab");
    View view;
    std::vector<std::string_view> known;
    forEachViewKey(view, [&](const char* key, const auto& /*value*/) { known.emplace_back(key); });
    for (const auto& [name, given] : *node.as_table()) {
        const ViewKeyReader reader{given, knownKey(origin, given, fmt::format("view.{}", name.str()), known), origin,
                                   scenario};
        forEachViewKey(view, [&](const char* key, auto& value) {
            if (key == reader.key) reader.read(value);
        });
    }
    if (view.compare == Comparison::Pinned && !view.pinned)
        refuseAt(origin, node, "view.compare", "\"pinned\" needs view.pinned, the keys in which A differs");
    return view;
}

View readView(std::string text, const std::filesystem::path& origin, const Scenario& scenario) {
    const toml::table document = parseDocument(std::move(text), origin);
    const toml::node* view = findKey(document, "view");
    return view != nullptr ? readViewTable(*view, origin, scenario) : View();
}

} // namespace texelscope
