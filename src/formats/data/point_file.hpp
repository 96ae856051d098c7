#pragma once

#include "base/files.hpp"
#include "scenario/scenario.hpp"

namespace texelscope {

/// The fetch with the points of an .npy file, in the array's shape. Its last axis holds the function's arguments, and
/// may be left out where there is one.
Fetch withPointFile(Fetch fetch, const std::filesystem::path& path, Progress* progress = nullptr);

/// Whether the file that the points came from would give them again.
bool pointsAreInFile(const Fetch& fetch);

} // namespace texelscope
