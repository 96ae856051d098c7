#pragma once

#include "diagnose/finding.hpp"

namespace texelscope {

/// Runs a scenario on the model and returns its findings, whose fixes are only candidates.
using Examiner = std::function<Findings(const Scenario&)>;

/// Keeps the fixes that were run and hold: their finding is gone and no new one appears. A candidate that
/// uncovers another fault is extended with that fault's own fix. Each is weighed against what was meant.
void proveFixes(const Scenario& scenario, Findings& findings, const Examiner& examine);

struct Repair {
    Scenario result;
    std::vector<std::string> steps;
    Findings remaining;
};

/// Applies proven fixes that give nothing up, until none is left. The remaining findings have their proven fixes.
Repair repair(const Scenario& scenario, const Examiner& examine);

} // namespace texelscope
