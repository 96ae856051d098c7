#include "labs/shared/shared_lab.hpp"

#include <cmath>
#include <map>
#include <ranges>

namespace texelscope {
namespace {

struct LoggedAccess {
    SharedAccess access;
    float written = 0;
};
using Log = std::vector<LoggedAccess>;
using WritesByIndex = std::multimap<int, LoggedAccess>;

WritesByIndex writesIn(const Log& log) {
    WritesByIndex writes;
    for (const LoggedAccess& logged : log) {
        if (logged.access.write) writes.emplace(logged.access.index, logged);
    }
    return writes;
}

/// The shared array as one thread sees it.
struct ModelArray {
    struct Element {
        ModelArray& array;
        int index;

        operator float() const { return array.read(index); }
        Element& operator=(float value) {
            array.log.push_back({{array.thread, array.phase, index, true}, value});
            return *this;
        }
    };

    int thread;
    const WritesByIndex& earlier; ///< of the block's last run
    Log& log;
    int phase = 0;

    Element operator[](int index) { return {*this, index}; }

    /// The thread's own last write since the barrier, or else anyone's before it. Any other value is a hazard.
    float read(int index) {
        log.push_back({{thread, phase, index, false}});
        for (const auto& [access, written] : log | std::views::reverse) {
            if (access.thread != thread) break;
            if (access == SharedAccess{thread, phase, index, true}) return written;
        }
        float value = 0;
        for (auto [write, end] = earlier.equal_range(index); write != end; ++write) {
            if (write->second.access.phase < phase) value = write->second.written;
        }
        return value;
    }
};

/// Gives the lab's own kernel the names that it uses, so that the model runs the very text that the GPU does.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): these names are CUDA's
struct ModelThread : lab::Shared {
    struct {
        int x;
    } threadIdx;
    ModelArray d;

    void __syncthreads() { ++d.phase; }

#define __device__
#include "distance.cuh"
#undef __device__
};
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

} // namespace

LabResult modelShared(const Scenario& scenario, const DeviceProfile& /*device*/) {
    const SharedLab& shared = scenario.shared;
    if (shared.pointers == PointerType::Int)
        return {.calls = {{"nvrtcCompileProgram", "kernel.cu", "NVRTC_ERROR_COMPILATION"}}};
    const auto input = [&](int value) {
        return shared.pointers == PointerType::Float ? static_cast<float>(value)
                                                     : asFloat(static_cast<std::uint32_t>(value));
    };
    std::vector<float> a;
    std::vector<float> b;
    for (int i = 0; i < shared.threads; ++i) {
        a.push_back(input(i + 1));
        b.push_back(input(i));
    }

    // Threads run one after another here, so the block is run again for each barrier, knowing the writes before it.
    std::vector<float> out(a.size());
    Log log;
    for (int phasesKnown = 0, barriers = 0; phasesKnown <= barriers; ++phasesKnown) {
        const WritesByIndex earlier = writesIn(std::exchange(log, {}));
        for (int i = 0; i < shared.threads; ++i) {
            ModelThread thread{labSettings(shared), {i}, {i, earlier, log}};
            thread.distance(a.data(), b.data(), out.data());
            barriers = thread.d.phase;
        }
    }

    LabResult result{.values = {out.begin(), out.end()},
                     .defined = std::vector(out.size(), true),
                     .inputsAsRead = {a.begin(), a.end()}};
    for (const LoggedAccess& logged : log) result.accesses.push_back(logged.access);
    const std::vector<Hazard> hazards = hazardsOf(result.accesses, shared.arraySize);
    for (std::size_t i = 0; i < hazards.size(); ++i) {
        const SharedAccess& access = result.accesses[i];
        if (access.write || hazards[i] == Hazard::None) continue;
        result.defined[static_cast<std::size_t>(access.thread)] = false;
        result.values[static_cast<std::size_t>(access.thread)] = 0;
    }
    return result;
}

} // namespace texelscope
