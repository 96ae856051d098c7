#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

/// More typed values than this are slow to read as text, and go into a side file.
constexpr std::size_t mostListedValues = 1 << 16;

/// The scenario with its data read again from the files that it names. Throws UserError if they no longer serve.
Scenario reread(const Scenario& scenario);

/// Whether the scenario's text would fail to give its values back: their file has changed or gone, or they are too many
/// to list, or text cannot hold their bits.
bool needsSideFile(const Scenario& scenario, std::size_t mostListed = mostListedValues);

/// Writes the values as raw binary beside `document`. The name comes from the content, so a file that another scenario
/// needs is never replaced.
std::filesystem::path writeSideFile(const Buffer& values, const std::filesystem::path& document);

/// The scenario, moved to a side file of `document` if it needs one.
Scenario storable(Scenario scenario, const std::filesystem::path& document, std::size_t mostListed = mostListedValues);

} // namespace texelscope
