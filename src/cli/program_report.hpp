#pragma once

#include "cli/finding_report.hpp"
#include "program/check.hpp"

namespace texelscope {

/// `scenarios` has each site's saved file, or is empty.
Json checkJson(const CheckResult& result, std::span<const std::filesystem::path> scenarios);

/// The findings as a compiler would show them, and a summary. Notes that only describe a sound texture need `allNotes`.
std::string checkText(const CheckResult& result, bool allNotes);

} // namespace texelscope
