#include "base/limits.hpp"
#include "codegen/code_writer.hpp"
#include "codegen/own_kernel.hpp"
#include "scenario/coordinates.hpp"
#include "scenario/host_data.hpp"
#include "scenario/plan.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

constexpr std::size_t mostPrintedValues = 4096;

std::string numberLiteral(ScalarType type, double value) {
    if (std::isnan(value)) return std::signbit(value) ? "-NAN" : "NAN";
    if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
    std::string text = formatScalar(type, value);
    if (kindOf(type) != ChannelKind::Float) return text;
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    return type == ScalarType::Float64 ? text : text + "f";
}

std::string floatLiteral(float value) { return numberLiteral(ScalarType::Float32, value); }

class TextureProgramWriter {
public:
    TextureProgramWriter(const Scenario& scenario, std::string_view dataFileName, CodeWriter& code)
        : s_(scenario), plan_(planFor(scenario, {})), coordinates_(scenario), dataFileName_(dataFileName), code_(code) {
    }

    void write() {
        code_.verbatim(R"(#include <cmath>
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
        writeKernel();
        code_.add("int main(int, char** argv) {{");
        writeData();
        writeResource();
        writeTexture();
        writeLaunch();
        writeEnding();
    }

private:
    template <class Literal>
    void writeList(const Fields& fields, std::string_view declaration, std::size_t count, Literal literal) {
        std::string text = fmt::format("    {} = {{", declaration);
        std::size_t column = text.size();
        for (std::size_t i = 0; i < count; ++i) {
            const std::string item = literal(i) + (i + 1 < count ? "," : "");
            const bool wraps = column + item.size() > 110;
            if (wraps || i > 0) text += wraps ? "\n        " : " ";
            column = (wraps ? 8 : column + 1) + item.size();
            text += item;
        }
        code_.verbatim(text + "};", fields);
    }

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
                           : Fields{FieldId::FetchFunction, FieldId::FetchType, FieldId::FetchComponent});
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
                  s_.kernel.guard == Guard::Greater ? " + 1 /* room for the thread that the guard lets through */"
                                                    : "");
        code_.add("__global__ void sweep(cudaTextureObject_t tex{}, {}* out) {{", parameters, type);
        for (const char axis : {'x', 'y', 'z'})
            code_.add("    const unsigned {0} = blockIdx.{0} * blockDim.{0} + threadIdx.{0};", axis);
        code_.from({FieldId::KernelGuard}, "    if (x {} width || y >= height || z >= depth) return;",
                   keyOf(s_.kernel.guard));
        code_.add("    {} v = sample(tex{});", type, passed);
        const std::size_t components = componentsOf(s_.fetch.type);
        for (std::size_t c = 0; s_.kernel.square && !own && c < components; ++c) {
            code_.from({FieldId::KernelSquare}, "    {0} *= {0};",
                       components == 1 ? "v" : fmt::format("v.{}", "xyzw"[c]));
        }
        code_.add("    out[(z * height + y) * stride + x] = v;\n}}\n");
    }

    void writeData() {
        const Fields fields = {FieldId::DataType, FieldId::DataChannels, FieldId::DataPattern, FieldId::DataValues,
                               FieldId::DataFiles};
        const ScalarType type = s_.data.type;
        const bool halves = type == ScalarType::Float16;
        const std::string_view element = halves ? "unsigned short" : cudaNameOf(type);
        const std::size_t count = plan_.hostBytes / bytesOf(type);
        code_.add("    // {} texels of {}{}", describe(s_.data.size), describe(dataFormat(s_.data)),
                  halves ? ", as bits" : "");
        const Buffer host = hostBytes(s_);
        const auto valueAt = [&](std::size_t i) {
            return loadScalar(halves ? ScalarType::Uint16 : type, host.data(), i);
        };
        // A literal cannot spell a NaN's payload.
        bool printable = count <= mostPrintedValues;
        for (std::size_t i = 0; printable && i < count; ++i) printable = !std::isnan(valueAt(i));
        if (printable) {
            code_.program.lines[code_.program.lines.size() - 2].text = "int main() {";
            writeList(fields, fmt::format("std::vector<{}> host", element), count,
                      [&](std::size_t i) { return numberLiteral(halves ? ScalarType::Uint16 : type, valueAt(i)); });
        } else {
            code_.program.dataFile = host;
            code_.from(fields, "    std::vector<{}> host({});\n    const char* dataFile = {};", element, count,
                       stringLiteral(dataFileName_));
            code_.verbatim(R"(    std::ifstream file(dataFile, std::ios::binary);
    if (!file) file.open(std::filesystem::path(argv[0]).replace_filename(dataFile), std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(host.data()), host.size() * sizeof host[0])) {
        std::printf("cannot read %s; keep it in this folder or beside the program\n", dataFile);
        return 2;
    })");
        }
        if (plan_.readBytes > plan_.hostBytes) {
            code_.add("    host.resize({}); // the copy reads past the data; zeros make that safe",
                      divideUp(plan_.readBytes, bytesOf(type)));
        }
        code_.add("    char* bytes = reinterpret_cast<char*>(host.data());\n");
    }

    void writeMemory() {
        const Extent size = plan_.levels[0].size;
        code_.add("    char* memory = nullptr;");
        if (plan_.type == ResourceType::Pitch2D)
            code_.from({FieldId::ResourcePitchInBytes}, "    size_t pitch = {};", plan_.ownPitch ? plan_.pitch : 0);
        if (plan_.ownPitch)
            code_.add("    const bool allocated = CHECK(cudaMalloc, &memory, {});", plan_.allocatedBytes);
        else
            code_.add("    const bool allocated = CHECK(cudaMallocPitch, &memory, &pitch, {}, {});", plan_.rowBytes,
                      size[1]);
        code_.from({FieldId::ResourceOffsetInBytes}, "    char* start = memory + {};", plan_.offset);
        if (plan_.type == ResourceType::Linear) {
            code_.add("    CHECK(cudaMemcpy, start, bytes, {}, cudaMemcpyHostToDevice);", plan_.rowBytes);
            code_.from({FieldId::DataSize},
                       "    resource.res.linear.devPtr = start;\n    resource.res.linear.sizeInBytes = {};",
                       plan_.rowBytes);
        } else {
            code_.add("    CHECK(cudaMemcpy2D, start, pitch, bytes, {0}, {0}, {1}, cudaMemcpyHostToDevice);",
                      plan_.rowBytes, size[1]);
            code_.from({FieldId::DataSize},
                       "    resource.res.pitch2D.devPtr = start;\n    resource.res.pitch2D.width = {};\n    "
                       "resource.res.pitch2D.height = {};",
                       size[0], size[1]);
            code_.from({FieldId::ResourcePitchInBytes}, "    resource.res.pitch2D.pitchInBytes = pitch;");
        }
        code_.from({FieldId::ChannelAssigned}, "    {}resource.res.{}.desc = channel;",
                   s_.channel.assigned ? "" : "// forgotten: ", keyOf(plan_.type));
    }

    void writeArray() {
        const bool mipmapped = plan_.type == ResourceType::MipmappedArray;
        std::vector<std::string_view> flags;
        for (const auto& [set, name] : {std::pair{s_.resource.layered, "cudaArrayLayered"},
                                        {s_.resource.cubemap, "cudaArrayCubemap"},
                                        {s_.resource.textureGather, "cudaArrayTextureGather"}}) {
            if (set) flags.emplace_back(name);
        }
        if (flags.empty()) flags.emplace_back("cudaArrayDefault");
        if (!s_.channel.assigned)
            code_.from({FieldId::ChannelAssigned}, "    channel = {{}}; // the descriptor above is never passed on");
        code_.add("    cudaArray_t array = nullptr;{}",
                  mipmapped ? "\n    cudaMipmappedArray_t mipmapped = nullptr;" : "");
        code_.from({FieldId::DataSize}, "    const cudaExtent extent = make_cudaExtent({});",
                   fmt::join(plan_.extent, ", "));
        code_.from({FieldId::ResourceLayered, FieldId::ResourceCubemap, FieldId::ResourceTextureGather,
                    FieldId::ResourceLevels},
                   "    const bool allocated = CHECK({}, &channel, extent, {}{});",
                   mipmapped ? "cudaMallocMipmappedArray, &mipmapped" : "cudaMalloc3DArray, &array",
                   mipmapped ? fmt::format("{}, ", plan_.requestedLevels) : "", fmt::join(flags, " | "));
        code_.verbatim(
            R"(    const auto upload = [&](char* source, size_t pitch, size_t rows, cudaPos position, cudaExtent size) {
        cudaMemcpy3DParms copy = {};
        copy.srcPtr = make_cudaPitchedPtr(source, pitch, size.width, rows);
        copy.dstArray = array;
        copy.dstPos = position;
        copy.extent = size;
        copy.kind = cudaMemcpyHostToDevice;
        CHECK(cudaMemcpy3D, &copy);
    };
    if (allocated) {)");
        for (const ArrayCopy& copy : plan_.copies) {
            const bool first = &copy == plan_.copies.data();
            if (mipmapped && (first || copy.level > 0))
                code_.add("        CHECK(cudaGetMipmappedArrayLevel, &array, mipmapped, {});", copy.level);
            if (first && !plan_.fillsEverything) {
                const Level& level = plan_.levels[0];
                code_.add(
                    "        // Cleared first, so that what the copies miss is 0 rather than undefined.\n"
                    "        upload(std::vector<char>({}).data(), {}, {}, make_cudaPos(0, 0, 0), make_cudaExtent({}));",
                    plan_.storage.bytes(level.size), plan_.storage.rowBytes(level.size[0]),
                    plan_.storage.rows(level.size[1]), fmt::join(level.size, ", "));
            }
            const Fields fields = {FieldId::UploadMethod, FieldId::UploadDstPos, FieldId::UploadDstStep,
                                   FieldId::UploadExtent, FieldId::UploadSrcPitch};
            if (copy.legacyBytes)
                code_.from(fields, "        CHECK(cudaMemcpyToArray, array, 0, 0, bytes, {}, cudaMemcpyHostToDevice);",
                           *copy.legacyBytes);
            else
                code_.from(fields, "        upload(bytes + {}, {}, {}, make_cudaPos({}), make_cudaExtent({}));",
                           copy.hostOffset, copy.srcPitch, copy.srcRows, fmt::join(copy.dstPos, ", "),
                           fmt::join(copy.extent, ", "));
        }
        code_.add("    }}\n    resource.res.{};", mipmapped ? "mipmap.mipmap = mipmapped" : "array.array = array");
    }

    void writeResource() {
        const ChannelFormat channel = writtenChannel(s_);
        code_.from({FieldId::ChannelBits, FieldId::ChannelKind},
                   "    cudaChannelFormatDesc channel = cudaCreateChannelDesc({}, {});", fmt::join(channel.bits, ", "),
                   cudaNameOf(channel.kind));
        code_.add("    cudaResourceDesc resource = {{}};");
        code_.from({FieldId::ResourceType}, "    resource.resType = {};", cudaNameOf(plan_.type));
        if (isArray(s_.resource)) writeArray();
        else writeMemory();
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
                writeList(fields, declaration, values.size(), [&](std::size_t i) {
                    return numberLiteral(integer ? ScalarType::Int32 : ScalarType::Float32, values[i]);
                });
            } else {
                const std::string value =
                    fmt::format("{} + (i + {}) * {} / {}", exact(grid.from[k]), exact(grid.offset[k]),
                                exact(grid.to[k] - grid.from[k]), values.size());
                code_.from(fields, "    {};\n    for (int i = 0; i < {}; ++i) {}Values.push_back({});", declaration,
                           values.size(), arguments[k].name, integer ? "std::floor(" + value + ")" : value);
            }
            if (s_.kernel.guard == Guard::Greater)
                code_.add("    {}Values.push_back(0); // for the thread that the guard lets through",
                          arguments[k].name);
            code_.add("    auto* {0}s = toDevice({0}Values);", arguments[k].name);
            passed += fmt::format(", {}s", arguments[k].name);
        }
        const Launch launch = launchFor(s_.kernel, coordinates_.shape());
        code_.add("    std::vector<{}> samples(size_t(stride) * height * depth);\n    auto* out = toDevice(samples);",
                  cudaNameOf(s_.fetch.type));
        code_.from({FieldId::KernelBlock, FieldId::KernelGrid}, "    sweep<<<dim3({}), dim3({})>>>(tex{}, out);",
                   fmt::join(launch.grid, ", "), fmt::join(launch.block, ", "), passed);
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
        std::memcpy(bits, values, sizeof bits);
        std::printf("[%zu]", i);
        for (int c = 0; c < {1}; ++c) std::printf(" {2} (0x%08x)", values[c], bits[c]);
        std::printf("\n");
    }}
)cuda",
                  cudaNameOf(fetchType(kind, 1)), componentsOf(s_.fetch.type),
                  std::array{"%d", "%u", "%.9g"}[static_cast<std::size_t>(kind)]);
        code_.add("    if (tex != 0) cudaDestroyTextureObject(tex);");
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
