#pragma once

#include "diagnose/outline.hpp"
#include "program/check.hpp"

namespace texelscope {

/// A sentence on how the program ended, and how much it did.
std::string describeEnd(const CheckResult& result);

/// Empty if there is none.
std::string_view lineThatSaysFailed(const RunEnd& end);
/// Whether the program ran to its own end, and that was a signal or an exit code other than 0.
bool programFailed(const CheckResult& result);
/// Sentences on how the program itself says that it failed. Empty if it does not.
std::string describeFailure(const CheckResult& result);

/// What is said of a run with no error and no warning.
struct AllClear {
    std::string text;     ///< whole sentences
    bool isWhole = false; ///< the program did not fail, and no limit cut a check short
};
AllClear allClearOf(const CheckResult& result);
/// A sentence, or nothing.
std::string describeLimits(const CheckResult& result);

} // namespace texelscope
