#include "codegen/code_writer.hpp"
#include "codegen/kernel_text.hpp"
#include "labs/labs.hpp"

namespace texelscope {

void writeLabProgram(const Scenario& scenario, CodeWriter& code) {
    code.add("#include <cstdio>");
    const LabInfo& lab = info(scenario.lab);
    code.verbatim(kernelText(lab.kernelFile));
    code.add("int main() {{\n    {} settings{{}};", lab.settingsType);
    for (const SettingLine& line : lab.settingLines(scenario)) code.verbatim(line.text, {line.field});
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
