#pragma once

#include "scenario/fields/fields.hpp"

namespace texelscope {

/// What a folded group holds, in a few words.
std::string summaryOf(FieldGroup group, const Scenario& scenario);

} // namespace texelscope
