#pragma once

#include "scenario/data/shape.hpp"

namespace texelscope {

/// Refuses a buffer over the product's limit.
void checkDataBytes(std::size_t bytes, std::string_view what);

/// The host buffer, every mip level in turn. Equal data gives the same buffer, so callers can compare cheaply.
Buffer hostBytes(const Scenario& scenario);

} // namespace texelscope
