#include "program/wording.hpp"

#include "base/text.hpp"

#include <cstring>
#include <fmt/format.h>

namespace texelscope {

bool onlyDescribes(const ProgramFinding& finding) {
    using enum FindingId;
    constexpr std::array ids{WeightError,     CoordinatePrecision, ResultRounding, SlicesBlend,      EffectiveValue,
                             ChannelsDropped, UniformTexels,       PartNeverRead,  SurfaceOutOfRange};
    return !finding.isFault() && (isSymptom(finding.id) || std::ranges::count(ids, finding.id) > 0);
}

std::string sentencesOf(const ProgramFinding& finding) {
    const bool isOwnWording = finding.id != FindingId::CompileError && finding.id != FindingId::NotCovered;
    const std::string text = printable(isOwnWording ? capitalized(finding.message) : finding.message);
    return text.ends_with('?') ? text : text + ".";
}

std::string describeEnd(const CheckResult& result) {
    if (!result.run) return "The program was not run.";
    const ProcessEnd& end = result.run->process;
    std::uint64_t launches = 0;
    std::uint64_t fetches = 0;
    for (const TracedLaunch& launch : result.trace.launches) launches += launch.when.times;
    for (const TracedSite& site : result.trace.sites) fetches += site.count;
    const bool wasStopped = std::ranges::any_of(result.findings, [&](const ProgramFinding& finding) {
        return finding.isFault() && (finding.id == FindingId::LimitReached || finding.id == FindingId::NotCovered ||
                                     (finding.id == FindingId::CompileError && end.exitCode != 0));
    });
    std::string how = end.signal != 0 ? fmt::format("ended with signal {} ({})", end.signal, ::strsignal(end.signal))
                                      : fmt::format("exited with {}", end.exitCode);
    if (wasStopped) how = "was stopped";
    return fmt::format("The program {} after {} launch{} and {} texture or surface access{}.", how, launches,
                       launches == 1 ? "" : "es", fetches, fetches == 1 ? "" : "es");
}

} // namespace texelscope
