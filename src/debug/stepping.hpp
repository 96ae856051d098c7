#pragma once

// Ways to get from one step of a thread to another.

#include "debug/debugger.hpp"

#include <variant>

namespace texelscope {

enum class Direction : std::uint8_t { Forwards, Backwards };

// Each is empty where there is no such step.
/// The next that is not inside a call from here.
std::optional<std::uint64_t> stepOver(const ThreadRun& run, const ThreadState& from, Direction direction);
std::optional<std::uint64_t> stepOut(const ThreadRun& run, const ThreadState& from, Direction direction);
std::optional<std::uint64_t> stepToFetch(const ThreadRun& run, const ThreadState& from, Direction direction);
std::optional<std::uint64_t> stepToBarrier(const ThreadRun& run, const ThreadState& from, Direction direction);
/// Its next visit, or else its last one before.
std::optional<std::uint64_t> stepToLine(const ThreadRun& run, const ThreadState& from, const SourceLine& line);

/// The last fetch up to a step, or else the first.
std::optional<PathFetch> fetchAround(const ThreadRun& run, const ThreadState& state);

/// Among the thread's fetches of the site's kind at its line.
std::optional<StepFetch> nthFetchAt(const ThreadRun& run, const TracedSite& site, std::uint64_t nth);

/// The number of that name at that line, in a run of another build.
std::optional<VariablePick> likePick(const ThreadRun& run, const VariablePick& pick);

/// Where a thread's steps open.
namespace opening {

struct AtStep {
    std::uint64_t step = 0;
    bool operator==(const AtStep&) const = default;
};
struct AtWrite {
    BufferPart part;
    std::size_t later = 0; ///< writes of it by the same thread
    bool operator==(const AtWrite&) const = default;
};
/// Where the emulator saw something wrong on that line, or a fetch there aims outside; or else at its first visit.
struct AtFault {
    SourceLine line;
    bool operator==(const AtFault&) const = default;
};
struct AtFetch {
    SourceLine line;
    std::uint64_t nth = 0;
    bool operator==(const AtFetch&) const = default;
};
struct AtProbe {
    std::uint32_t probe = 0;
    std::uint64_t nth = 0;
    bool operator==(const AtProbe&) const = default;
};

} // namespace opening

using Opening =
    std::variant<opening::AtStep, opening::AtWrite, opening::AtFault, opening::AtFetch, opening::AtProbe, BlockWrite>;

/// The first step where there is none such.
std::uint64_t openingStep(const ThreadRun& run, const Opening& opening);

/// With the function and type of one fetch, and no contents.
Scenario scenarioOf(const question::Steps::UsedTexture& texture, const StepFetch& fetch);

} // namespace texelscope
