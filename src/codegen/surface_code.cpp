#include "codegen/surface_code.hpp"

#include "scenario/surface/surface_hazard.hpp"
#include "scenario/surface/write_pass.hpp"

#include <algorithm>
#include <fmt/ranges.h>

namespace texelscope {
namespace {

std::string gridX(const Scenario& scenario, std::size_t columns) {
    std::string x = fmt::format("i % {}", columns);
    if (const int step = writeStep(scenario); step != 1) x += fmt::format(" * {}", step);
    return scenario.surface.xOffset == 0 ? x : fmt::format("{} + {}", scenario.surface.xOffset, x);
}

/// Many values go at the end of the program's data file.
void writeValuesFromFile(const Buffer& values, CodeWriter& code) {
    Bytes file = code.program.dataFile.copy();
    const std::size_t start = file.size();
    file.insert(file.end(), values.view().begin(), values.view().end());
    code.program.dataFile = Buffer(std::move(file));
    code.from({FieldId::SurfaceValues, FieldId::SurfacePattern}, "    const auto written = fromDataFile<char>({}, {});",
              start, values.size());
}

void writeWriteLaunch(const Scenario& scenario, CodeWriter& code) {
    const SurfaceAccesses writes = surfaceWritesOf(scenario);
    const Buffer values = writtenValues(scenario);
    const ScalarType scalar = scalarOf(writes.type);
    const std::size_t scalars = values.size() / bytesOf(scalar);
    if (scalars > mostPrintedValues) {
        writeValuesFromFile(values, code);
    } else {
        code.list({FieldId::SurfaceValues, FieldId::SurfacePattern},
                  fmt::format("std::vector<{}> written", cudaNameOf(typeHolding(scalar, 1))), scalars,
                  [&](std::size_t i) { return numberLiteral(scalar, loadScalar(scalar, values.data(), i)); });
    }
    code.add("    auto* values = reinterpret_cast<{}*>(toDevice(written));", cudaNameOf(writes.type));
    if (writes.list) {
        code.list({FieldId::SurfacePoints}, "std::vector<int3> placeList", writes.size(),
                  [&](std::size_t i) { return fmt::format("{{{}}}", fmt::join(writes.at(i), ", ")); });
        code.add("    auto* places = toDevice(placeList);");
    }
    const bool inOrder = needsOrder(scenario, writes);
    if (inOrder)
        code.add("    // One thread, so that where writes overlap the last one wins. Many threads would race.");
    code.add("    if (surf != 0) paint<<<{}>>>(surf, values, {}{});",
             inOrder ? "1, 1" : fmt::format("{}, 256", divideUp(writes.size(), 256)),
             values.size() / sizeOf(writes.type), writes.list ? ", places" : "");
    code.add("    check(\"cudaLaunchKernel\", cudaGetLastError());\n    check(\"cudaDeviceSynchronize\", "
             "cudaDeviceSynchronize());\n    cudaFree(values);{}\n",
             writes.list ? "\n    cudaFree(places);" : "");
}

} // namespace

void writeSurfaceWarning(const Scenario& scenario, CodeWriter& code) {
    const std::string hazard = surfaceHazard(scenario);
    if (hazard.empty() || !canHaveSurface(scenario)) return;
    code.add("// WARNING: {}.\n// A fault stops the kernel, and every later CUDA call of this program fails. "
             "Texelscope never runs this on a GPU.\n",
             hazard);
}

void writeSurfaceKernel(const Scenario& scenario, CodeWriter& code) {
    const SurfaceAccesses writes = surfaceWritesOf(scenario);
    code.from({FieldId::SurfaceType},
              "__global__ void paint(cudaSurfaceObject_t surf, const {}* values, int valueCount{}) {{",
              cudaNameOf(writes.type), writes.list ? ", const int3* places" : "");
    code.from({FieldId::SurfaceCount},
              "    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < {}; i += gridDim.x * blockDim.x) {{",
              writes.size());
    const std::size_t columns = writes.axes[0].size();
    const std::size_t rows = writes.axes[1].size();
    const std::array inGrid{gridX(scenario, columns), fmt::format("i / {} % {}", columns, rows),
                            fmt::format("i / {}", columns * rows)};
    std::string passed;
    for (const Argument& argument : argumentsOf(writes.like)) {
        const std::size_t axis = placeAxis(argument);
        code.from(axis == 0 ? Fields{FieldId::SurfaceXStep, FieldId::SurfaceXOffset} : Fields{},
                  "        const int {} = {};{}", argument.name,
                  writes.list ? fmt::format("places[i].{}", "xyz"[axis]) : inGrid[axis],
                  axis == 0 ? " // in bytes" : "");
        passed += fmt::format(", {}", argument.name);
    }
    code.from({FieldId::SurfaceFunction, FieldId::SurfaceBoundaryMode},
              "        {}(values[i % valueCount], surf{}, {});", writes.name, passed, cudaNameOf(writes.mode));
    code.add("    }}\n}}\n");
}

void writeSurfaceSetup(const Scenario& scenario, CodeWriter& code) {
    code.add("\n    cudaResourceDesc target = resource;");
    if (scenario.resource.type == ResourceType::MipmappedArray) {
        code.add("    target = {{}}; // a surface is made on one level, not on the whole chain\n"
                 "    target.resType = cudaResourceTypeArray;\n"
                 "    if (allocated) CHECK(cudaGetMipmappedArrayLevel, &target.res.array.array, mipmapped, 0);");
    }
    code.add("    cudaSurfaceObject_t surf = 0;\n    if (allocated) CHECK(cudaCreateSurfaceObject, &surf, &target);\n");
    if (writesSurface(scenario)) writeWriteLaunch(scenario, code);
}

} // namespace texelscope
