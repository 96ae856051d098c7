#include "base/assets.hpp"
#include "codegen/code_writer.hpp"
#include "labs/lab_settings.hpp"

namespace texelscope {

namespace {

/// The very source that the product runs, less the lines that tie its files together.
void pasteLabFile(std::string_view name, CodeWriter& code) {
    for (const std::string_view line : split(asset(fmt::format("labs/{}", name)), '\n')) {
        const bool repeatedBlank = line.empty() && code.program.lines.back().text.empty();
        if (line != "#pragma once" && !line.starts_with("#include \"") && !repeatedBlank) code.verbatim(line);
    }
}

void writeSettings(const Scenario& scenario, CodeWriter& code) {
    const auto set = [&](std::string_view field, std::string_view member, auto value) {
        code.from(field, "    settings.{} = {};", member, value);
    };
    if (scenario.lab == Lab::Table) {
        const lab::Table table = labSettings(scenario.table);
        code.add("    lab::Table settings{{}};");
        set("table.rows", "rows", table.rows);
        set("table.columns", "columns", table.columns);
        set("table.length", "length", table.length);
        set("table.equalLengths", "equalLengths", table.equalLengths);
        set("table.doubles", "doubles", table.doubles);
        set("table.method", "method",
            fmt::format("lab::Table::Method::{}",
                        std::array{"Objects", "Layered", "Ldg"}[static_cast<std::size_t>(table.method)]));
        set("table.index", "runTimeIndex", table.runTimeIndex);
        set("table.memory", "hostBuffers", table.hostBuffers);
    } else if (scenario.lab == Lab::Pitched) {
        const lab::Pitched pitched = labSettings(scenario.pitched);
        code.add("    lab::Pitched settings{{}};");
        set("pitched.element", "elementBytes", pitched.elementBytes);
        set("pitched.width", "width", pitched.width);
        set("pitched.height", "height", pitched.height);
        set("pitched.host", "rowPointers", pitched.rowPointers);
        set("pitched.indexing", "indexing",
            fmt::format("lab::Pitched::Indexing::{}",
                        std::array{"DoubleSubscript", "Width", "Pitch"}[static_cast<std::size_t>(pitched.indexing)]));
    } else {
        const lab::Shared shared = labSettings(scenario.shared);
        code.add("    lab::Shared settings{{}};");
        set("shared.pointers", "intPointers", shared.intPointers);
        set("shared.threads", "threads", shared.threads);
        set("shared.arraySize", "arraySize", shared.arraySize);
        set("shared.offset", "offset", shared.offset);
        set("shared.guard", "guard", shared.guard);
        set("shared.barrierAfterFill", "barrierAfterFill", shared.barrierAfterFill);
        set("shared.barrierAfterRead", "barrierAfterRead", shared.barrierAfterRead);
        set("shared.dynamicBytes", "dynamicBytes", shared.dynamicBytes);
    }
    if (scenario.lab == Lab::Shared && scenario.shared.pointers == PointerType::Int) {
        code.from("shared.pointers",
                  "    // The mistake, which stops the build:\n    int *a = nullptr, *b = nullptr, *out = nullptr;\n"
                  "    lab::pairwiseDistance<<<1, settings.threads>>>(a, b, out, nullptr, settings, nullptr);");
    }
}

} // namespace

void writeLabProgram(const Scenario& scenario, CodeWriter& code) {
    code.add("#include <cstdio>");
    for (const std::string& name :
         {std::string("lab.hpp"), std::string("session.cuh"), fmt::format("{}.cuh", keyOf(scenario.lab))})
        pasteLabFile(name, code);
    code.add("int main() {{");
    writeSettings(scenario, code);
    code.verbatim(R"(
    const lab::Report report = lab::run(settings);
    int status = 0;
    for (const auto& call : report.calls) {
        if (call.status == "cudaSuccess") continue;
        std::printf("%s failed: %s\n", call.name.c_str(), call.status.c_str());
        status = 1;
    }
    for (const auto& timing : report.timings) std::printf("%s took %.4f ms\n", timing.method.c_str(), timing.milliseconds);
    for (std::size_t i = 0; i < report.values.size(); ++i) std::printf("[%zu] %.17g\n", i, report.values[i]);
    return status;
})");
}

} // namespace texelscope
