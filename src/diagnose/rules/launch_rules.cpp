#include "diagnose/rules/rules.hpp"

namespace texelscope {

void checkLaunch(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.scenario;
    if (scenario.kernel == Kernel{}) return;
    const Extent shape = Coordinates(scenario).shape();
    const Launch launch = launchFor(scenario.kernel, shape);
    if (!launchIsValid(launch)) {
        findings.push_back(
            {FindingId::LaunchInvalid,
             Severity::Error,
             Verdict::Rejected,
             FieldId::KernelBlock,
             fmt::format(
                 "a block of {} is {} threads; the limit is 1024 in all and 64 along z, so the kernel never runs",
                 describe(launch.block), texelCount(launch.block)),
             {fixBy("Use a block of 256 threads", scenario, [](Scenario& s) { s.kernel.block.reset(); })}});
    } else if (launch.covered(shape) != shape) {
        findings.push_back({FindingId::TooFewThreads,
                            Severity::Warning,
                            Verdict::AsTold,
                            FieldId::KernelGrid,
                            fmt::format("the launch has threads for {} of {} samples. The rest of the output is never "
                                        "written: undefined in a real program, 0 here",
                                        texelCount(launch.covered(shape)), texelCount(shape)),
                            {fixBy("Launch enough blocks", scenario, [](Scenario& s) { s.kernel.grid.reset(); })}});
    }
    if (scenario.kernel.guard == Guard::Greater && launch.threads(0) > shape[0]) {
        findings.push_back(
            {FindingId::GuardOffByOne,
             Severity::Error,
             Verdict::AsTold,
             FieldId::KernelGuard,
             fmt::format("with {} threads, `x > {}` lets thread {} through, and it writes one element past the output",
                         launch.threads(0), shape[0], shape[0]),
             {fixBy("Guard with >=", scenario, [](Scenario& s) { s.kernel.guard = Guard::GreaterOrEqual; })}});
    }
}

} // namespace texelscope
