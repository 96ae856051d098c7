#include "codegen/own_kernel.hpp"

#include "codegen/kernel_text.hpp"
#include "scenario/fetches/coordinates.hpp"

#include <fmt/format.h>

namespace texelscope {

std::string fetchExpression(const Fetch& fetch) {
    const bool gathers = info(fetch.function).gathers;
    std::vector<std::string> names;
    for (const Argument& argument : argumentsOf(fetch.function)) names.emplace_back(argument.name);
    std::string text = fmt::format("{}<{}>({}, {}", keyOf(fetch.function),
                                   cudaNameOf(gathers ? typeHolding(scalarOf(fetch.type), 4) : fetch.type),
                                   info(fetch.function).handleName(), argumentList(fetch.function, names));
    if (info(fetch.function).readsSurface()) text += fmt::format(", {}", cudaNameOf(fetch.boundaryMode));
    if (!gathers) return text + ")";
    text += fmt::format(", {})", fetch.component);
    const std::size_t components = componentsOf(fetch.type);
    if (components == 2) return fmt::format("make_{0}({1}.x, {1}.y)", keyOf(fetch.type), text);
    return components == 1 ? text + ".x" : text;
}

std::string_view handleParameter(const Fetch& fetch) {
    return info(fetch.function).readsSurface() ? "cudaSurfaceObject_t surf" : "cudaTextureObject_t tex";
}

std::string starterKernel(const Fetch& fetch) {
    std::string parameters;
    for (const Argument& argument : argumentsOf(fetch.function))
        parameters += fmt::format(", {} {}", argument.isInteger() ? "int" : "float", argument.name);
    return fmt::format("__device__ {} sample({}{}) {{\n    return {};\n}}\n", cudaNameOf(fetch.type),
                       handleParameter(fetch), parameters, fetchExpression(fetch));
}

namespace {

/// `guard` starts the kernel.
std::string programWith(const Scenario& scenario, std::string_view guard) {
    std::string passed;
    const auto arguments = argumentsOf(scenario.fetch.function);
    for (std::size_t k = 0; k < arguments.size(); ++k)
        passed += fmt::format(", {}(texelscope_row[{}])", arguments[k].isInteger() ? "__float_as_int" : "", k);
    // Samples are stored as words, so the components of a char or a short vector are widened one by one.
    const FetchType type = scenario.fetch.type;
    const bool widens = isNarrow(type) && componentsOf(type) > 1;
    std::string stored;
    for (std::size_t c = 0; widens && c < componentsOf(type); ++c)
        stored += fmt::format("texelscope_value.{}, ", "xyzw"[c]);
    // The tables come before the user's code, where its macros cannot reach them.
    return fmt::format(R"({tables}
using texelscope_tables = texelscope::kernels::ArgumentTables<{most}>;
#line 1 "kernel.cu"
{source}
#line 1 "the caller of sample"
extern "C" __global__ void texelscope_sweep(cudaTextureObject_t tex, texelscope_tables texelscope_arguments, uint3 shape,
                                            {words}* out) {{{guard}
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= shape.x || y >= shape.y || z >= shape.z) return;
    float texelscope_row[{most}];
    texelscope_arguments.at(x, y, z, texelscope_row);
    const {type} texelscope_value = sample(tex{passed});
    out[(z * shape.y + y) * shape.x + x] = {stored};
}}
)",
                       fmt::arg("tables", kernelText("kernels/arguments.cuh")), fmt::arg("most", maxArguments),
                       fmt::arg("source", scenario.kernel.source), fmt::arg("type", cudaNameOf(scenario.fetch.type)),
                       fmt::arg("words", cudaNameOf(fetchType(kindOf(type), componentsOf(type)))),
                       fmt::arg("stored", widens ? "{" + stored + "}" : "texelscope_value"), fmt::arg("passed", passed),
                       fmt::arg("guard", guard));
}

} // namespace

std::string ownKernelProgram(const Scenario& scenario) { return programWith(scenario, ""); }

std::string ownKernelHostProgram(const Scenario& scenario) {
    const FetchType type = scenario.fetch.type;
    // What the user's macros could reach comes before their code.
    return fmt::format(
        R"(struct texelscope_job {{ size_t shape[3], grid[3], block[3], counts[{most}], texelBytes, blocks[2], savedSamples;
                        unsigned layout[16]; }};
__constant__ size_t texelscope_blocks[2];
__device__ inline bool texelscope_isLeftOut() {{
    const size_t block = ((size_t)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    return block < texelscope_blocks[0] || block >= texelscope_blocks[1];
}}
static void* texelscope_upload(size_t bytes) {{
    void* memory = nullptr;
    cudaMallocManaged(&memory, bytes + 1);
    if (fread(memory, 1, bytes, stdin) != bytes) exit(1);
    return memory;
}}
template <class Tables> int texelscope_main(void (*sweep)(cudaTextureObject_t, Tables, uint3, {words}*), const char* file) {{
    const texelscope_job job = *(texelscope_job*)texelscope_upload(sizeof job);
    cudaMemcpyToSymbol(texelscope_blocks, job.blocks, sizeof job.blocks);
    Tables tables = {{{{}}, {{}}, {used}}};
    memcpy(&tables.layout, job.layout, sizeof tables.layout);
    for (unsigned k = 0; k < {used}; ++k) {{
        tables.values[k] = (float*)texelscope_upload(job.counts[k] * sizeof(float));
        tables.counts[k] = job.counts[k];
    }}
    const cudaTextureObject_t handle = texelscopeGivenTexture(texelscope_upload(job.texelBytes), {surface});
    const size_t samples = job.shape[0] * job.shape[1] * job.shape[2];
    {words}* out = nullptr;
    cudaMallocManaged(&out, samples * sizeof *out);
    sweep<<<dim3(job.grid[0], job.grid[1], job.grid[2]), dim3(job.block[0], job.block[1], job.block[2])>>>(
        handle, tables, make_uint3(job.shape[0], job.shape[1], job.shape[2]), out);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    return fwrite(out, sizeof *out, job.savedSamples, fopen(file, "wb")) != job.savedSamples;
}}
{kernel}
int main(int, char** texelscope_words) {{ return texelscope_main(texelscope_sweep, texelscope_words[1]); }}
)",
        fmt::arg("most", maxArguments), fmt::arg("used", argumentsOf(scenario.fetch.function).size()),
        fmt::arg("words", cudaNameOf(fetchType(kindOf(type), componentsOf(type)))),
        fmt::arg("surface", info(scenario.fetch.function).readsSurface()),
        fmt::arg("kernel", programWith(scenario, " if (texelscope_isLeftOut()) return;")));
}

} // namespace texelscope
