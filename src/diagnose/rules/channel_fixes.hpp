#pragma once

#include "diagnose/evidence.hpp"

namespace texelscope {

// Ways of making the channel descriptor and the host data agree.

/// Halves have no C++ type on every host, so programs keep their bits in 16-bit integers. Counts and measurements in
/// those types would be denormals, or often NaN.
bool holdsHalfBits(const Evidence& evidence);

/// Whether every host value is the same number in another type.
bool survivesAs(const Evidence& evidence, ScalarType type);

bool describesHost(const Data& data, const StorageFormat& told);

Fix convertData(const Scenario& scenario, ScalarType type);

std::vector<Fix> channelFixes(const Evidence& evidence);

} // namespace texelscope
