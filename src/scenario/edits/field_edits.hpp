#pragma once

#include "scenario/fields/fields.hpp"

namespace texelscope {

// What the editor's controls do to a scenario. Other fields follow along, so that an edit makes no mistake of its own.
// `original` is the data before the gesture began: values are converted from it, so a drag through a small size loses
// none.

Scenario withField(const Scenario& scenario, FieldId id, const FieldValue& value, const Data& original);

enum class Shape : std::uint8_t { Line, Plane, Volume, Layers };
Shape shapeOf(const Scenario& scenario);
Scenario withShape(const Scenario& scenario, Shape shape);

} // namespace texelscope
