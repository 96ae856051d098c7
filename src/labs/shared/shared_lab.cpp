#include "labs/shared/shared_lab.hpp"

#include "base/assets.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <regex>

namespace texelscope {

namespace {

bool accessesRace(const SharedAccess& a, const SharedAccess& b) {
    return a.index == b.index && a.phase == b.phase && a.thread != b.thread && (a.write || b.write);
}

/// A guard alone would leave the threads past the array's end with nothing to do.
std::vector<Fix> waysToStayInside(const Scenario& scenario) {
    const SharedLab& shared = scenario.shared;
    Fix guard = fixBy("Guard the index", scenario, [](Scenario& s) { s.shared.guard = true; });
    if (shared.threads <= shared.arraySize) return {guard};
    const Fix longer = fixBy(fmt::format("Declare d[{}], and guard the index", shared.threads), guard.result,
                             [](Scenario& s) { s.shared.arraySize = s.shared.threads; });
    guard.tradeOff = fmt::format("Each thread from {} on then computes nothing, and gives 0.", shared.arraySize);
    return {longer, guard};
}

Finding outsideTheArray(const Scenario& scenario, const SharedAccess& access) {
    const SharedLab& shared = scenario.shared;
    return {FindingId::SharedOutOfBounds,
            Severity::Error,
            Verdict::Undefined,
            FieldId::SharedGuard,
            fmt::format("thread {} {} d[{}], but the array runs from d[0] to d[{}]. CUDA does not check the index, so "
                        "the thread {} whatever lies there, usually with no error. {}",
                        access.thread, access.write ? "writes" : "reads", access.index, shared.arraySize - 1,
                        access.write ? "overwrites" : "gets",
                        shared.threads > shared.arraySize
                            ? "Give the array an element for each thread, and test the index before you use it"
                            : "Test the index before you use it"),
            waysToStayInside(scenario)};
}

Finding neverWritten(const Scenario& scenario, const SharedAccess& access) {
    return {FindingId::SharedUnwritten,
            Severity::Error,
            Verdict::Undefined,
            FieldId::SharedGuard,
            fmt::format("thread {} reads d[{}], which no thread writes. Shared memory is not cleared when a kernel "
                        "starts, so the value could be anything. Skip a neighbour that no thread has filled",
                        access.thread, access.index),
            waysToStayInside(scenario)};
}

Finding racingThreads(const Scenario& scenario, const SharedAccess& access, std::span<const SharedAccess> all) {
    const SharedAccess& rival =
        *std::ranges::find_if(all, [&](const SharedAccess& other) { return accessesRace(access, other); });
    return {FindingId::SharedRace,
            Severity::Error,
            Verdict::Undefined,
            scenario.shared.barrierAfterFill ? FieldId::SharedBarrierAfterRead : FieldId::SharedBarrierAfterFill,
            fmt::format("thread {} reads d[{}] and thread {} writes it, with no barrier between them. Either may go "
                        "first, so the result can change from run to run, even if it looks right today. Put "
                        "__syncthreads() between the writes and the reads",
                        access.write ? rival.thread : access.thread, access.index,
                        access.write ? access.thread : rival.thread),
            {fixBy("Add __syncthreads()", scenario,
                   [](Scenario& s) { s.shared.barrierAfterFill = s.shared.barrierAfterRead = true; })}};
}

Findings hazardFindings(const Scenario& scenario, std::span<const SharedAccess> accesses) {
    Findings findings;
    const std::vector<Hazard> hazards = hazardsOf(accesses, scenario.shared.arraySize);
    const auto first = [&](Hazard hazard) {
        const auto i = static_cast<std::size_t>(std::ranges::find(hazards, hazard) - hazards.begin());
        return i < accesses.size() ? &accesses[i] : nullptr;
    };
    if (const SharedAccess* access = first(Hazard::OutOfBounds)) findings.push_back(outsideTheArray(scenario, *access));
    if (const SharedAccess* access = first(Hazard::Unwritten)) findings.push_back(neverWritten(scenario, *access));
    if (const SharedAccess* access = first(Hazard::Race))
        findings.push_back(racingThreads(scenario, *access, accesses));
    return findings;
}

Finding intsForFloats(const Scenario& scenario) {
    const bool cast = scenario.shared.pointers == PointerType::IntCast;
    return {FindingId::PointerTypeMismatch,
            Severity::Error,
            cast ? Verdict::Silent : Verdict::Rejected,
            FieldId::SharedPointers,
            cast ? "the kernel reads each int as a float so close to 0 that its square is 0. A cast to float* silences "
                   "the compiler, but converts no values. Keep the data in floats, and declare the pointers as float*"
                 : "the program does not compile. It passes int* where the kernel takes float*; shared memory has "
                   "nothing to do with it, and can hold floats. Keep the data in floats, and declare the pointers as "
                   "float*",
            {fixBy("Declare the pointers as float*", scenario,
                   [](Scenario& s) { s.shared.pointers = PointerType::Float; })}};
}

/// The kernel that runs, with the tests of its settings worked out, so that a missing barrier or guard is seen missing.
std::string kernelAsSet(const SharedLab& shared) {
    std::string kernel(asset("labs/distance.cuh"));
    const auto rewrite = [&](const char* pattern, const char* replacement) {
        kernel = std::regex_replace(kernel, std::regex(pattern), replacement);
    };
    rewrite(R"(if \(!guard \|\| \(([^)]*)\)\) )", shared.guard ? "if ($1) " : "");
    rewrite(R"(( *)if \(barrierAfterFill\) (.*\n))", shared.barrierAfterFill ? "$1$2" : "");
    rewrite(R"(( *)if \(barrierAfterRead\) (.*\n))", shared.barrierAfterRead ? "$1$2" : "");
    return kernel;
}

} // namespace

lab::Shared labSettings(const SharedLab& shared) {
    return {.intPointers = shared.pointers != PointerType::Float,
            .threads = shared.threads,
            .arraySize = shared.arraySize,
            .offset = shared.offset,
            .guard = shared.guard,
            .barrierAfterFill = shared.barrierAfterFill,
            .barrierAfterRead = shared.barrierAfterRead,
            .dynamicBytes = shared.dynamicBytes};
}

std::vector<SettingLine> sharedSettingLines(const Scenario& scenario) {
    const lab::Shared settings = labSettings(scenario.shared);
    std::vector<SettingLine> lines{
        settingLine(FieldId::SharedPointers, "intPointers", settings.intPointers),
        settingLine(FieldId::SharedThreads, "threads", settings.threads),
        settingLine(FieldId::SharedArraySize, "arraySize", settings.arraySize),
        settingLine(FieldId::SharedOffset, "offset", settings.offset),
        settingLine(FieldId::SharedGuard, "guard", settings.guard),
        settingLine(FieldId::SharedBarrierAfterFill, "barrierAfterFill", settings.barrierAfterFill),
        settingLine(FieldId::SharedBarrierAfterRead, "barrierAfterRead", settings.barrierAfterRead),
        settingLine(FieldId::SharedDynamicBytes, "dynamicBytes", settings.dynamicBytes)};
    if (scenario.shared.pointers == PointerType::Int) {
        lines.push_back(
            {FieldId::SharedPointers,
             "    // The mistake, which stops the build:\n    int *a = nullptr, *b = nullptr, *out = nullptr;\n"
             "    lab::pairwiseDistance<<<1, settings.threads>>>(a, b, out, nullptr, settings, nullptr);"});
    }
    return lines;
}

std::vector<Hazard> hazardsOf(std::span<const SharedAccess> accesses, int arraySize) {
    std::map<int, std::vector<SharedAccess>> byIndex;
    for (const SharedAccess& access : accesses) byIndex[access.index].push_back(access);
    std::vector<Hazard> hazards(accesses.size());
    std::ranges::transform(accesses, hazards.begin(), [&](const SharedAccess& access) {
        if (access.index < 0 || access.index >= arraySize) return Hazard::OutOfBounds;
        const std::vector<SharedAccess>& here = byIndex[access.index];
        if (std::ranges::any_of(here, [&](const SharedAccess& other) { return accessesRace(access, other); }))
            return Hazard::Race;
        return std::ranges::any_of(here, &SharedAccess::write) ? Hazard::None : Hazard::Unwritten;
    });
    return hazards;
}

Findings examineShared(const Scenario& scenario, const LabResult& result) {
    const SharedLab& shared = scenario.shared;
    Findings findings;
    if (shared.pointers != PointerType::Float) findings.push_back(intsForFloats(scenario));
    // Code that does not build has no accesses to record, but its faults are still there.
    const bool builds = shared.pointers != PointerType::Int;
    Scenario built = scenario;
    built.shared.pointers = PointerType::Float;
    const std::vector<SharedAccess> accesses =
        result.accesses.empty() ? modelShared(built, {}).accesses : result.accesses;
    for (Finding& hazard : hazardFindings(scenario, accesses)) {
        if (!builds) hazard.message.insert(0, "once the program compiles, ");
        findings.push_back(std::move(hazard));
    }
    if (shared.dynamicBytes > 0) {
        findings.push_back(
            {FindingId::DynamicSharedUnused, Severity::Note, Verdict::AsTold, FieldId::SharedDynamicBytes,
             fmt::format("the launch asks for {} of dynamic shared memory, and the kernel uses none of it. "
                         "Only an extern __shared__ array lies there, and d has a size of its own. You can leave out "
                         "the launch's third parameter",
                         bytesText(static_cast<std::size_t>(shared.dynamicBytes)))});
    }
    return findings;
}

std::string sharedLabSource(const SharedLab& shared) {
    return fmt::format("const int threads = {}, arraySize = {}, offset = {};\n"
                       "__shared__ float d[arraySize];\n"
                       "{kernel}"
                       "__global__ void caller({type}* a, {type}* b, {type}* out) {{\n"
                       "    distance({cast}a, {cast}b, {cast}out);\n"
                       "}}\n",
                       shared.threads, shared.arraySize, shared.offset, fmt::arg("kernel", kernelAsSet(shared)),
                       fmt::arg("type", shared.pointers == PointerType::Float ? "float" : "int"),
                       fmt::arg("cast", shared.pointers == PointerType::IntCast ? "(float*)" : ""));
}

} // namespace texelscope
