#pragma once

// What a step did, in the source's own names. The terminal and the window both show these.

#include "debug/access_names.hpp"

namespace texelscope {

std::string textOf(const ThreadRun& run, const Value& value);
/// Such as "x = 2".
std::string assignmentTextOf(const ThreadRun& run, const Value& value);

/// Each variable that the step set, or the parts of it where that was not all. They point into the state.
std::vector<Value> valuesSetIn(const ThreadState& state);

std::string valueTextOf(const ThreadRun& run, const NamedAccess& access);

/// Such as "tex2D(1.5, 2.5)", and such as "0.25" or "{1, 2}".
std::string callTextOf(const StepFetch& fetch);
std::string valueTextOf(const StepFetch& fetch);

/// What stands beside a line: the values that it gave when it last ran.
struct LineValues {
    std::string text;
    std::uint64_t step = 0;
};
std::map<SourceLine, LineValues> valuesByLine(const ThreadRun& run, const ThreadState& state);

/// Empty for a thread that ran to its end.
std::string describeEnd(const ThreadRun& run);

} // namespace texelscope
