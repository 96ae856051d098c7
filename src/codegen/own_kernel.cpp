#include "codegen/own_kernel.hpp"

#include "scenario/coordinates.hpp"

#include <fmt/format.h>

namespace texelscope {

std::string fetchExpression(const Fetch& fetch) {
    const bool gathers = fetch.function == Function::Tex2Dgather;
    std::string text = fmt::format("{}<{}>(tex", keyOf(fetch.function),
                                   cudaNameOf(gathers ? fetchType(kindOf(fetch.type), 4) : fetch.type));
    for (const Argument& argument : argumentsOf(fetch.function)) text += fmt::format(", {}", argument.name);
    if (!gathers) return text + ")";
    text += fmt::format(", {})", fetch.component);
    const std::size_t components = componentsOf(fetch.type);
    if (components == 2) return fmt::format("make_{0}({1}.x, {1}.y)", keyOf(fetch.type), text);
    return components == 1 ? text + ".x" : text;
}

std::string starterKernel(const Fetch& fetch) {
    std::string parameters;
    for (const Argument& argument : argumentsOf(fetch.function))
        parameters += fmt::format(", {} {}", argument.isInteger() ? "int" : "float", argument.name);
    return fmt::format("__device__ {} sample(cudaTextureObject_t tex{}) {{\n    return {};\n}}\n",
                       cudaNameOf(fetch.type), parameters, fetchExpression(fetch));
}

std::string ownKernelProgram(const Scenario& scenario) {
    constexpr auto values = std::to_array<std::string_view>(
        {"xs[x]", "ys[list ? x : y]", "zs[list ? x : z % zCount]", "ws[list ? x : z / zCount]"});
    std::string passed;
    const auto arguments = argumentsOf(scenario.fetch.function);
    for (std::size_t k = 0; k < arguments.size(); ++k)
        passed +=
            arguments[k].isInteger() ? fmt::format(", __float_as_int({})", values[k]) : fmt::format(", {}", values[k]);
    return fmt::format(R"({}
#line 1 "the caller of sample"
extern "C" __global__ void texelscope_sweep(cudaTextureObject_t tex, const float* xs, const float* ys, const float* zs,
                                            const float* ws, bool list, unsigned zCount, uint3 shape, {}* out) {{
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= shape.x || y >= shape.y || z >= shape.z) return;
    out[(z * shape.y + y) * shape.x + x] = sample(tex{});
}}
)",
                       scenario.kernel.source, cudaNameOf(scenario.fetch.type), passed);
}

} // namespace texelscope
