#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

// Values and points as the editor's boxes show them and take them. Unusable text is refused with the reason.

constexpr std::size_t mostTypedNumbers = 4096;

std::string valuesText(const Data& data);
/// A single row grows and shrinks with the text.
Scenario withTypedValues(Scenario scenario, const std::string& text);
/// The same values, from whatever source, ready to be typed over.
Scenario withValuesToType(Scenario scenario);

std::string pointsText(const Fetch& fetch);
Scenario withTypedPoints(Scenario scenario, const std::string& text);

std::string writePlacesText(const Surface& surface);
Scenario withTypedWritePlaces(Scenario scenario, const std::string& text);
std::string writeValuesText(const Surface& surface);
Scenario withTypedWriteValues(Scenario scenario, const std::string& text);

} // namespace texelscope
