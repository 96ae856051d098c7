#include "codegen/resource_code.hpp"

#include "scenario/data/host_data.hpp"
#include "scenario/plan/plan.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {
namespace {

class ResourceWriter {
public:
    ResourceWriter(const Scenario& scenario, CodeWriter& code)
        : s_(scenario), plan_(planFor(scenario, {})), code_(code) {}

    void write() {
        writeHostLayout();
        writeDescriptor();
    }

private:
    void writeHostLayout() {
        if (plan_.padsHost) {
            writePadding();
            return;
        }
        if (plan_.readBytes > plan_.hostBytes) {
            code_.add("    host.resize({}); // the copy reads past the data; zeros make that safe",
                      divideUp(plan_.readBytes, bytesOf(s_.data.type)));
        }
        code_.add("    char* bytes = reinterpret_cast<char*>(host.data());\n");
    }

    void writePadding() {
        const SourceBox packed = sourceOf(plan_.plainCopy(0), plan_.storage);
        const HostRows& rows = plan_.hostRows;
        const Fields fields = {FieldId::UploadHostPitch, FieldId::UploadHostOrigin};
        if (plan_.packedBytes() > plan_.hostBytes)
            code_.add("    host.resize({});", divideUp(plan_.packedBytes(), bytesOf(s_.data.type)));
        code_.from(fields, R"(    // The host's rows lie {2} bytes apart.
    const char* packed = reinterpret_cast<const char*>(host.data());
    std::vector<char> padded({0});
    char* bytes = padded.data();
    for (size_t row = 0; row < {5}; ++row)
        std::memcpy(bytes + {1} + (row / {4} * {3} + row % {4}) * {2}, packed + row * {6}, {6});)",
                   plan_.readBytes, rows.first, rows.pitch, rows.rows, packed.rows, packed.rows * packed.slices,
                   packed.rowBytes);
        if (plan_.levels.size() > 1)
            code_.add("    std::memcpy(bytes + {}, packed + {}, {}); // the other levels", rows.end, packed.end(),
                      plan_.packedBytes() - packed.end());
        code_.add("");
    }

    /// The call alone. `start`, `pitch`, `array` and `upload` are declared before it.
    [[nodiscard]] std::string copyStatement(const Copy& copy) const {
        const auto [width, height, depth] = copy.extent;
        const auto plus = [](std::string_view pointer, std::size_t offset) {
            return offset == 0 ? std::string(pointer) : fmt::format("{} + {}", pointer, offset);
        };
        const std::string source = plus("bytes", sourceOf(copy, plan_.storage).first);
        const std::string target = plus("start", Plan::memoryOffset(copy));
        std::string arguments;
        switch (copy.call) {
        case CopyCall::Memcpy3D:
            return fmt::format("upload({}, {}, {}, make_cudaPos({}), make_cudaPos({}), make_cudaExtent({}));",
                               plus("bytes", copy.hostOffset), copy.srcPitch, copy.srcRows,
                               fmt::join(copy.srcPos, ", "), fmt::join(copy.dstPos, ", "),
                               fmt::join(copy.extent, ", "));
        case CopyCall::Memcpy2DToArray:
            arguments = fmt::format("array, {}, {}, {}, {}, {}, {}", copy.dstPos[0], copy.dstPos[1], source,
                                    copy.srcPitch, width, height);
            break;
        case CopyCall::MemcpyToArray: arguments = fmt::format("array, 0, 0, {}, {}", source, width); break;
        case CopyCall::Memcpy2D:
            arguments = fmt::format("{}, {}, {}, {}, {}, {}", target,
                                    copy.dstPitch == plan_.pitch ? "pitch" : std::to_string(copy.dstPitch), source,
                                    copy.srcPitch, width, height);
            break;
        case CopyCall::Memcpy: arguments = fmt::format("{}, {}, {}", target, source, width); break;
        }
        return fmt::format("CHECK({}, {}, cudaMemcpyHostToDevice);", nameOf(copy.call), arguments);
    }

    void writeCopy(const Copy& copy, std::string_view indent) {
        code_.from({FieldId::UploadMethod, FieldId::UploadDstPos, FieldId::UploadDstStep, FieldId::UploadExtent,
                    FieldId::UploadSrcPitch, FieldId::UploadSrcRows, FieldId::UploadSrcPos, FieldId::UploadDstPitch},
                   "{}{}", indent, copyStatement(copy));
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
        if (!plan_.fillsEverything)
            code_.add(
                "    CHECK(cudaMemset, memory, 0, {}); // so that what the copy misses is 0 rather than undefined",
                plan_.allocatedBytes);
        writeCopy(plan_.copies[0], "    ");
        if (plan_.type == ResourceType::Linear) {
            code_.from({FieldId::DataSize, FieldId::ResourceSizeInBytes},
                       "    resource.res.linear.devPtr = start;\n    resource.res.linear.sizeInBytes = {};",
                       plan_.sizeInBytes);
        } else {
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
                                        {s_.resource.surfaceLoadStore, "cudaArraySurfaceLoadStore"},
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
                    FieldId::ResourceSurfaceLoadStore, FieldId::ResourceLevels},
                   "    const bool allocated = CHECK({}, &channel, extent, {}{});",
                   mipmapped ? "cudaMallocMipmappedArray, &mipmapped" : "cudaMalloc3DArray, &array",
                   mipmapped ? fmt::format("{}, ", plan_.requestedLevels) : "", fmt::join(flags, " | "));
        code_.verbatim(
            R"(    const auto upload = [&](char* source, size_t pitch, size_t rows, cudaPos from, cudaPos to, cudaExtent size) {
        cudaMemcpy3DParms copy = {};
        copy.srcPtr = make_cudaPitchedPtr(source, pitch, size.width, rows);
        copy.srcPos = from;
        copy.dstArray = array;
        copy.dstPos = to;
        copy.extent = size;
        copy.kind = cudaMemcpyHostToDevice;
        CHECK(cudaMemcpy3D, &copy);
    };
    if (allocated) {)");
        for (const Copy& copy : plan_.copies) {
            const bool first = &copy == plan_.copies.data();
            if (mipmapped && (first || copy.level > 0))
                code_.add("        CHECK(cudaGetMipmappedArrayLevel, &array, mipmapped, {});", copy.level);
            if (first && !plan_.fillsEverything) {
                const Level& level = plan_.levels[0];
                code_.add(
                    "        // Cleared first, so that what the copies miss is 0 rather than undefined.\n"
                    "        upload(std::vector<char>({}).data(), {}, {}, cudaPos(), cudaPos(), make_cudaExtent({}));",
                    plan_.storage.bytes(level.size), plan_.storage.rowBytes(level.size[0]),
                    plan_.storage.rows(level.size[1]), fmt::join(level.size, ", "));
            }
            writeCopy(copy, "        ");
        }
        code_.add("    }}\n    resource.res.{};", mipmapped ? "mipmap.mipmap = mipmapped" : "array.array = array");
    }

    void writeDescriptor() {
        const ChannelFormat channel = writtenChannel(s_);
        code_.from({FieldId::ChannelBits, FieldId::ChannelKind},
                   "    cudaChannelFormatDesc channel = cudaCreateChannelDesc({}, {});", fmt::join(channel.bits, ", "),
                   cudaNameOf(channel.kind));
        code_.add("    cudaResourceDesc resource = {{}};");
        code_.from({FieldId::ResourceType}, "    resource.resType = {};", cudaNameOf(plan_.type));
        if (isArray(s_.resource)) writeArray();
        else writeMemory();
    }

    const Scenario& s_;
    Plan plan_;
    CodeWriter& code_;
};

} // namespace

std::string_view hostElement(const Scenario& scenario) {
    return scenario.data.type == ScalarType::Float16 ? "unsigned short" : cudaNameOf(scenario.data.type);
}

bool canPrintData(const Scenario& scenario) {
    const Buffer host = hostBytes(scenario);
    const std::size_t count = host.size() / bytesOf(scenario.data.type);
    // A literal cannot spell a NaN's payload.
    bool printable = count <= mostPrintedValues;
    for (std::size_t i = 0; printable && i < count; ++i)
        printable = !std::isnan(loadScalar(scenario.data.type, host.data(), i));
    return printable;
}

void writeHostData(const Scenario& scenario, CodeWriter& code) {
    const Fields fields = {FieldId::DataType,    FieldId::DataChannels, FieldId::DataCompression,
                           FieldId::DataPattern, FieldId::DataValues,   FieldId::DataFiles};
    const bool halves = scenario.data.type == ScalarType::Float16;
    const ScalarType type = halves ? ScalarType::Uint16 : scenario.data.type;
    const Buffer host = hostBytes(scenario);
    const std::size_t count = planFor(scenario, {}).hostBytes / bytesOf(type);
    code.add("// {} texels of {}{}", describe(scenario.data.size), describe(hostStorage(scenario.data)),
             halves ? ", as bits" : "");
    code.add("static std::vector<{}> hostData() {{", hostElement(scenario));
    if (canPrintData(scenario)) {
        code.list(fields, fmt::format("std::vector<{}> host", hostElement(scenario)), count,
                  [&](std::size_t i) { return numberLiteral(type, loadScalar(type, host.data(), i)); });
        code.add("    return host;");
    } else {
        code.program.dataFile = host;
        code.from(fields, "    return fromDataFile<{}>(0, {});", hostElement(scenario), count);
    }
    code.add("}}\n");
}

void writeResource(const Scenario& scenario, CodeWriter& code) { ResourceWriter(scenario, code).write(); }

} // namespace texelscope
