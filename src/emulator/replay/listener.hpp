#pragma once

#include "emulator/device/worker.hpp"
#include "trace/site_fetches.hpp"

#include <list>
#include <mutex>
#include <texelscope/probes.h>

namespace texelscope::emulator {

using texelscope_rt::Bits;
using texelscope_rt::ProbeKind;

inline bool isWrite(ProbeKind kind) {
    return kind == ProbeKind::Write || kind == ProbeKind::WriteRange || kind == ProbeKind::Atomic ||
           kind == ProbeKind::Swap;
}

/// What a load that only probes need gets in place of a fault.
alignas(lineBytes) inline constexpr std::array<std::byte, 256> meaninglessBytes{};

/// The probes of all files, by their numbers.
class ProbeList {
public:
    void add(std::span<texelscope_rt::Probe> probes, const char* table) {
        for (texelscope_rt::Probe& probe : probes) {
            probe.number = static_cast<unsigned>(all_.size());
            all_.push_back(&probe);
        }
        tables.emplace_back(table);
    }

    [[nodiscard]] texelscope_rt::Probe& operator[](std::size_t number) const { return *all_.at(number); }
    template <class Holds> void turnOnWhere(Holds holds) const {
        for (texelscope_rt::Probe* probe : all_) probe->isOn = holds(probe->kind) ? 1 : 0;
    }

    std::vector<std::string> tables;

private:
    std::vector<texelscope_rt::Probe*> all_;
};

/// One thread at a probe.
struct ProbeHit {
    const texelscope_rt::Probe& probe;
    Address caller = 0;
    unsigned thread = 0;
    Bits first = 0;
    Bits second = 0;
};

/// A warp at one, in lockstep.
struct WarpHit {
    const texelscope_rt::Probe& probe;
    Address caller = 0;
    unsigned firstThread = 0;
    std::uint32_t lanes = 0;
    const Bits* firsts = nullptr;
    const Bits* seconds = nullptr;

    [[nodiscard]] ProbeHit ofLane(unsigned lane) const {
        return {probe, caller, firstThread + lane, firsts[lane], seconds[lane]};
    }
};

struct HeardFetch {
    const BoundSite& site;
    texelscope_rt::FetchForm form;
    unsigned thread = 0;
    const ArgumentWords& words;
    const Words& value; ///< that it gave
};

/// What it gave or wrote, with a word for each component.
inline Words valueOf(const HeardFetch& fetch) {
    return valueByComponent(functionOf(fetch.form), fetchTypeOf(fetch.form),
                            fetch.form.writes ? std::span(fetch.words).subspan<firstWrittenWord>()
                                              : std::span(fetch.value));
}

/// What a replay wants to know of the running launch. Every worker calls it.
class Listener {
public:
    Listener() = default;
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    virtual ~Listener() = default;

    virtual void beginBlock(Worker& /*worker*/) {}
    virtual void endBlock(Worker& /*worker*/) {}
    virtual void onProbe(Worker& /*worker*/, const ProbeHit& /*hit*/) {}
    virtual void onWarpProbe(Worker& /*worker*/, const WarpHit& /*hit*/) {}
    /// Asked once for each site.
    [[nodiscard]] virtual bool wantsFetches(const BoundSite& /*site*/, const texelscope_rt::FetchForm& /*form*/) const {
        return false;
    }
    virtual void onFetch(Worker& /*worker*/, const HeardFetch& /*fetch*/) {}
    /// When all of a block's threads have come to one.
    virtual void onBarrier(Worker& /*worker*/) {}
    /// Of the running thread.
    virtual void onFinding(Worker& /*worker*/) {}
    /// The launch is to be run again.
    virtual void takeBack() = 0;
};

/// A listener's state for each worker.
template <class State> class ForEachWorker {
public:
    /// For the calling thread's.
    State& own() {
        thread_local std::uint64_t ownersSerial = 0;
        thread_local State* state = nullptr;
        if (ownersSerial != serial_) [[unlikely]] {
            const std::scoped_lock lock(lock_);
            state = &all_.emplace_back();
            ownersSerial = serial_;
        }
        return *state;
    }

    // While no worker runs.
    [[nodiscard]] std::list<State>& all() { return all_; }
    void clear() {
        all_.clear();
        serial_ = ++serials;
    }

private:
    static inline std::atomic<std::uint64_t> serials = 0;

    std::uint64_t serial_ = ++serials;
    std::mutex lock_;
    std::list<State> all_;
};

} // namespace texelscope::emulator
