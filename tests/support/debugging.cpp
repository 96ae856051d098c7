#include "support/debugging.hpp"

#include <fmt/ranges.h>

namespace texelscope::test {

Debugged::Debugged(std::string_view source, CheckOptions options) {
    options.build.files.push_back(folder_.add("main.cu", source));
    options.folder = folder_.path();
    options.input = options.input.value_or("");
    options.request.wantsDetail = true;
    options.debugging = Debugging::Names;
    result_ = std::make_shared<const CheckResult>(checkProgram(options));
    if (!result_->run) throw std::runtime_error(result_->findings.at(0).message);
    debugger_.emplace(options, result_);
}

const BufferFacts& Debugged::buffer(std::string_view name) const {
    const std::vector<BufferFacts>& buffers = result_->detail.buffers;
    const auto found = std::ranges::find(buffers, name, &BufferFacts::name);
    if (found == buffers.end()) throw std::runtime_error(fmt::format("no buffer is called {}", name));
    return *found;
}

std::vector<std::string> stepsOf(const ThreadRun& run) {
    std::vector<std::string> steps;
    StepReader reader = run.readerAt(0);
    do {
        std::vector<std::string> effects;
        for (const Value& value : valuesSetIn(reader.state())) effects.push_back(assignmentTextOf(run, value));
        for (const NamedAccess& access : accessesIn(run, reader.state())) {
            const bool reads = access.kind == step_log::Kind::Read;
            effects.push_back(fmt::format("{} {} {}", access.place, reads ? "is" : "=", valueTextOf(run, access)));
        }
        steps.push_back(fmt::format("{}{}{}", run.lineOf(reader.state()).line, effects.empty() ? "" : ": ",
                                    fmt::join(effects, ", ")));
    } while (reader.advance());
    return steps;
}

} // namespace texelscope::test
