#include "capture/captured_trace.hpp"

#include "scenario/fields/fields.hpp"
#include "trace/rules/texture_rules.hpp"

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
        if (has(finding.id, Trait::AboutFile) || finding.cause) continue;
        const bool isAtFetch = !call.sites.empty() && sectionOf(finding.field) == Section::Fetch;
        Finding& added =
            trace.findings.emplace_back(placedFinding(finding, isAtFetch ? call.sites[0].when : call.when));
        added.stopsWork = finding.verdict == Verdict::Rejected;
        if (isAtFetch) added.related.push_back(creationRemark(call.when.place));
    }
}

} // namespace

Trace traceOf(const Capture& capture, std::span<const SavedCall> calls) {
    Trace trace = capture.trace;
    trace.findings = findingsOf(capture.faults);
    if (const std::optional<Finding> missing = missingPtxFinding(capture))
        trace.findings.insert(trace.findings.begin(), *missing);
    for (const SavedCall& saved : calls) {
        addSites(trace, saved.call);
        std::ranges::copy(std::span(saved.findings).first(saved.call.faults.size()),
                          std::back_inserter(trace.findings));
        addRuleFindings(trace, saved);
    }
    return trace;
}

} // namespace texelscope
