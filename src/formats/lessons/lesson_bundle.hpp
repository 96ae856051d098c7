#pragma once

#include "base/files.hpp"
#include "formats/lessons/lesson.hpp"

namespace texelscope {

// A bundle is a zip archive of a lesson's file and of all that it names.

bool hasBundleEnding(const std::filesystem::path& path);
void requireBundleEnding(const std::filesystem::path& path);
/// Whether it is a bundle, as opposed to an archive of arrays.
bool isBundle(const std::filesystem::path& path);

/// The lesson then holds its data itself. Refuses a name that leads out of the bundle.
Lesson readBundle(const std::filesystem::path& path, Progress* progress = nullptr);
/// The archive's bytes.
std::string writeBundle(Lesson lesson);

} // namespace texelscope
