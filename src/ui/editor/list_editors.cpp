#include "base/text.hpp"
#include "scenario/edits.hpp"
#include "scenario/host_data.hpp"
#include "ui/editor/field_widgets.hpp"
#include "ui/shell/file_actions.hpp"

namespace texelscope {

namespace {

constexpr std::size_t mostTypedNumbers = 4096;

std::vector<double> typedNumbers(std::string typed) {
    std::ranges::replace_if(
        typed, [](char c) { return std::string_view(",;[]()\n\t").find(c) != std::string_view::npos; }, ' ');
    std::vector<double> numbers;
    for (const std::string_view word : split(typed, ' ')) {
        if (word.empty()) continue;
        const auto number = parseNumber(word);
        if (!number) refuse("\"{}\" is not a number", word.substr(0, 20));
        numbers.push_back(*number);
    }
    if (numbers.empty()) refuse("type at least one number");
    return numbers;
}

/// A box of numbers that acts on every keystroke. While the text is unusable, the last good scenario stays.
void numberBox(Workbench& bench, std::string_view key, const std::function<std::string()>& print,
               const std::function<Scenario(const std::vector<double>&)>& parse) {
    EditorState& editor = bench.editor;
    const bool typing = editor.draftField == key;
    std::string content = typing ? editor.draft : print();
    {
        const FontScope mono(fonts().mono);
        const auto lines = static_cast<float>(std::clamp<std::ptrdiff_t>(std::ranges::count(content, '\n') + 1, 2, 4));
        if (ImGui::InputTextMultiline(fmt::format("##{}", key).c_str(), &content,
                                      {-FLT_MIN, (lines + 0.5F) * ImGui::GetTextLineHeight()})) {
            editor.draft = content;
            editor.draftField = key;
            editor.draftProblem.clear();
            try {
                bench.document.edit(parse(typedNumbers(content)));
            } catch (const UserError& error) {
                editor.draftProblem = error.what();
            }
        }
        markItem(fmt::format("{}.text", key), content);
    }
    if (editor.draftField != key) return;
    if (!ImGui::IsItemActive()) editor.draftField.clear();
    if (!editor.draftProblem.empty()) paragraph(capitalized(editor.draftProblem) + ".", palette().error);
}

Scenario withTypedValues(Scenario scenario, const std::vector<double>& numbers) {
    Data& data = scenario.data;
    const std::size_t channels = dataFormat(data).channels;
    if (data.size[1] == 0 && data.size[2] == 0 && data.values.size() == data.size[0] * dataFormat(data).bytes())
        data.size[0] = divideUp(numbers.size(), channels);
    const std::size_t needed = texelCount(data.size) * channels;
    const bool allLevels =
        data.values.size() > needed * bytesOf(data.type) && numbers.size() == data.values.size() / bytesOf(data.type);
    if (numbers.size() != needed && !allLevels)
        refuse("{} typed, but size {} needs {}", counted(numbers.size(), "value"), describe(data.size), needed);
    for (const double number : numbers) {
        if (!holds(data.type, number)) refuse("{} does not fit {}", number, keyOf(data.type));
    }
    data.values = Buffer(packScalars(data.type, numbers));
    return scenario;
}

std::string valuesText(const Data& data) {
    const std::size_t row = data.size[0] * dataFormat(data).channels;
    std::string listed;
    for (std::size_t i = 0, column = 0; i < data.values.size() / bytesOf(data.type); ++i) {
        const std::string number = formatScalar(data.type, loadScalar(data.type, data.values.data(), i));
        const bool wraps = i % row == 0 || column + number.size() > 32;
        if (i > 0) listed += wraps ? '\n' : ' ';
        column = (wraps ? 0 : column) + number.size() + 1;
        listed += number;
    }
    return listed;
}

Scenario withTypedPoints(Scenario scenario, const std::vector<double>& numbers) {
    const auto arguments = argumentsOf(scenario.fetch.function);
    if (numbers.size() % arguments.size() != 0)
        refuse("{} takes {} for each point", keyOf(scenario.fetch.function), counted(arguments.size(), "number"));
    std::vector<Point> points(numbers.size() / arguments.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const Argument& argument = arguments[i % arguments.size()];
        if (argument.isInteger() && !holds(ScalarType::Int32, numbers[i]))
            refuse("{} is an int, which cannot hold {}", argument.name, numbers[i]);
        points[i / arguments.size()][i % arguments.size()] = numbers[i];
    }
    scenario.fetch.points = Shared<Point>(std::move(points));
    return scenario;
}

std::string pointsText(const Fetch& fetch) {
    const std::size_t count = argumentsOf(fetch.function).size();
    std::string listed;
    std::size_t column = 0;
    for (const Point& point : fetch.points.view()) {
        std::string item;
        for (std::size_t k = 0; k < count; ++k)
            item += (k > 0 ? ", " : "") + formatScalar(ScalarType::Float32, point[k]);
        const bool wraps = count > 1 || column + item.size() > 32;
        if (!listed.empty()) listed += wraps ? '\n' : ' ';
        column = (wraps ? 0 : column) + item.size() + 1;
        listed += item;
    }
    return listed;
}

} // namespace

void dataSourceRows(Workbench& bench) {
    const Data data = bench.scenario().data;
    std::size_t source = data.values.empty() ? 0 : 1;
    if (!data.files.empty()) source = 2;
    const std::size_t count = saturatingProduct({texelCount(data.size), dataFormat(data).channels});
    {
        constexpr auto sources = std::to_array<std::string_view>({"pattern", "typed", "file"});
        const FieldRow row(bench, fieldOf(source == 2 ? "data.files" : "data.values"), "Contents");
        std::size_t chosen = source;
        if (segmented("data.source", sources, chosen, row.controlWidth()) && chosen != 2) {
            editWith(bench, [&] {
                if (chosen == 1 && count > mostTypedNumbers)
                    refuse("{} values are too many to type; the most is {}", count, mostTypedNumbers);
                Scenario next = bench.scenario();
                next.data.values = chosen == 1 ? hostBytes(next) : Buffer();
                next.data.files.clear();
                return next;
            });
        } else if (chosen != source) {
            askToImportData(bench);
        }
    }
    if (source == 0) fieldRow(bench, "data.pattern");
    if (source == 1 && count > mostTypedNumbers)
        paragraph(fmt::format("{} values, too many to edit here.", count), palette().dim);
    else if (source == 1)
        numberBox(
            bench, "data.values", [&] { return valuesText(data); },
            [&](const auto& numbers) { return withTypedValues(bench.scenario(), numbers); });
    if (source == 2)
        paragraph(data.files[0].filename().string() +
                      (data.files.size() > 1 ? fmt::format(" and {} more", data.files.size() - 1) : ""),
                  palette().dim);
}

void coordinateRows(Workbench& bench) {
    const Fetch fetch = bench.scenario().fetch;
    std::size_t mode = fetch.points.empty() ? 0 : 1;
    {
        constexpr auto modes = std::to_array<std::string_view>({"grid", "points"});
        std::string names;
        for (const Argument& argument : argumentsOf(fetch.function))
            names += fmt::format("{}{}", names.empty() ? "At " : ", ",
                                 argument.name.substr(0, argumentsOf(fetch.function).size() > 3 ? 3 : 5));
        const FieldRow row(bench, fieldOf("fetch.points"), names);
        if (segmented("fetch.coordinates", modes, mode, row.controlWidth())) {
            editWith(bench, [&] {
                Scenario next = bench.scenario();
                next.fetch.points = {};
                return mode == 1 ? withPointList(next, 10) : next;
            });
            return;
        }
    }
    if (mode == 0) {
        for (const std::string_view key : {"fetch.grid.from", "fetch.grid.to", "fetch.grid.count", "fetch.grid.offset"})
            fieldRow(bench, key);
    } else if (fetch.points.size() > mostTypedNumbers) {
        paragraph(fmt::format("{} points, too many to edit here.", fetch.points.size()), palette().dim);
    } else {
        numberBox(
            bench, "fetch.points", [&] { return pointsText(fetch); },
            [&](const auto& numbers) { return withTypedPoints(bench.scenario(), numbers); });
    }
}

} // namespace texelscope
