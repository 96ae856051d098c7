#pragma once

#include "cli/finding_report.hpp"
#include "program/check.hpp"

namespace texelscope {

/// As SARIF 2.1.0, which code hosts and editors show beside the source.
Json checkSarif(const CheckResult& result);

} // namespace texelscope
