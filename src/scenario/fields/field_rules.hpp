#pragma once

#include "scenario/fields/fields.hpp"

namespace texelscope::field_rules {

// How each field depends on the rest of the scenario. field_table.cpp says which field takes which.

// Why a field has no effect, or nothing if it has one.
std::string_view needsPlainData(const Scenario& s);
std::string_view needsArray(const Scenario& s);
std::string_view needsMipmappedArray(const Scenario& s);
std::string_view needsPitchedMemory(const Scenario& s);
std::string_view needsAddress(const Scenario& s);
std::string_view needsLinearMemory(const Scenario& s);
std::string_view needsSuitableMethod(const Scenario& s);
std::string_view needsExtent(const Scenario& s);
std::string_view needsCopyOfRows(const Scenario& s);
std::string_view needsMemcpy3D(const Scenario& s);
std::string_view needsMemcpy2D(const Scenario& s);
std::string_view needsHostRows(const Scenario& s);
std::string_view needsRoomForRow(const Scenario& s);
std::string_view needsCopyPerSlice(const Scenario& s);
std::string_view needsAddressing(const Scenario& s);
std::string_view needsBorderMode(const Scenario& s);
std::string_view needsBytes(const Scenario& s);
std::string_view needsCubemap(const Scenario& s);
std::string_view needsLevels(const Scenario& s);
std::string_view needsLevelsOrGradients(const Scenario& s);
std::string_view needsGather(const Scenario& s);
std::string_view needsTextureRead(const Scenario& s);
std::string_view needsSurfaceRead(const Scenario& s);
std::string_view needsMatchingPoints(const Scenario& s);
std::string_view needsMovableGrid(const Scenario& s);
std::string_view needsPlane(const Scenario& s);
std::string_view needsSpace(const Scenario& s);
std::string_view needsWrites(const Scenario& s);
std::string_view needsWriteGrid(const Scenario& s);
std::string_view needsWritePattern(const Scenario& s);
std::string_view needsBuiltInKernel(const Scenario& s);
std::string_view needsTextureObjects(const Scenario& s);
std::string_view needsRecords(const Scenario& s);

// What a field that is left out amounts to.
FieldValue noneStated(const Scenario& s);
FieldValue spacingOfFiles(const Scenario& s);
FieldValue matchingBits(const Scenario& s);
FieldValue matchingKind(const Scenario& s);
FieldValue allocatedPitch(const Scenario& s);
FieldValue rightExtent(const Scenario& s);
FieldValue rightSourcePitch(const Scenario& s);
FieldValue rightSourceRows(const Scenario& s);
FieldValue rightSourcePosition(const Scenario& s);
FieldValue rightMemoryPitch(const Scenario& s);
FieldValue heldBytes(const Scenario& s);
FieldValue matchingWriteType(const Scenario& s);
FieldValue fillingWriteCount(const Scenario& s);
FieldValue wholeValueStep(const Scenario& s);
FieldValue gridStart(const Scenario& s);
FieldValue gridEnd(const Scenario& s);
FieldValue gridCount(const Scenario& s);
FieldValue rowOfPoints(const Scenario& s);
FieldValue usualBlock(const Scenario& s);
FieldValue coveringGrid(const Scenario& s);

// When the editor has a row for a field.
bool never(const Field& field, const Scenario& s);
bool whileUsed(const Field& field, const Scenario& s);
bool whileGenerated(const Field& field, const Scenario& s);
bool whileSliced(const Field& field, const Scenario& s);
bool whileConverted(const Field& field, const Scenario& s);
bool whileAssumed(const Field& field, const Scenario& s);
bool whilePoints(const Field& field, const Scenario& s);
bool whileGrid(const Field& field, const Scenario& s);

// A list in a few words.
std::string countOfValues(const Scenario& s);
std::string countOfFiles(const Scenario& s);
std::string countOfConversions(const Scenario& s);
std::string firstPoints(const Scenario& s);
std::string firstWritePlaces(const Scenario& s);
std::string firstWriteValues(const Scenario& s);

// A list in full.
std::string writePlacesToml(const Scenario& s);
std::string writeValuesToml(const Scenario& s);

} // namespace texelscope::field_rules
