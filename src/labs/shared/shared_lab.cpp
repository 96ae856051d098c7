#include "labs/labs.hpp"

#include <cmath>
#include <fmt/format.h>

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
            {"shared-out-of-bounds",
             Severity::Error,
             Verdict::Silent,
             "shared.guard",
             fmt::format(
                 "thread {} {} d[{}], but the array is d[0] to d[{}]. No error is raised, and the value is undefined",
                 access->thread, access->write ? "writes" : "reads", access->index, shared.arraySize - 1),
             {guard}});
    }
    if (const auto access = first(Hazard::Unwritten); access != accesses.end()) {
        findings.push_back({"shared-unwritten",
                            Severity::Error,
                            Verdict::Silent,
                            "shared.guard",
                            fmt::format("thread {} reads d[{}], which no thread writes; shared memory starts undefined",
                                        access->thread, access->index),
                            {guard}});
    }
    if (const auto access = first(Hazard::Race); access != accesses.end()) {
        const SharedAccess& rival = *rivalOf(*access, accesses);
        findings.push_back({"shared-race",
                            Severity::Error,
                            Verdict::Silent,
                            shared.barrierAfterFill ? "shared.barrierAfterRead" : "shared.barrierAfterFill",
                            fmt::format("thread {} reads d[{}] and thread {} writes it with no barrier between. Within "
                                        "one warp it often looks right, but nothing orders them",
                                        access->write ? rival.thread : access->thread, access->index,
                                        access->write ? access->thread : rival.thread),
                            {fixBy("Add __syncthreads()", scenario, [](Scenario& s) {
                                s.shared.barrierAfterFill = s.shared.barrierAfterRead = true;
                            })}});
    }
}

} // namespace

Hazard hazardOf(const SharedAccess& access, std::span<const SharedAccess> all, int arraySize) {
    if (access.index < 0 || access.index >= arraySize) return Hazard::OutOfBounds;
    if (rivalOf(access, all) != nullptr) return Hazard::Race;
    const bool written =
        std::ranges::any_of(all, [&](const SharedAccess& other) { return other.write && other.index == access.index; });
    return written ? Hazard::None : Hazard::Unwritten;
}

LabResult modelShared(const SharedLab& shared) {
    LabResult result;
    if (shared.pointers == PointerType::Int) return result;
    const auto input = [&](int value) {
        return shared.pointers == PointerType::Float ? static_cast<float>(value)
                                                     : asFloat(static_cast<std::uint32_t>(value));
    };
    const auto square = [&](int i) { return (input(i + 1) - input(i)) * (input(i + 1) - input(i)); };
    const int n = std::min(shared.threads, shared.arraySize);
    const int readPhase = shared.barrierAfterFill ? 1 : 0;
    for (int i = 0; i < shared.threads; ++i) {
        result.inputsAsRead.push_back(input(i + 1));
        float sum = 0;
        if (!shared.guard || i < n) {
            const int neighbour = i + shared.offset;
            const bool hasNeighbour = !shared.guard || (neighbour >= 0 && neighbour < n);
            result.accesses.insert(result.accesses.end(), {{i, 0, i, true}, {i, readPhase, i, false}});
            if (hasNeighbour) result.accesses.push_back({i, readPhase, neighbour, false});
            result.accesses.push_back({i, readPhase + (shared.barrierAfterRead ? 1 : 0), i, true});
            sum = square(i) + (hasNeighbour ? square(neighbour) : 0);
        }
        result.values.push_back(std::sqrt(sum));
    }
    result.defined.assign(result.values.size(), true);
    for (const SharedAccess& access : result.accesses) {
        if (access.write || hazardOf(access, result.accesses, shared.arraySize) == Hazard::None) continue;
        result.defined[static_cast<std::size_t>(access.thread)] = false;
        result.values[static_cast<std::size_t>(access.thread)] = 0;
    }
    return result;
}

Findings examineShared(const Scenario& scenario, const LabResult& result) {
    const SharedLab& shared = scenario.shared;
    Findings findings;
    if (shared.pointers != PointerType::Float) {
        const bool cast = shared.pointers == PointerType::IntCast;
        findings.push_back({"pointer-type-mismatch",
                            Severity::Error,
                            cast ? Verdict::Silent : Verdict::Rejected,
                            "shared.pointers",
                            cast ? fmt::format("the cast silences the compiler and converts nothing: the kernel reads "
                                               "the int 1 as the float {:.3g}, and its square is 0",
                                               asFloat(1))
                                 : "int* is passed where the kernel takes float*, so the build fails. Shared memory "
                                   "has nothing to do with it, and can be float",
                            {fixBy("Declare the pointers as float*", scenario,
                                   [](Scenario& s) { s.shared.pointers = PointerType::Float; })}});
    }
    // Code that does not build has no accesses to record, but its faults are still there.
    SharedLab built = shared;
    built.pointers = PointerType::Float;
    addHazards(scenario, result.accesses.empty() ? modelShared(built).accesses : result.accesses, findings);
    if (shared.dynamicBytes > 0) {
        findings.push_back({"dynamic-shared-unused", Severity::Note, Verdict::AsTold, "shared.dynamicBytes",
                            fmt::format("the launch asks for {} bytes of dynamic shared memory, which only an extern "
                                        "__shared__ array would use",
                                        shared.dynamicBytes)});
    }
    return findings;
}

std::string sharedLabSource(const SharedLab& shared) {
    const int n = std::min(shared.threads, shared.arraySize);
    const std::string_view barrier = "    __syncthreads();\n";
    const std::string active = shared.guard && n < shared.threads ? fmt::format("if (i < {}) ", n) : "";
    return fmt::format("__device__ void distance(float* a, float* b, float* out) {{\n"
                       "    __shared__ float d[{size}];\n"
                       "    int i = threadIdx.x, j = i + {offset};\n"
                       "    float sum = 0;\n"
                       "    {active}d[i] = (a[i] - b[i]) * (a[i] - b[i]);\n{afterFill}"
                       "    {active}sum = d[i];\n"
                       "    {active}{guard}sum += d[j];\n{afterRead}"
                       "    {active}d[i] = sum;\n"
                       "    out[i] = sqrtf(sum);\n"
                       "}}\n\n"
                       "__global__ void caller({type}* a, {type}* b, {type}* out) {{\n"
                       "    distance({cast}a, {cast}b, {cast}out);\n"
                       "}}\n",
                       fmt::arg("size", shared.arraySize), fmt::arg("offset", shared.offset),
                       fmt::arg("active", active), fmt::arg("afterFill", shared.barrierAfterFill ? barrier : ""),
                       fmt::arg("afterRead", shared.barrierAfterRead ? barrier : ""),
                       fmt::arg("guard", shared.guard ? fmt::format("if (j >= 0 && j < {}) ", n) : ""),
                       fmt::arg("type", shared.pointers == PointerType::Float ? "float" : "int"),
                       fmt::arg("cast", shared.pointers == PointerType::IntCast ? "(float*)" : ""));
}

} // namespace texelscope
