#include "base/limits.hpp"
#include "codegen/code_writer.hpp"
#include "codegen/own_kernel.hpp"
#include "codegen/resource_code.hpp"
#include "codegen/surface_code.hpp"
#include "scenario/coordinates.hpp"
#include "scenario/plan.hpp"
#include "scenario/surface/surface_functions.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

class TextureProgramWriter {
public:
    TextureProgramWriter(const Scenario& scenario, std::string_view dataFileName, CodeWriter& code)
        : s_(scenario), plan_(planFor(scenario, {})), coordinates_(scenario), dataFileName_(dataFileName), code_(code) {
    }

    void write() {
        writeSurfaceWarning(s_, code_);
        code_.verbatim(R"(#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <cuda_runtime.h>
#include <filesystem>
#include <fstream>
#include <vector>

static int failures = 0;

// Reports a failed call and carries on, as a program that checks nothing would.
static bool check(const char* call, cudaError_t status) {
    if (status != cudaSuccess) std::printf("%s failed: %s\n", call, cudaGetErrorName(status)), ++failures;
    cudaGetLastError();
    return status == cudaSuccess;
}
#define CHECK(call, ...) check(#call, call(__VA_ARGS__))

template <class T> static T* toDevice(const std::vector<T>& host) {
    T* device = nullptr;
    CHECK(cudaMalloc, &device, host.size() * sizeof(T));
    CHECK(cudaMemcpy, device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}
)");
        if (writesSurface(s_)) writeSurfaceKernel(s_, code_);
        writeKernel();
        code_.add("int main(int, char** argv) {{");
        writeResource(s_, dataFileName_, code_);
        if (!readsSurface(s_)) writeTexture();
        if (usesSurface(s_)) writeSurfaceSetup(s_, dataFileName_, code_);
        writeLaunch();
        writeEnding();
    }

private:
    /// The entry of argument `k`'s table that thread (x, y, z) reads.
    [[nodiscard]] std::string indexOfArgument(std::size_t k) const {
        if (k == 0 || coordinates_.isList()) return "x";
        if (k == 1) return "y";
        std::size_t stride = 1;
        for (std::size_t faster = 2; faster < k; ++faster) stride *= coordinates_.axis(faster).size();
        const std::string index = k == 2 ? "z" : fmt::format("z / {}", stride);
        const bool last = k + 1 == argumentsOf(s_.fetch.function).size();
        return last ? index : fmt::format("{} % {}", index, coordinates_.axis(k).size());
    }

    void writeKernel() {
        const std::string_view type = cudaNameOf(s_.fetch.type);
        const bool own = !s_.kernel.source.empty();
        code_.verbatim(own ? s_.kernel.source : starterKernel(s_.fetch),
                       own ? Fields{FieldId::KernelSource}
                           : Fields{FieldId::FetchFunction, FieldId::FetchType, FieldId::FetchComponent,
                                    FieldId::FetchBoundaryMode});
        const auto arguments = argumentsOf(s_.fetch.function);
        std::string parameters;
        std::string passed;
        for (std::size_t k = 0; k < arguments.size(); ++k) {
            parameters += fmt::format(", const {}* {}s", arguments[k].isInteger() ? "int" : "float", arguments[k].name);
            passed += fmt::format(", {}s[{}]", arguments[k].name, indexOfArgument(k));
        }
        const Extent shape = coordinates_.shape();
        code_.add("constexpr unsigned width = {}, height = {}, depth = {}; // samples", shape[0], shape[1], shape[2]);
        code_.add("constexpr unsigned stride = width{};\n",
                  guardLetsOneThrough(s_.kernel) ? " + 1 /* room for the thread that the guard lets through */" : "");
        code_.add("__global__ void sweep({}{}, {}* out) {{", handleParameter(s_.fetch), parameters, type);
        for (const char axis : {'x', 'y', 'z'})
            code_.add("    const unsigned {0} = blockIdx.{0} * blockDim.{0} + threadIdx.{0};", axis);
        code_.from({FieldId::KernelGuard}, "    if (x {} width || y >= height || z >= depth) return;",
                   keyOf(own ? Guard::GreaterOrEqual : s_.kernel.guard));
        code_.add("    {} v = sample({}{});", type, info(s_.fetch.function).handleName(), passed);
        const std::size_t components = componentsOf(s_.fetch.type);
        for (std::size_t c = 0; s_.kernel.square && !own && c < components; ++c) {
            code_.from({FieldId::KernelSquare}, "    {0} *= {0};",
                       components == 1 ? "v" : fmt::format("v.{}", "xyzw"[c]));
        }
        code_.add("    out[(z * height + y) * stride + x] = v;\n}}\n");
    }

    void writeTexture() {
        const Texture& t = s_.texture;
        const auto set = [&](FieldId field, auto value, bool wanted = true) {
            if (wanted) code_.from({field}, "    {} = {};", keyOf(field), value);
        };
        code_.add("\n    cudaTextureDesc texture = {{}};");
        for (std::size_t axis = 0; axis < 3; ++axis)
            code_.from({FieldId::TextureAddressMode}, "    texture.addressMode[{}] = {};", axis,
                       cudaNameOf(t.addressMode[axis]));
        set(FieldId::TextureFilterMode, cudaNameOf(t.filterMode));
        set(FieldId::TextureReadMode, cudaNameOf(t.readMode));
        set(FieldId::TextureNormalizedCoords, t.normalizedCoords ? 1 : 0);
        set(FieldId::TextureSrgb, 1, t.sRGB);
        for (std::size_t c = 0; c < 4 && t.borderColor != Texture().borderColor; ++c)
            code_.from({FieldId::TextureBorderColor}, "    texture.borderColor[{}] = {};", c,
                       floatLiteral(t.borderColor[c]));
        const bool mipmapped = plan_.type == ResourceType::MipmappedArray;
        set(FieldId::TextureMipmapFilterMode, cudaNameOf(t.mipmapFilterMode),
            mipmapped || t.mipmapFilterMode != FilterMode::Point);
        set(FieldId::TextureMipmapLevelBias, floatLiteral(t.mipmapLevelBias), t.mipmapLevelBias != Real());
        set(FieldId::TextureMinMipmapLevelClamp, floatLiteral(t.minMipmapLevelClamp), t.minMipmapLevelClamp != Real());
        set(FieldId::TextureMaxMipmapLevelClamp, floatLiteral(t.maxMipmapLevelClamp),
            mipmapped || t.maxMipmapLevelClamp != Real());
        set(FieldId::TextureMaxAnisotropy, t.maxAnisotropy, t.maxAnisotropy != 0);
        set(FieldId::TextureDisableTrilinearOptimization, 1, t.disableTrilinearOptimization);
        set(FieldId::TextureSeamlessCubemap, 1, t.seamlessCubemap);
        code_.add("    cudaTextureObject_t tex = 0;\n    if (allocated) CHECK(cudaCreateTextureObject, &tex, "
                  "&resource, &texture, nullptr);\n");
    }

    void writeLaunch() {
        const Fields fields = {FieldId::FetchPoints, FieldId::FetchGridFrom, FieldId::FetchGridTo,
                               FieldId::FetchGridCount, FieldId::FetchGridOffset};
        const auto arguments = argumentsOf(s_.fetch.function);
        const FullGrid grid = fullGrid(s_);
        std::string passed;
        for (std::size_t k = 0; k < arguments.size(); ++k) {
            const bool integer = arguments[k].isInteger();
            const std::vector<double>& values = coordinates_.axis(k);
            const std::string declaration =
                fmt::format("std::vector<{}> {}Values", integer ? "int" : "float", arguments[k].name);
            const auto exact = [](double value) { return numberLiteral(ScalarType::Float64, value); };
            if (coordinates_.isList() || values.size() <= 8) {
                code_.list(fields, declaration, values.size(), [&](std::size_t i) {
                    return numberLiteral(integer ? ScalarType::Int32 : ScalarType::Float32, values[i]);
                });
            } else {
                const std::string value =
                    fmt::format("{} + (i + {}) * {} / {}", exact(grid.from[k]), exact(grid.offset[k]),
                                exact(grid.to[k] - grid.from[k]), values.size());
                code_.from(fields, "    {};\n    for (int i = 0; i < {}; ++i) {}Values.push_back({});", declaration,
                           values.size(), arguments[k].name, integer ? "std::floor(" + value + ")" : value);
            }
            if (guardLetsOneThrough(s_.kernel))
                code_.add("    {}Values.push_back(0); // for the thread that the guard lets through",
                          arguments[k].name);
            code_.add("    auto* {0}s = toDevice({0}Values);", arguments[k].name);
            passed += fmt::format(", {}s", arguments[k].name);
        }
        const Launch launch = launchFor(s_.kernel, coordinates_.shape());
        code_.add("    std::vector<{}> samples(size_t(stride) * height * depth);\n    auto* out = toDevice(samples);",
                  cudaNameOf(s_.fetch.type));
        code_.from({FieldId::KernelBlock, FieldId::KernelGrid}, "    {}sweep<<<dim3({}), dim3({})>>>({}{}, out);",
                   readsSurface(s_) ? "if (surf != 0) " : "", fmt::join(launch.grid, ", "),
                   fmt::join(launch.block, ", "), info(s_.fetch.function).handleName(), passed);
        code_.verbatim("    check(\"cudaLaunchKernel\", cudaGetLastError());\n    check(\"cudaDeviceSynchronize\", "
                       "cudaDeviceSynchronize());\n"
                       "    CHECK(cudaMemcpy, samples.data(), out, samples.size() * sizeof samples[0], "
                       "cudaMemcpyDeviceToHost);\n");
    }

    void writeEnding() {
        const ChannelKind kind = kindOf(s_.fetch.type);
        code_.add(R"cuda(    for (size_t i = 0; i < size_t(width) * height * depth; ++i) {{
        {0} values[{1}];
        unsigned bits[{1}];
        std::memcpy(values, &samples[i / width * stride + i % width], sizeof values);
        {3};
        std::printf("[%zu]", i);
        for (int c = 0; c < {1}; ++c) std::printf(" {2} (0x%08x)", values[c], bits[c]);
        std::printf("\n");
    }}
)cuda",
                  cudaNameOf(typeHolding(scalarOf(s_.fetch.type), 1)), componentsOf(s_.fetch.type),
                  std::array{"%d", "%u", "%.9g"}[static_cast<std::size_t>(kind)],
                  isNarrow(s_.fetch.type) ? "std::copy(std::begin(values), std::end(values), bits)"
                                          : "std::memcpy(bits, values, sizeof bits)");
        if (usesSurface(s_)) code_.add("    if (surf != 0) cudaDestroySurfaceObject(surf);");
        if (!readsSurface(s_)) code_.add("    if (tex != 0) cudaDestroyTextureObject(tex);");
        code_.add("    {};", std::array{"cudaFreeArray(array)", "cudaFreeMipmappedArray(mipmapped)", "cudaFree(memory)",
                                        "cudaFree(memory)"}[static_cast<std::size_t>(plan_.type)]);
        for (const Argument& argument : argumentsOf(s_.fetch.function)) code_.add("    cudaFree({}s);", argument.name);
        code_.add("    cudaFree(out);\n    return failures != 0;\n}}");
    }

    const Scenario& s_;
    Plan plan_;
    Coordinates coordinates_;
    std::string_view dataFileName_;
    CodeWriter& code_;
};

} // namespace

void writeTextureProgram(const Scenario& scenario, std::string_view dataFileName, CodeWriter& code) {
    TextureProgramWriter(scenario, dataFileName, code).write();
}

} // namespace texelscope
