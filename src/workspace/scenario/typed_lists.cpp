#include "workspace/scenario/typed_lists.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/data/host_data.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "scenario/surface/surface_functions.hpp"
#include "scenario/surface/surface_lists.hpp"

#include <fmt/ranges.h>

namespace texelscope {
namespace {

constexpr std::size_t boxColumns = 32;

std::size_t valuesInFirstLevel(const Data& data) {
    return hostStorage(data).bytes(atLeastOne(data.size)) / bytesOf(data.type);
}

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

} // namespace

Scenario withTypedValues(Scenario scenario, const std::string& text) {
    const std::vector<double> numbers = typedNumbers(text);
    Data& data = scenario.data = detached(scenario.data);
    const std::size_t channels = dataFormat(data).channels;
    if (!isCompressed(data) && data.size[1] == 0 && data.size[2] == 0 &&
        data.values.size() == data.size[0] * dataFormat(data).bytes())
        data.size[0] = divideUp(numbers.size(), channels);
    const std::size_t needed = valuesInFirstLevel(data);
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
    const std::size_t row =
        isCompressed(data) ? hostStorage(data).blockBytes : data.size[0] * dataFormat(data).channels;
    std::string listed;
    for (std::size_t i = 0, column = 0; i < data.values.size() / bytesOf(data.type); ++i) {
        const std::string number = formatScalar(data.type, loadScalar(data.type, data.values.data(), i));
        const bool wraps = i % row == 0 || column + number.size() > boxColumns;
        if (i > 0) listed += wraps ? '\n' : ' ';
        column = (wraps ? 0 : column) + number.size() + 1;
        listed += number;
    }
    return listed;
}

Scenario withTypedPoints(Scenario scenario, const std::string& text) {
    const std::vector<double> numbers = typedNumbers(text);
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
        const bool wraps = count > 1 || column + item.size() > boxColumns;
        if (!listed.empty()) listed += wraps ? '\n' : ' ';
        column = (wraps ? 0 : column) + item.size() + 1;
        listed += item;
    }
    return listed;
}

std::string writePlacesText(const Surface& surface) {
    return fmt::format("{}", fmt::join(spelledPlaces(surface), "\n"));
}

Scenario withTypedWritePlaces(Scenario scenario, const std::string& text) {
    const Function like = readLike(scenario.surface.function);
    const std::size_t count = argumentsOf(like).size();
    const std::vector<double> numbers = typedNumbers(text);
    if (numbers.size() % count != 0)
        refuse("{} takes {} for each point", keyOf(scenario.surface.function), counted(count, "number"));
    std::vector<SurfacePlace> places(numbers.size() / count);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const Argument& argument = argumentsOf(like)[i % count];
        if (!holds(ScalarType::Int32, numbers[i]))
            refuse("{} is an int, which cannot hold {}", argument.name, numbers[i]);
        places[i / count][placeAxis(argument)] = static_cast<std::int32_t>(numbers[i]);
    }
    scenario.surface.points = Shared<SurfacePlace>(std::move(places));
    return scenario;
}

std::string writeValuesText(const Surface& surface) {
    std::string listed;
    std::size_t column = 0;
    for (const double value : surface.values.view()) {
        const std::string number = formatScalar(ScalarType::Float64, value);
        const bool wraps = column + number.size() > boxColumns;
        if (!listed.empty()) listed += wraps ? '\n' : ' ';
        column = (wraps ? 0 : column) + number.size() + 1;
        listed += number;
    }
    return listed;
}

Scenario withTypedWriteValues(Scenario scenario, const std::string& text) {
    scenario.surface.values = Shared<double>(typedNumbers(text));
    return scenario;
}

Scenario withValuesToType(Scenario scenario) {
    const std::size_t count = valuesInFirstLevel(scenario.data);
    if (count > mostTypedNumbers) refuse("{} values are too many to type; the most is {}", count, mostTypedNumbers);
    scenario.data.values = hostBytes(scenario);
    scenario.data = detached(scenario.data);
    return scenario;
}

} // namespace texelscope
