#include "labs/shared/shared_lab.hpp"

#include <cmath>
#include <ranges>

namespace texelscope {
namespace {

struct LoggedAccess {
    SharedAccess access;
    float written = 0;
};
using Log = std::vector<LoggedAccess>;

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
    const Log& earlier; ///< of the block's last run
    Log& log;
    int phase = 0;

    Element operator[](int index) { return {*this, index}; }

    /// The thread's own last write since the barrier, or else anyone's before it. Any other value is a hazard.
    float read(int index) {
        log.push_back({{thread, phase, index, false}});
        for (const auto& [access, written] : log | std::views::reverse) {
            if (access == SharedAccess{thread, phase, index, true}) return written;
        }
        for (const auto& [access, written] : earlier | std::views::reverse) {
            if (access.write && access.index == index && access.phase < phase) return written;
        }
        return 0;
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
    if (shared.pointers == PointerType::Int) return {};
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
        const Log earlier = std::exchange(log, {});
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
    for (const SharedAccess& access : result.accesses) {
        if (access.write || hazardOf(access, result.accesses, shared.arraySize) == Hazard::None) continue;
        result.defined[static_cast<std::size_t>(access.thread)] = false;
        result.values[static_cast<std::size_t>(access.thread)] = 0;
    }
    return result;
}

} // namespace texelscope
