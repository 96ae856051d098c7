#pragma once

#include "diagnose/outline.hpp"

namespace texelscope {

// The parts of a finding that look the same for a scenario and for a program.

/// Its symptoms. `nameOf` names the line of a program's.
void drawEffects(const ShownFinding& shown, const std::function<std::string(const SourceLine&)>& nameOf = {});

/// Returns whether it was clicked.
bool explainLink(const std::string& label, FindingId id);

} // namespace texelscope
