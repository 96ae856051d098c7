#include "cli/step_report.hpp"

#include "base/text.hpp"
#include "cli/report.hpp"
#include "debug/step_text.hpp"
#include "scenario/tables/fetch_type.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

void forEachStep(const ThreadRun& run, const StepRange& range, const std::function<void(const ThreadState&)>& visit) {
    static_cast<void>(run.findFrom(range.first, [&](const ThreadState& state) {
        visit(state);
        return state.step.number + 1 >= range.end || std::ferror(stdout) != 0;
    }));
}

std::pair<Extent, Extent> blockAndThreadOf(const ThreadRun& run) {
    std::pair<Extent, Extent> both;
    for (std::size_t axis = 0; axis < run.position().size(); ++axis) {
        both.first[axis] = run.position()[axis] / run.launch().facts.launch.block[axis];
        both.second[axis] = run.position()[axis] % run.launch().facts.launch.block[axis];
    }
    return both;
}

Json valueJson(const ThreadRun& run, const Value& value) {
    if (!value.hasValue()) return {};
    switch (value.type->kind) {
    case ValueKind::Signed: return static_cast<std::int64_t>(value.word());
    case ValueKind::Unsigned: return value.word();
    case ValueKind::Bool: return value.word() != 0;
    case ValueKind::Float: return numberJson(value.number());
    case ValueKind::Pointer:
    case ValueKind::Unknown: return textOf(run, value);
    default: break;
    }
    Json parts = value.type->kind == ValueKind::Array ? Json::array() : Json::object();
    for (std::size_t i = 0; i < value.partCount(); ++i) {
        const Value part = value.part(i);
        const Json json = valueJson(run, part);
        if (parts.is_array()) parts.push_back(json);
        else if (!part.name.empty()) parts[part.name] = json;
        else if (json.is_object()) parts.update(json);
    }
    return parts;
}

Json wordJson(ChannelKind kind, std::uint32_t word) {
    const double value = wordValue(kind, word);
    return kind == ChannelKind::Float ? numberJson(value) : Json(static_cast<std::int64_t>(value));
}

Json fetchJson(const StepFetch& fetch) {
    Json json{{"function", functionName(fetch.function, fetch.writes)},
              {"coordinates", Json::array()},
              {"value", Json::array()}};
    for (std::size_t k = 0; const Argument& argument : argumentsOf(fetch.function))
        json["coordinates"].push_back(
            wordJson(argument.isInteger() ? ChannelKind::Signed : ChannelKind::Float, fetch.words[k++]));
    for (std::size_t c = 0; c < componentsOf(fetch.type); ++c)
        json["value"].push_back(wordJson(kindOf(fetch.type), fetch.value[c]));
    return json;
}

Json stepJson(const ThreadRun& run, const ThreadState& state) {
    Json json{{"file", run.lineOf(state).file},
              {"line", run.lineOf(state).line},
              {"function", run.probes()[state.frames.back().entry].function},
              {"set", Json::object()},
              {"fetches", Json::array()}};
    for (const Value& value : valuesSetIn(state))
        (value.name == "return" ? json["returned"] : json["set"][value.name]) = valueJson(run, value);
    for (const StepFetch& fetch : state.step.fetches) json["fetches"].push_back(fetchJson(fetch));
    for (const NamedAccess& access : accessesIn(run, state)) {
        Json numbers = Json::array();
        for (const Value& number : access.numbers) numbers.push_back(valueJson(run, number));
        json[access.kind == step_log::Kind::Read ? "reads" : "writes"].push_back(
            {{"element", access.place}, {"value", numbers}});
    }
    if (state.step.hasBarrier) json["barrier"] = true;
    return json;
}

std::string dumped(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::vector<std::string> effectsOf(const ThreadRun& run, const ThreadState& state) {
    std::vector<std::string> effects;
    const std::vector<NamedAccess> accesses = accessesIn(run, state);
    for (const NamedAccess& access : accesses) {
        if (access.kind == step_log::Kind::Read)
            effects.push_back(fmt::format("{} is {}", access.place, valueTextOf(run, access)));
    }
    for (const StepFetch& fetch : state.step.fetches)
        effects.push_back(
            fmt::format("{} {} {}", callTextOf(fetch), fetch.writes ? "writes" : "gives", valueTextOf(fetch)));
    for (const Value& value : valuesSetIn(state)) effects.push_back(assignmentTextOf(run, value));
    for (const NamedAccess& access : accesses) {
        if (access.kind != step_log::Kind::Read)
            effects.push_back(fmt::format("{} = {}", access.place, valueTextOf(run, access)));
    }
    return effects;
}

} // namespace

void printSteps(const ThreadRun& run, const Sources& sources, const StepRange& range) {
    constexpr std::size_t deepestIndent = 16;
    const TracedLaunch& launch = run.launch().facts.launch;
    const auto [block, thread] = blockAndThreadOf(run);
    fmt::print("Launch {}, {}: thread ({}), which is threadIdx ({}) of block ({}). {}.\n", launch.number,
               printable(launch.kernel), fmt::join(run.position(), ", "), fmt::join(thread, ", "),
               fmt::join(block, ", "), counted(run.stepCount(), "step"));
    std::string file;
    forEachStep(run, range, [&](const ThreadState& state) {
        const SourceLine& line = run.lineOf(state);
        if (std::exchange(file, line.file) != line.file) fmt::print("{}\n", printable(file));
        const std::string indent(2 * std::min(state.frames.size() - 1, deepestIndent), ' ');
        fmt::print("{:>5}  {}{}\n", line.line, indent, printable(trimmed(sources.textAt(line))));
        if (const std::vector<std::string> effects = effectsOf(run, state); !effects.empty())
            fmt::print("         {}-> {}\n", indent, printable(fmt::to_string(fmt::join(effects, "; "))));
    });
    if (!describeEnd(run).empty()) fmt::print("{}\n", describeEnd(run));
}

void printStepsAsJson(const ThreadRun& run, const StepRange& range) {
    constexpr std::array ends{"whole", "fault", "cut", "cut"};
    const TracedLaunch& launch = run.launch().facts.launch;
    const auto [block, thread] = blockAndThreadOf(run);
    std::string head = dumped({{"launch", launch.number},
                               {"kernel", launch.kernel},
                               {"block", block},
                               {"thread", thread},
                               {"step_count", run.stepCount()},
                               {"end", ends[static_cast<std::size_t>(run.facts().end)]}});
    head.pop_back();
    fmt::print("{},\"steps\":[", head);
    forEachStep(run, range, [&](const ThreadState& state) {
        fmt::print("{}{}", state.step.number == range.first ? "" : ",", dumped(stepJson(run, state)));
    });
    fmt::print("]}}\n");
}

} // namespace texelscope
