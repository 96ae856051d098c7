#include "trace/rules/observed.hpp"

#include "trace/rules/fact_rules.hpp"

#include <map>

namespace texelscope {

std::optional<Finding> judgeObservation(const Observation& observation, bool captured) {
    std::optional<Finding> finding =
        std::visit([&](const auto& fact) { return rules::rule(fact, {observation, captured}); }, observation.fact);
    if (!finding) return finding;
    finding->place = observation.when.place;
    finding->step = observation.when.step;
    finding->times = observation.when.times;
    finding->threads = observation.threads;
    std::erase_if(finding->related, [](const Remark& remark) { return remark.place.empty(); });
    for (const Remark& remark : finding->related) {
        if (remark.role == Remark::Role::Origin) finding->memory.push_back(remark.place.addresses);
    }
    if (finding->memory.empty() || (finding->stopsWork && !finding->threads)) finding->memory = observation.memory;
    std::erase_if(finding->memory, [](const CallStack& madeAt) { return madeAt.empty(); });
    // A capture reports these beside a scenario's findings, which each have a verdict and a field.
    if (finding->verdict == Verdict::AsTold) {
        finding->verdict = finding->stopsWork ? Verdict::Rejected : Verdict::Silent;
        finding->field = FieldId::ResourceType;
    }
    return finding;
}

Findings judgeObservations(const Trace& trace) {
    Findings findings;
    std::map<std::tuple<FindingId, Severity, Hint, CallStack, SourceLine, std::vector<CallStack>>, std::size_t> indexes;
    for (const Observation& observation : trace.observations) {
        std::optional<Finding> finding = judgeObservation(observation, trace.captured);
        if (!finding) continue;
        const auto [entry, isNew] =
            indexes.try_emplace({finding->id, finding->severity, finding->hint, finding->place.addresses,
                                 finding->place.line(), finding->memory},
                                findings.size());
        if (isNew) findings.push_back(std::move(*finding));
        else if (Finding& first = findings[entry->second];
                 first.threads && finding->threads && first.step == finding->step)
            first.threads->count += finding->threads->count;
        else first.times += finding->times;
    }
    return findings;
}

std::string notCoveredMessage(std::string_view feature) {
    return fmt::format("check does not cover {}; on a machine with a GPU, `texelscope capture` records the built "
                       "program's textures",
                       feature);
}

} // namespace texelscope
