#include "base/limits.hpp"
#include "codegen/code_writer.hpp"
#include "codegen/own_kernel.hpp"
#include "codegen/resource_code.hpp"
#include "codegen/surface_code.hpp"
#include "codegen/sweep_code.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "scenario/plan/plan.hpp"
#include "scenario/surface/surface_functions.hpp"

#include <cmath>
#include <fmt/ranges.h>
#include <ranges>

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
#include <cstdlib>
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
        const std::size_t afterHelpers = code_.program.lines.size();
        if (writesSurface(s_)) writeSurfaceKernel(s_, code_);
        writeSweepKernel(s_, coordinates_, code_);
        writeHostData(s_, code_);
        writeMaker();
        writeLaunch();
        writePrinting();
        writeMain();
        if (!code_.program.dataFile.empty()) insertFileReader(afterHelpers);
    }

private:
    void insertFileReader(std::size_t line) {
        CodeWriter reader;
        reader.add(R"(static const char* programPath = "";

template <class T> static std::vector<T> fromDataFile(size_t firstByte, size_t count) {{
    const char* name = {};
    std::ifstream file(name, std::ios::binary);
    if (!file) file.open(std::filesystem::path(programPath).replace_filename(name), std::ios::binary);
    std::vector<T> values(count);
    if (file.seekg(firstByte).read(reinterpret_cast<char*>(values.data()), count * sizeof(T))) return values;
    std::printf("cannot read %s; keep it in this folder or beside the program\n", name);
    std::exit(2);
}}
)",
                   stringLiteral(dataFileName_));
        std::vector<CodeLine>& lines = code_.program.lines;
        lines.insert(lines.begin() + static_cast<std::ptrdiff_t>(line), reader.program.lines.begin(),
                     reader.program.lines.end());
    }

    void writeMaker() {
        struct Part {
            std::string_view type;
            std::string_view name;
            std::string_view release;
        };
        constexpr std::array memories{Part{"cudaArray_t", "array", "cudaFreeArray"},
                                      Part{"cudaMipmappedArray_t", "mipmapped", "cudaFreeMipmappedArray"},
                                      Part{"char*", "memory", "cudaFree"}, Part{"char*", "memory", "cudaFree"}};
        std::vector<Part> parts;
        if (!readsSurface(s_)) parts.push_back({"cudaTextureObject_t", "tex", "cudaDestroyTextureObject"});
        if (usesSurface(s_)) parts.push_back({"cudaSurfaceObject_t", "surf", "cudaDestroySurfaceObject"});
        parts.push_back(memories[static_cast<std::size_t>(plan_.type)]);
        code_.add("struct Texture {{");
        for (const Part& part : parts) code_.add("    {} {};", part.type, part.name);
        code_.add("}};\n\nstatic Texture makeTexture(std::vector<{}> host) {{", hostElement(s_));
        writeResource(s_, code_);
        if (!readsSurface(s_)) writeTexture();
        if (usesSurface(s_)) writeSurfaceSetup(s_, code_);
        code_.add("    return {{{}}};\n}}\n\nstatic void destroyTexture(const Texture& made) {{",
                  fmt::join(parts | std::views::transform(&Part::name), ", "));
        for (const Part& part : parts) code_.add("    if (made.{0}) {1}(made.{0});", part.name, part.release);
        code_.add("}}\n");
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
        code_.add("static std::vector<{}> sampleAll({}) {{", cudaNameOf(s_.fetch.type), handleParameter(s_.fetch));
        for (std::size_t k = 0; k < arguments.size(); ++k) {
            const bool integer = arguments[k].isInteger();
            const std::vector<double>& values = coordinates_.axis(k);
            const std::string declaration =
                fmt::format("std::vector<{}> {}Values", integer ? "int" : "float", arguments[k].name);
            if (coordinates_.isList() || values.size() <= 8) {
                code_.list(fields, declaration, values.size(), [&](std::size_t i) {
                    return numberLiteral(integer ? ScalarType::Int32 : ScalarType::Float32, values[i]);
                });
            } else {
                const std::string value = gridFormula(grid, k);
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
                       "cudaMemcpyDeviceToHost);");
        for (const Argument& argument : arguments) code_.add("    cudaFree({}s);", argument.name);
        code_.add("    cudaFree(out);\n    return samples;\n}}\n");
    }

    void writePrinting() {
        const ChannelKind kind = kindOf(s_.fetch.type);
        code_.add(R"cuda(static void report(const std::vector<{4}>& samples, bool listsAll) {{
    const size_t count = size_t(width) * height * depth;
    std::vector<double> lowest({1}, INFINITY), highest({1}, -INFINITY), sum({1});
    for (size_t i = 0; i < count; ++i) {{
        {0} values[{1}];
        unsigned bits[{1}];
        std::memcpy(values, &samples[i / width * stride + i % width], sizeof values);
        {3};
        if (listsAll) std::printf("[%zu]", i);
        for (int c = 0; c < {1}; ++c) {{
            if (listsAll) std::printf(" {2} (0x%08x)%s", values[c], bits[c], c + 1 == {1} ? "\n" : "");
            lowest[c] = std::min<double>(lowest[c], values[c]);
            highest[c] = std::max<double>(highest[c], values[c]);
            sum[c] += values[c];
        }}
    }}
    std::printf("%u x %u x %u samples%s\n", width, height, depth, listsAll ? "" : "; --all lists them");
    for (int c = 0; c < {1}; ++c)
        std::printf("%c: from %.9g to %.9g, mean %.9g\n", "xyzw"[c], lowest[c], highest[c], sum[c] / count);
}}
)cuda",
                  cudaNameOf(typeHolding(scalarOf(s_.fetch.type), 1)), componentsOf(s_.fetch.type),
                  std::array{"%d", "%u", "%.9g"}[static_cast<std::size_t>(kind)],
                  isNarrow(s_.fetch.type) ? "std::copy(std::begin(values), std::end(values), bits)"
                                          : "std::memcpy(bits, values, sizeof bits)",
                  cudaNameOf(s_.fetch.type));
    }

    void writeMain() {
        code_.add("int main(int argc, char** argv) {{");
        if (!code_.program.dataFile.empty()) code_.add("    programPath = argv[0];");
        code_.add(
            R"(    const bool listsAll = width * height * depth <= {} || (argc > 1 && std::strcmp(argv[1], "--all") == 0);
    const Texture made = makeTexture(hostData());
    report(sampleAll(made.{}), listsAll);
    destroyTexture(made);
    return failures != 0;
}})",
            mostListedSamples, info(s_.fetch.function).handleName());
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
