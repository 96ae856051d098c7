#pragma once

#include "scenario/fields.hpp"

namespace texelscope {

// How the editor treats fields in the light of the rest of the scenario.

/// Why a field has no effect here; empty if it has one.
std::string_view whyUnused(const Field& field, const Scenario& scenario);

/// What an optional field that is left out amounts to.
FieldValue automaticValue(const Field& field, const Scenario& scenario);

/// The scenario with one field set. Typed values are refitted from `original`, the data before the gesture began, and
/// a fetch that suited the texture goes on suiting it.
Scenario withField(const Scenario& scenario, const Field& field, const FieldValue& value, const Data& original);

/// `next`, an edit of `scenario`, with typed values and the fetch following along in the same way.
Scenario followed(const Scenario& scenario, Scenario next, const Data& original);

} // namespace texelscope
