#include "base/error.hpp"
#include "codegen/resource_code.hpp"
#include "codegen/sweep_code.hpp"
#include "scenario/data/host_data.hpp"
#include "scenario/plan/plan.hpp"
#include "scenario/surface/surface_functions.hpp"

#include <cmath>
#include <fmt/ranges.h>
#include <functional>

namespace texelscope {

namespace {

/// The inside of a Python string that holds exactly this text.
std::string pythonText(std::string_view text, bool keepsLines) {
    std::string escaped;
    for (const char letter : text) {
        const bool isControl = static_cast<unsigned char>(letter) < ' ' && !(keepsLines && letter == '\n');
        if (letter == '"' || letter == '\\') escaped += '\\';
        escaped += isControl ? fmt::format("\\x{:02x}", letter) : std::string(1, letter);
    }
    return escaped;
}

std::string pythonNumber(ScalarType type, double value) {
    if (std::isnan(value)) return "np.nan";
    if (std::isinf(value)) return value < 0 ? "-np.inf" : "np.inf";
    return numberLiteral(kindOf(type) == ChannelKind::Float ? ScalarType::Float64 : type, value);
}

void writeArray(CodeWriter& code, std::string_view name, ScalarType type, std::size_t count,
                const std::function<double(std::size_t)>& valueAt) {
    constexpr std::size_t perLine = 8;
    code.add("    {} = np.array([", name);
    for (std::size_t first = 0; first < count; first += perLine) {
        std::string line = "       ";
        for (std::size_t i = first; i < std::min(first + perLine, count); ++i)
            line += fmt::format(" {},", pythonNumber(type, valueAt(i)));
        code.verbatim(line);
    }
    code.add("    ], np.{})", keyOf(type));
}

/// What CuPy's texture classes cannot say, if anything.
std::string_view beyondCupy(const Scenario& s) {
    if (s.lab != Lab::Texture) return "a lab";
    if (s.resource.type == ResourceType::MipmappedArray) return "a mipmapped array";
    if (usesSurface(s)) return "a surface";
    if (isCompressed(s.data) || !storageOf(s).isPlain()) return "a compressed or packed format";
    if (geometryOf(s) == Geometry::Layered1D) return "layers of one row";
    if (s.texture.seamlessCubemap) return "a seamless cubemap";
    if (s.upload != Upload() || s.resource.offsetInBytes != 0) return "an upload or an offset of its own";
    if (givenChannel(s) != channelFormat(dataFormat(s.data))) return "channels that differ from the data's";
    return guardLetsOneThrough(s.kernel) ? "a guard that lets a thread through" : "";
}

void writePythonResource(const Scenario& s, CodeWriter& code) {
    const Plan plan = planFor(s, {});
    const Extent size = plan.levels[0].size;
    if (plan.type == ResourceType::Linear) {
        code.add("    resource = texture.ResourceDescriptor(runtime.cudaResourceTypeLinear, arr=cp.asarray(host), "
                 "chDesc=channel,\n"
                 "                                          sizeInBytes={})",
                 plan.sizeInBytes);
    } else if (plan.type == ResourceType::Pitch2D) {
        code.add(R"(    pitch = {2}
    rows = host.view(np.uint8).reshape({1}, -1)
    memory = cp.zeros(({1}, max(pitch, rows.shape[1])), np.uint8)
    memory[:, :rows.shape[1]] = cp.asarray(rows)
    resource = texture.ResourceDescriptor(runtime.cudaResourceTypePitch2D, arr=memory, chDesc=channel,
                                          width={0}, height={1}, pitchInBytes=pitch))",
                 size[0], size[1], plan.pitch);
    } else {
        std::vector<std::size_t> shape(plan.extent.rbegin(), plan.extent.rend());
        std::erase(shape, 0);
        shape.back() *= dataFormat(s.data).channels;
        code.add("    array = texture.CUDAarray(channel, {}, flags={})  # 1 is layered, 4 a cubemap, 8 for gather\n"
                 "    array.copy_from(host.reshape({}))\n"
                 "    resource = texture.ResourceDescriptor(runtime.cudaResourceTypeArray, cuArr=array)",
                 fmt::join(plan.extent, ", "), plan.flags, fmt::join(shape, ", "));
    }
}

void writePythonTexture(const Scenario& s, std::string_view dataFileName, CodeWriter& code) {
    const Buffer host = hostBytes(s);
    const ScalarType type = s.data.type;
    code.add("\n\ndef host_data():\n    \"\"\"{} texels of {}.\"\"\"", describe(s.data.size),
             describe(hostStorage(s.data)));
    if (canPrintData(s)) {
        writeArray(code, "host", type, host.size() / bytesOf(type),
                   [&](std::size_t i) { return loadScalar(type, host.data(), i); });
    } else {
        code.program.dataFile = host;
        code.add("    host = np.fromfile(Path(__file__).with_name(\"{}\"), np.{})", pythonText(dataFileName, false),
                 keyOf(type));
    }
    const ChannelFormat channel = givenChannel(s);
    code.add(
        "    return host\n\n\ndef make_texture(host):\n    channel = texture.ChannelFormatDescriptor({}, runtime.{})",
        fmt::join(channel.bits, ", "), cudaNameOf(channel.kind));
    writePythonResource(s, code);
    const Texture& t = s.texture;
    std::vector<std::string> border;
    border.reserve(t.borderColor.size());
    for (const Real& part : t.borderColor) border.push_back(pythonNumber(ScalarType::Float32, part));
    code.add(R"(    settings = texture.TextureDescriptor(
        addressModes=(runtime.{}, runtime.{}, runtime.{}),
        filterMode=runtime.{}, readMode=runtime.{},
        normalizedCoords={:d}, sRGB={:d}, borderColors=({}), maxAnisotropy={})
    return texture.TextureObject(resource, settings))",
             cudaNameOf(t.addressMode[0]), cudaNameOf(t.addressMode[1]), cudaNameOf(t.addressMode[2]),
             cudaNameOf(t.filterMode), cudaNameOf(t.readMode), t.normalizedCoords, t.sRGB, fmt::join(border, ", "),
             t.maxAnisotropy);
}

void writePythonLaunch(const Scenario& s, const Coordinates& coordinates, CodeWriter& code) {
    const auto arguments = argumentsOf(s.fetch.function);
    std::string passed;
    code.add("\n\ndef sample_all(tex):");
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        const std::string name = fmt::format("{}_values", arguments[k].name);
        const bool isWhole = arguments[k].isInteger();
        const ScalarType type = isWhole ? ScalarType::Int32 : ScalarType::Float32;
        const std::vector<double>& values = coordinates.axis(k);
        if (coordinates.isList()) writeArray(code, name, type, values.size(), [&](std::size_t i) { return values[i]; });
        else
            code.add("    i = np.arange({})\n    {} = {}({}).astype(np.{})", values.size(), name,
                     isWhole ? "np.floor" : "", gridFormula(fullGrid(s), k), keyOf(type));
        passed += fmt::format("cp.asarray({}), ", name);
    }
    const Extent shape = coordinates.shape();
    const Launch launch = launchFor(s.kernel, shape);
    code.add(R"py(    out = cp.zeros(({}, {}, {}, {}), np.{})  # depth, height, width, components
    sweep = cp.RawModule(code=KERNEL, name_expressions=["sweep"]).get_function("sweep")
    sweep(({}), ({}), (tex, {}out))
    return out.get()


if __name__ == "__main__":
    samples = sample_all(make_texture(host_data()))
    rows = samples.reshape(-1, samples.shape[-1])
    if len(rows) <= {} or "--all" in sys.argv:
        bits = rows.view(np.uint32) if rows.itemsize == 4 else rows.astype(np.uint32)
        for index, (values, words) in enumerate(zip(rows, bits)):
            print(f"[{{index}}]", *(f"{{value}} (0x{{word:08x}})" for value, word in zip(values, words)))
    print(" x ".join(map(str, samples.shape[2::-1])), "samples")
    for name, values in zip("xyzw", rows.T):
        print(f"{{name}}: from {{values.min()}} to {{values.max()}}, mean {{values.mean(dtype=np.float64):.9g}}"))py",
             shape[2], shape[1], shape[0], componentsOf(s.fetch.type), keyOf(scalarOf(s.fetch.type)),
             fmt::join(launch.grid, ", "), fmt::join(launch.block, ", "), passed, mostListedSamples);
}

} // namespace

void writeCupyScript(const Scenario& scenario, std::string_view dataFileName, CodeWriter& code) {
    if (const std::string_view what = beyondCupy(scenario); !what.empty())
        refuse("this scenario has {}, which the CuPy export does not cover; export it as .cu", what);
    const Coordinates coordinates(scenario);
    CodeWriter kernel;
    writeSweepKernel(scenario, coordinates, kernel);
    code.add(R"(import sys
from pathlib import Path

import cupy as cp
import numpy as np
from cupy.cuda import runtime, texture

KERNEL = """
{}""")",
             pythonText(kernel.program.text(), true));
    writePythonTexture(scenario, dataFileName, code);
    writePythonLaunch(scenario, coordinates, code);
}

} // namespace texelscope
