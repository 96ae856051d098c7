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

/// Adds to the last line of a box's text while that has room.
void appendItem(std::string& listed, const std::string& item, bool startsLine) {
    constexpr std::size_t boxColumns = 32;
    const std::size_t used = listed.size() - (listed.rfind('\n') + 1);
    if (!listed.empty()) listed += startsLine || used + 1 + item.size() > boxColumns ? '\n' : ' ';
    listed += item;
}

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

/// Points with the arguments of `like`. `name` is the function that the user chose.
std::vector<Point> typedPoints(const std::string& text, Function like, std::string_view name) {
    const std::vector<double> numbers = typedNumbers(text);
    const auto arguments = argumentsOf(like);
    if (numbers.size() % arguments.size() != 0)
        refuse("{} takes {} for each point", name, counted(arguments.size(), "number"));
    std::vector<Point> points(numbers.size() / arguments.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const Argument& argument = arguments[i % arguments.size()];
        if (argument.isInteger() && !holds(ScalarType::Int32, numbers[i]))
            refuse("{} is an int, which cannot hold {}", argument.name, numbers[i]);
        points[i / arguments.size()][i % arguments.size()] = numbers[i];
    }
    return points;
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
    for (std::size_t i = 0; i < data.values.size() / bytesOf(data.type); ++i)
        appendItem(listed, formatScalar(data.type, loadScalar(data.type, data.values.data(), i)), i % row == 0);
    return listed;
}

Scenario withTypedPoints(Scenario scenario, const std::string& text) {
    scenario.fetch.points = Shared<Point>(typedPoints(text, scenario.fetch.function, keyOf(scenario.fetch.function)));
    return scenario;
}

std::string pointsText(const Fetch& fetch) {
    const std::size_t count = argumentsOf(fetch.function).size();
    std::string listed;
    for (const Point& point : fetch.points.view()) {
        std::string item;
        for (std::size_t k = 0; k < count; ++k)
            item += (k > 0 ? ", " : "") + formatScalar(ScalarType::Float32, point[k]);
        appendItem(listed, item, count > 1);
    }
    return listed;
}

std::string writePlacesText(const Surface& surface) {
    return fmt::format("{}", fmt::join(spelledPlaces(surface), "\n"));
}

Scenario withTypedWritePlaces(Scenario scenario, const std::string& text) {
    const Function like = readLike(scenario.surface.function);
    std::vector<SurfacePlace> places;
    for (const Point& point : typedPoints(text, like, keyOf(scenario.surface.function))) {
        SurfacePlace& place = places.emplace_back();
        for (std::size_t k = 0; const Argument& argument : argumentsOf(like))
            place[placeAxis(argument)] = static_cast<std::int32_t>(point[k++]);
    }
    scenario.surface.points = Shared<SurfacePlace>(std::move(places));
    return scenario;
}

std::string writeValuesText(const Surface& surface) {
    std::string listed;
    for (const double value : surface.values.view())
        appendItem(listed, formatScalar(ScalarType::Float64, value), false);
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
