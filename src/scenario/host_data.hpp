#pragma once

#include "scenario/shape.hpp"

namespace texelscope {

/// Refuses a buffer over the product's limit.
void checkDataBytes(std::size_t bytes, std::string_view what);

/// The host buffer, every mip level in turn. Equal data gives the same buffer, so callers can compare cheaply.
Buffer hostBytes(const Scenario& scenario);

/// Typed values after a change of type, channels or size. Each value keeps its place; new places hold 0.
Buffer refitValues(const Data& before, const Data& after);

} // namespace texelscope
