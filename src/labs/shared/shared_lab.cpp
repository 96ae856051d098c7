#include "labs/shared/shared_lab.hpp"

#include "base/assets.hpp"

#include <fmt/format.h>
#include <regex>

namespace texelscope {

namespace {

const SharedAccess* rivalOf(const SharedAccess& access, std::span<const SharedAccess> all) {
    const auto found = std::ranges::find_if(all, [&](const SharedAccess& other) {
        return other.index == access.index && other.phase == access.phase && other.thread != access.thread &&
               (other.write || access.write);
    });
    return found == all.end() ? nullptr : &*found;
}

void addHazards(const Scenario& scenario, std::span<const SharedAccess> accesses, Findings& findings) {
    const SharedLab& shared = scenario.shared;
    const auto first = [&](Hazard hazard) {
        return std::ranges::find_if(
            accesses, [&](const SharedAccess& a) { return hazardOf(a, accesses, shared.arraySize) == hazard; });
    };
    const Fix guard = fixBy("Guard the index", scenario, [](Scenario& s) { s.shared.guard = true; });
    if (const auto access = first(Hazard::OutOfBounds); access != accesses.end()) {
        findings.push_back(
            {FindingId::SharedOutOfBounds,
             Severity::Error,
             Verdict::Silent,
             FieldId::SharedGuard,
             fmt::format(
                 "thread {} {} d[{}], but the array is d[0] to d[{}]. No error is raised, and the value is undefined",
                 access->thread, access->write ? "writes" : "reads", access->index, shared.arraySize - 1),
             {guard}});
    }
    if (const auto access = first(Hazard::Unwritten); access != accesses.end()) {
        findings.push_back({FindingId::SharedUnwritten,
                            Severity::Error,
                            Verdict::Silent,
                            FieldId::SharedGuard,
                            fmt::format("thread {} reads d[{}], which no thread writes; shared memory starts undefined",
                                        access->thread, access->index),
                            {guard}});
    }
    if (const auto access = first(Hazard::Race); access != accesses.end()) {
        const SharedAccess& rival = *rivalOf(*access, accesses);
        findings.push_back({FindingId::SharedRace,
                            Severity::Error,
                            Verdict::Silent,
                            shared.barrierAfterFill ? FieldId::SharedBarrierAfterRead : FieldId::SharedBarrierAfterFill,
                            fmt::format("thread {} reads d[{}] and thread {} writes it with no barrier between. Within "
                                        "one warp it often looks right, but nothing orders them",
                                        access->write ? rival.thread : access->thread, access->index,
                                        access->write ? access->thread : rival.thread),
                            {fixBy("Add __syncthreads()", scenario, [](Scenario& s) {
                                s.shared.barrierAfterFill = s.shared.barrierAfterRead = true;
                            })}});
    }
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

Hazard hazardOf(const SharedAccess& access, std::span<const SharedAccess> all, int arraySize) {
    if (access.index < 0 || access.index >= arraySize) return Hazard::OutOfBounds;
    if (rivalOf(access, all) != nullptr) return Hazard::Race;
    const bool written =
        std::ranges::any_of(all, [&](const SharedAccess& other) { return other.write && other.index == access.index; });
    return written ? Hazard::None : Hazard::Unwritten;
}

Findings examineShared(const Scenario& scenario, const LabResult& result) {
    const SharedLab& shared = scenario.shared;
    Findings findings;
    if (shared.pointers != PointerType::Float) {
        const bool cast = shared.pointers == PointerType::IntCast;
        findings.push_back({FindingId::PointerTypeMismatch,
                            Severity::Error,
                            cast ? Verdict::Silent : Verdict::Rejected,
                            FieldId::SharedPointers,
                            cast ? fmt::format("the cast silences the compiler and converts nothing: the kernel reads "
                                               "the int 1 as the float {:.3g}, and its square is 0",
                                               asFloat(1))
                                 : "int* is passed where the kernel takes float*, so the build fails. Shared memory "
                                   "has nothing to do with it, and can be float",
                            {fixBy("Declare the pointers as float*", scenario,
                                   [](Scenario& s) { s.shared.pointers = PointerType::Float; })}});
    }
    // Code that does not build has no accesses to record, but its faults are still there.
    Scenario built = scenario;
    built.shared.pointers = PointerType::Float;
    addHazards(scenario, result.accesses.empty() ? modelShared(built, {}).accesses : result.accesses, findings);
    if (shared.dynamicBytes > 0) {
        findings.push_back({FindingId::DynamicSharedUnused, Severity::Note, Verdict::AsTold,
                            FieldId::SharedDynamicBytes,
                            fmt::format("the launch asks for {} bytes of dynamic shared memory, which only an extern "
                                        "__shared__ array would use",
                                        shared.dynamicBytes)});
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
