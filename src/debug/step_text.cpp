#include "debug/step_text.hpp"

#include "scenario/tables/fetch_type.hpp"
#include "scenario/tables/function_table.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

std::string listed(const std::vector<std::string>& texts) {
    return texts.size() == 1 ? texts[0] : fmt::format("{{{}}}", fmt::join(texts, ", "));
}

std::string assignmentsText(const ThreadRun& run, std::span<const Value> values) {
    std::string text;
    for (const Value& value : values) text += (text.empty() ? "" : ", ") + assignmentTextOf(run, value);
    return text;
}

/// The whole variable if these are more than half of its bytes.
void addValuesSet(std::vector<Value>& values, const Value& whole, std::span<const Assignment> assignments) {
    constexpr std::size_t mostParts = 8;
    std::vector<Value> parts;
    std::size_t bytes = 0;
    for (const Assignment& set : assignments) {
        Value part = partHolding(whole, set.offset, set.bytes);
        if (std::ranges::count(parts, part.name, &Value::name) > 0) continue;
        bytes += part.bytes.size();
        parts.push_back(std::move(part));
        if (parts.size() > mostParts) break;
    }
    if (parts.size() > mostParts || (parts.size() > 1 && 2 * bytes > whole.bytes.size())) values.push_back(whole);
    else values.insert(values.end(), parts.begin(), parts.end());
}

std::vector<Assignment> assignmentsTo(std::span<const Assignment> all, const SourceVariable* variable) {
    std::vector<Assignment> own;
    std::ranges::copy_if(all, std::back_inserter(own), [&](const Assignment& set) { return set.variable == variable; });
    return own;
}

std::vector<Value> valuesSetBy(std::span<const Assignment> assignments, const Frame& frame) {
    std::vector<Value> values;
    std::vector<const SourceVariable*> seen;
    for (const Assignment& set : assignments) {
        if (std::ranges::count(seen, set.variable) > 0) continue;
        seen.push_back(set.variable);
        addValuesSet(values, frame.find(set.variable)->value(), assignmentsTo(assignments, set.variable));
    }
    return values;
}

/// `lasts` are of one step.
std::string textOfLastValues(const ThreadRun& run, std::span<const LastValue* const> lasts, const ThreadState& state) {
    Frame frame;
    std::vector<Assignment> assignments;
    std::vector<StepAccess> writes;
    for (const LastValue* last : lasts) {
        const SourceProbe& probe = run.probes()[last->probe];
        if (probe.variable == nullptr) {
            StepAccess& write =
                writes.emplace_back(StepAccess{step_log::Kind::Write, last->probe, last->place, probe.accessed->bytes});
            std::memcpy(write.value.data(), &last->bits, sizeof last->bits);
            continue;
        }
        if (probe.bytes == 0) continue;
        const std::size_t size = probe.variable->type->bytes;
        auto local = std::ranges::find(frame.variables, probe.variable, &LocalVariable::variable);
        if (local == frame.variables.end())
            local = frame.variables.insert(local, {probe.variable, Bytes(size), Bytes(size)});
        std::memcpy(&local->bytes[last->place], &last->bits, probe.bytes);
        std::fill_n(&local->isSet[last->place], probe.bytes, std::byte{1});
        assignments.push_back({last->probe, probe.variable, last->place, probe.bytes});
    }
    std::string text = assignmentsText(run, valuesSetBy(assignments, frame));
    // The thread's own pointers may have moved since.
    for (const NamedAccess& write : namedAccesses(run, writes, lasts[0]->step == state.stepCount ? state : run.start()))
        text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", write.place, valueTextOf(run, write));
    return text;
}

} // namespace

std::string textOf(const ThreadRun& run, const Value& value) {
    return textOf(value, [&](std::uint64_t address, std::size_t bytes) { return pointerText(run, address, bytes); });
}

std::string assignmentTextOf(const ThreadRun& run, const Value& value) {
    return (value.name == "return" ? "returns " : value.name + " = ") + textOf(run, value);
}

std::vector<Value> valuesSetIn(const ThreadState& state) {
    return valuesSetBy(state.step.assignments, state.frames.back());
}

std::string valueTextOf(const ThreadRun& run, const NamedAccess& access) {
    std::vector<std::string> texts;
    texts.reserve(access.numbers.size() + 1);
    for (const Value& number : access.numbers) texts.push_back(textOf(run, number));
    if (access.bytes > step_log::mostAccessBytes) texts.emplace_back("...");
    return listed(texts);
}

std::string callTextOf(const StepFetch& fetch) {
    const auto arguments = argumentsOf(fetch.function);
    std::vector<std::string> texts;
    texts.reserve(arguments.size());
    for (std::size_t k = 0; k < arguments.size(); ++k)
        texts.push_back(
            formatWord(arguments[k].isInteger() ? ChannelKind::Signed : ChannelKind::Float, fetch.words[k]));
    return fmt::format("{}({})", functionName(fetch.function, fetch.writes), fmt::join(texts, ", "));
}

std::string valueTextOf(const StepFetch& fetch) {
    std::vector<std::string> texts;
    texts.reserve(componentsOf(fetch.type));
    for (std::size_t c = 0; c < componentsOf(fetch.type); ++c)
        texts.push_back(formatWord(kindOf(fetch.type), fetch.value[c]));
    return listed(texts);
}

std::map<SourceLine, LineValues> valuesByLine(const ThreadRun& run, const ThreadState& state) {
    std::map<SourceLine, std::vector<const LastValue*>> newest;
    for (const LastValue& last : state.lastValues) {
        if (last.step == 0) continue;
        std::vector<const LastValue*>& ofLine = newest[run.probes()[last.probe].line];
        if (!ofLine.empty() && ofLine[0]->step < last.step) ofLine.clear();
        if (ofLine.empty() || ofLine[0]->step == last.step) ofLine.push_back(&last);
    }
    std::map<SourceLine, LineValues> all;
    for (const auto& [line, lasts] : newest) {
        const bool isBrace = run.probes()[lasts[0]->probe].isAtClosingBrace;
        if (!isBrace) all[line] = {textOfLastValues(run, lasts, state), lasts[0]->step - 1};
    }
    return all;
}

std::string describeEnd(const ThreadRun& run) {
    using enum question::Steps::Answer::End;
    if (run.facts().end == TooLong)
        return fmt::format("The thread goes on. These are its first {} steps, which fill the {} GiB that are kept, or "
                           "the temporary folder.",
                           run.stepCount(), step_log::mostBytes >> 30);
    if (run.facts().end == Stalled)
        return "Its block did not end within --max-stall, so these are the thread's steps up to then.";
    return run.facts().end == Stopped ? "The thread was stopped at its last step, by a fault." : "";
}

} // namespace texelscope
