#include "formats/data/point_file.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/decoders.hpp"
#include "scenario/tables/function_table.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

Extent shapeOfPoints(std::vector<std::size_t> sides, Function function) {
    const std::size_t arguments = argumentsOf(function).size();
    const std::string whole = fmt::to_string(fmt::join(sides, ", "));
    if (sides.back() == arguments) sides.pop_back();
    else if (arguments != 1)
        refuse("its shape is ({}), but {} takes {} for each point, which must be the last axis{}", whole,
               keyOf(function), counted(arguments, "number"),
               sides[0] == arguments ? "; np.moveaxis(points, 0, -1) puts it there" : "");
    Extent shape{1, 1, 1};
    if (sides.size() > shape.size()) refuse("its shape is ({}), and points have at most three axes", whole);
    std::ranges::reverse_copy(sides, shape.begin());
    if (texelCount(shape) > limits::points)
        refuse("it has {} points, and the limit is {}", texelCount(shape), limits::points);
    return shape;
}

Fetch withPointArray(Fetch fetch, std::string_view content, Progress* progress) {
    if (!content.starts_with("\x93NUMPY")) refuse("it is no .npy file; save the points with numpy.save");
    const NpyArray array = readNpyArray(content, {ScalarType::Float64}, progress);
    const Extent shape = shapeOfPoints(array.shape, fetch.function);
    const auto arguments = argumentsOf(fetch.function);
    std::vector<Point> points(texelCount(shape));
    for (std::size_t i = 0; i < points.size(); ++i) {
        for (std::size_t k = 0; k < arguments.size(); ++k) {
            const double value = loadScalar(array.type, array.bytes.data(), i * arguments.size() + k);
            points[i][k] = arguments[k].isInteger() ? std::trunc(value) + 0.0 : value;
            if (arguments[k].isInteger() && !holds(ScalarType::Int32, points[i][k]))
                refuse("{} of point {} is an int, which cannot hold {}", arguments[k].name, i, value);
        }
    }
    fetch.shape = points.size() == shape[0] ? std::nullopt : std::optional(shape);
    fetch.points = Shared<Point>(std::move(points));
    return fetch;
}

} // namespace

Fetch withPointFile(Fetch fetch, const std::filesystem::path& path, Progress* progress) {
    constexpr std::size_t header = limits::mebibyte;
    const std::string content = readFile(path, limits::points * sizeof(Point) + header, progress);
    try {
        fetch = withPointArray(std::move(fetch), content, progress);
    } catch (const UserError& error) {
        refuse("{}: {}", path.string(), error.what());
    }
    std::error_code ignored;
    fetch.pointFile = {std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored),
                       std::filesystem::last_write_time(path, ignored), fetch.points, fetch.function};
    return fetch;
}

bool pointsAreInFile(const Fetch& fetch) {
    const PointFile& file = fetch.pointFile;
    std::error_code error;
    return !file.path.empty() && argumentsOf(file.function).size() == argumentsOf(fetch.function).size() &&
           file.points == fetch.points && std::filesystem::last_write_time(file.path, error) == file.written && !error;
}

} // namespace texelscope
