#pragma once

#include "journal.hpp"

namespace texelscope::inject {

/// How many different calls one place, or one kernel with one set of handles, may log. The last then counts the rest.
constexpr std::size_t shareOfLog = 16;

/// Logs a call, or counts it again where an equal one came from the same place. Returns its number.
/// One that is "listed" in the report is logged even when its place has had its share.
std::size_t logCall(Json call);

std::size_t newEventNumber();
void countAgain(std::size_t number);

/// Writes the counts that grew too fast to be written each time.
void flushCounts();

} // namespace texelscope::inject
