#pragma once

#include "codegen/code_writer.hpp"

namespace texelscope {

/// The type of the host's values. Halves are kept as their bits.
std::string_view hostElement(const Scenario& scenario);

/// Whether the host's values can stand in source code.
bool canPrintData(const Scenario& scenario);

/// The function `hostData`.
void writeHostData(const Scenario& scenario, CodeWriter& code);

/// The part of `makeTexture` that allocates, copies `host`, and fills in `resource`.
void writeResource(const Scenario& scenario, CodeWriter& code);

} // namespace texelscope
