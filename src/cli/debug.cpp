#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/program_report.hpp"
#include "cli/step_report.hpp"
#include "debug/buffer_names.hpp"
#include "debug/debugger.hpp"
#include "program/wording.hpp"

#include <charconv>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

std::optional<std::uint64_t> wholeNumberIn(std::string_view text) {
    text = trimmed(text);
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

Extent positionIn(const std::string& text) {
    const std::vector<std::string_view> parts = split(text, ',');
    Extent position{};
    for (std::size_t axis = 0; axis < parts.size(); ++axis) {
        if (axis == position.size() || !wholeNumberIn(parts[axis]))
            refuse("--thread {}: give one to three whole numbers, such as 40,12,0", text);
        position[axis] = *wholeNumberIn(parts[axis]);
    }
    return position;
}

struct NamedElement {
    std::string name;
    std::uint64_t index = 0;
};

NamedElement elementIn(const std::string& text) {
    const std::size_t bracket = text.find('[');
    const auto index = bracket != std::string::npos && text.ends_with(']')
                           ? wholeNumberIn(text.substr(bracket + 1, text.size() - bracket - 2))
                           : std::nullopt;
    if (!index) refuse("--element {}: give a name and one whole number, such as 'out[1200]'", text);
    return {std::string(trimmed(text.substr(0, bracket))), *index};
}

StepRange rangeIn(const std::string& text) {
    if (text.empty()) return {};
    const std::vector<std::string_view> ends = split(text, '-');
    const auto first = wholeNumberIn(ends[0]);
    const auto last = ends.size() == 2 && trimmed(ends[1]).empty() ? StepRange().end : wholeNumberIn(ends.back());
    if (ends.size() > 2 || first.value_or(0) == 0 || !last || *last < *first)
        refuse("--steps {}: give the first and the last, counted from 1, such as 100-200", text);
    return {*first - 1, *last};
}

/// One of the kernel's pointers, or else a buffer's own name.
LaunchParameter pointerCalled(const std::string& name, const PausedLaunch& paused) {
    if (const auto found = std::ranges::find(paused.pointers, name, &LaunchParameter::name);
        found != paused.pointers.end())
        return *found;
    for (const BufferFacts& buffer : paused.buffers) {
        if (buffer.name == name) return {name, buffer.address, buffer.element ? buffer.element->bytes() : 0};
    }
    std::vector<std::string> names;
    std::ranges::transform(paused.pointers, std::back_inserter(names), &LaunchParameter::name);
    refuse("launch {} ({}) has no pointer called {}. {}, and --launch picks another launch", paused.launch.number,
           paused.launch.kernel, name,
           names.empty() ? "It has none" : fmt::format("It has {}", fmt::join(names, ", ")));
}

Extent lastWriterOf(const NamedElement& element, Debugger& debugger, std::uint32_t launch) {
    const std::shared_ptr<const ReplayedLaunch> replayed = debugger.launch(launch);
    const LaunchParameter pointer = pointerCalled(element.name, replayed->facts);
    const BufferFacts* const buffer = replayed->bufferHolding(pointer.pointer);
    if (buffer == nullptr) refuse("{} does not point to memory that CUDA has allocated", element.name);
    const std::size_t bytes = pointer.elementBytes != 0 ? pointer.elementBytes
                              : buffer->element         ? buffer->element->bytes()
                                                        : 1;
    const std::size_t skipped = pointer.pointer - buffer->address;
    if (const std::size_t count = (buffer->bytes - skipped) / bytes; element.index >= count)
        refuse("{}[{}] lies outside its buffer, which has {} from there on", element.name, element.index,
               counted(count, "element"));
    const History history = debugger.writersIn(launch, {buffer->id, skipped + element.index * bytes, bytes});
    if (history.writes.empty())
        refuse("no thread of launch {} ({}) wrote {}[{}]. --launch picks another launch", launch,
               replayed->facts.launch.kernel, element.name, element.index);
    return history.writes.back().thread;
}

/// It says how many launches there are, and what a replay needs.
std::shared_ptr<const CheckResult> firstRun(const ProbedProgram& program, CheckOptions options, std::uint32_t launch) {
    options.request.replay.emplace();
    if (launch != 0) options.request.replay->history = {{}, {launch, true}};
    auto result = std::make_shared<const CheckResult>(program.compiled.record(options));
    if (result->detail.launches < std::max(launch, 1U))
        refuse("{}. {}", launch == 0 ? "no kernel ran" : fmt::format("there is no launch {}", launch),
               describeEnd(*result));
    return result;
}

} // namespace

int debugCommand(const DebugCommand& command) {
    if (command.thread.empty() == command.element.empty())
        refuse("give either --thread X,Y,Z or --element 'NAME[INDEX]'");
    const std::optional<NamedElement> element =
        command.element.empty() ? std::nullopt : std::optional(elementIn(command.element));
    const Extent position = element ? Extent() : positionIn(command.thread);
    const StepRange range = rangeIn(command.steps);
    CheckOptions options = command.check;
    options.debugging = Debugging::Probes;
    const auto program = std::make_shared<const ProbedProgram>(options);
    options.inScratchLayer = settleScratchLayer("debug", command.allowsWrites);
    options.input = inputToReplay(program->compiled.sources());
    const std::shared_ptr<const CheckResult> first = firstRun(*program, options, command.launch);
    const std::uint32_t launch = command.launch != 0 ? command.launch : first->detail.launches;
    Debugger debugger(options, first, program);
    const std::shared_ptr<const ThreadRun> run =
        debugger.thread(launch, element ? lastWriterOf(*element, debugger, launch) : position);
    if (command.json) printStepsAsJson(*run, range);
    else printSteps(*run, first->sources, range);
    return exitClean;
}

} // namespace texelscope
