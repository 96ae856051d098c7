#pragma once

#include "diagnose/finding.hpp"
#include "outcome/outcome.hpp"

#include <set>

namespace texelscope::test {

/// A scenario, what the model made of it, and what was said about that.
struct DiagnosedRun {
    Scenario scenario;
    Outcome outcome;
    Findings findings;
};

/// Reads the ranges and counts out of messages, and works them out again without the rules.
class StatedNumbers {
public:
    /// The names of the claims that are false.
    std::vector<std::string_view> wrongIn(const DiagnosedRun& trial, const Finding& finding);

    /// Claims that no message has made so far, and that therefore test nothing.
    [[nodiscard]] std::vector<std::string_view> neverSeen() const;

private:
    std::set<std::string_view> seen_;
};

} // namespace texelscope::test
