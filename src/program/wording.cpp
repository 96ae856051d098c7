#include "program/wording.hpp"

#include "base/text.hpp"

#include <cstring>
#include <fmt/format.h>

namespace texelscope {

std::string describeEnd(const CheckResult& result) {
    if (!result.run) return "The program was not run.";
    const ProcessEnd& end = result.run->process;
    std::uint64_t launches = 0;
    std::uint64_t fetches = 0;
    for (const TracedLaunch& launch : result.trace.launches) launches += launch.when.times;
    for (const TracedSite& site : result.trace.sites) fetches += site.count;
    const bool wasStopped = std::ranges::any_of(result.findings, [&](const Finding& finding) {
        return finding.isFault() &&
               (has(finding.id, Trait::StopsProgram) || (finding.id == FindingId::CompileError && end.exitCode != 0));
    });
    std::string how = end.signal != 0 ? fmt::format("ended with signal {} ({})", end.signal, ::strsignal(end.signal))
                                      : fmt::format("exited with {}", end.exitCode);
    if (wasStopped) how = "was stopped";
    return fmt::format("The program {} after {} launch{} and {} texture or surface access{}.", how, launches,
                       launches == 1 ? "" : "es", fetches, fetches == 1 ? "" : "es");
}

} // namespace texelscope
