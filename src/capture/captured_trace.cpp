#include "capture/captured_trace.hpp"

#include "trace/diagnosis.hpp"

namespace texelscope {

namespace {

void addSites(Trace& trace, const CapturedCall& call) {
    if (!call.traced || !call.scenario || call.failed) return;
    const Scenario& scenario = *call.scenario;
    std::optional<std::size_t> contents;
    if (!scenario.data.values.empty()) {
        // A texture that is fetched in two ways has the same bytes both times.
        if (trace.contents.empty() || trace.contents.back().data() != scenario.data.values.data())
            trace.contents.push_back(scenario.data.values);
        contents = trace.contents.size() - 1;
    }
    for (TracedSite site : call.sites.empty() ? std::vector{TracedSite{call.when}} : call.sites) {
        site.texture = *call.traced;
        site.function = scenario.fetch.function;
        site.type = scenario.fetch.type;
        site.component = scenario.fetch.component;
        site.contents = contents;
        trace.sites.push_back(std::move(site));
    }
}

void addRuleFindings(Trace& trace, const SavedCall& saved) {
    const CapturedCall& call = saved.call;
    for (const Finding& finding : std::span(saved.findings).subspan(call.faults.size())) {
        if (finding.id == FindingId::FetchAssumed || finding.id == FindingId::KeyIgnored || finding.cause) continue;
        const bool isAtFetch = !call.sites.empty() && keyOf(finding.field).starts_with("fetch.");
        ProgramFinding& added =
            trace.findings.emplace_back(placedFinding(finding, isAtFetch ? call.sites[0].when : call.when));
        added.stopsWork = finding.verdict == Verdict::Rejected;
        if (isAtFetch) added.related.push_back({call.when.place, madeHere});
    }
}

} // namespace

Trace traceOf(const Capture& capture, std::span<const SavedCall> calls) {
    Trace trace = capture.trace;
    if (!capture.withoutPtx.empty())
        trace.findings.push_back(
            {.id = FindingId::FetchAssumed, .severity = Severity::Warning, .message = missingPtxAdvice(capture)});
    for (const CapturedFault& fault : capture.faults) trace.findings.push_back(fault.finding);
    for (const SavedCall& saved : calls) {
        addSites(trace, saved.call);
        for (const CapturedFault& fault : saved.call.faults) trace.findings.push_back(fault.finding);
        addRuleFindings(trace, saved);
    }
    return trace;
}

} // namespace texelscope
