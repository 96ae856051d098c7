#include "codegen/sweep_code.hpp"

#include "codegen/own_kernel.hpp"
#include "scenario/fetches/launch.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

/// The entry of argument `k`'s table that thread (x, y, z) reads.
std::string indexOfArgument(const Coordinates& coordinates, std::size_t k, std::size_t arguments) {
    if (coordinates.isList())
        return coordinates.size() == coordinates.shape()[0] ? "x" : "(z * height + y) * width + x";
    if (k < 2) return k == 0 ? "x" : "y";
    std::size_t stride = 1;
    for (std::size_t faster = 2; faster < k; ++faster) stride *= coordinates.axis(faster).size();
    const std::string index = k == 2 ? "z" : fmt::format("z / {}", stride);
    return k + 1 == arguments ? index : fmt::format("{} % {}", index, coordinates.axis(k).size());
}

/// Puts the moved arguments in the place of the tables' own.
void writeTransform(const KernelTransform& transform, std::vector<std::string>& values, CodeWriter& code) {
    const Fields fields{FieldId::FetchRotate, FieldId::FetchTilt, FieldId::FetchScale, FieldId::FetchShear,
                        FieldId::FetchShift};
    for (std::size_t k = 0; k < transform.moved; ++k) code.add("    const float grid{} = {};", "XYZ"[k], values[k]);
    for (std::size_t k = 0; k < transform.moved; ++k) {
        std::string sum = floatLiteral(transform.rows[k][3]);
        for (std::size_t j = transform.moved; j-- > 0;)
            sum = fmt::format("fmaf({}, grid{}, {})", floatLiteral(transform.rows[k][j]), "XYZ"[j], sum);
        code.from(fields, "    const float moved{} = {};", "XYZ"[k], sum);
        values[k] = k == 2 && transform.thirdIsLayer ? "__float2int_rd(movedZ)" : fmt::format("moved{}", "XYZ"[k]);
    }
}

} // namespace

void writeSweepKernel(const Scenario& scenario, const Coordinates& coordinates, CodeWriter& code) {
    const std::string_view type = cudaNameOf(scenario.fetch.type);
    const bool own = !scenario.kernel.source.empty();
    code.verbatim(
        own ? scenario.kernel.source : starterKernel(scenario.fetch),
        own ? Fields{FieldId::KernelSource}
            : Fields{FieldId::FetchFunction, FieldId::FetchType, FieldId::FetchComponent, FieldId::FetchBoundaryMode});
    const auto arguments = argumentsOf(scenario.fetch.function);
    std::string parameters;
    std::vector<std::string> values;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        parameters += fmt::format(", const {}* {}s", arguments[k].isInteger() ? "int" : "float", arguments[k].name);
        values.push_back(fmt::format("{}s[{}]", arguments[k].name, indexOfArgument(coordinates, k, arguments.size())));
    }
    const Extent shape = coordinates.shape();
    code.add("constexpr unsigned width = {}, height = {}, depth = {}; // samples", shape[0], shape[1], shape[2]);
    code.add("constexpr unsigned stride = width{};\n",
             guardLetsOneThrough(scenario.kernel) ? " + 1 /* room for the thread that the guard lets through */" : "");
    code.add("__global__ void sweep({}{}, {}* out) {{", handleParameter(scenario.fetch), parameters, type);
    for (const char axis : {'x', 'y', 'z'})
        code.add("    const unsigned {0} = blockIdx.{0} * blockDim.{0} + threadIdx.{0};", axis);
    code.from({FieldId::KernelGuard}, "    if (x {} width || y >= height || z >= depth) return;",
              keyOf(own ? Guard::GreaterOrEqual : scenario.kernel.guard));
    writeTransform(coordinates.transform(), values, code);
    code.add("    {} v = sample({}, {});", type, info(scenario.fetch.function).handleName(), fmt::join(values, ", "));
    const std::size_t components = componentsOf(scenario.fetch.type);
    for (std::size_t c = 0; scenario.kernel.square && !own && c < components; ++c)
        code.from({FieldId::KernelSquare}, "    {0} *= {0};", components == 1 ? "v" : fmt::format("v.{}", "xyzw"[c]));
    code.add("    out[(z * height + y) * stride + x] = v;\n}}\n");
}

std::string gridFormula(const FullGrid& grid, std::size_t k) {
    const auto exact = [](double value) { return numberLiteral(ScalarType::Float64, value); };
    return fmt::format("{} + (i + {}) * {} / {}", exact(grid.from[k]), exact(grid.offset[k]),
                       exact(grid.to[k] - grid.from[k]), grid.count[k]);
}

} // namespace texelscope
