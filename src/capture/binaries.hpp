#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace texelscope {

/// The PTX in one or more fat binaries laid end to end, or the image itself if it is PTX. Damaged parts are skipped.
std::vector<std::string> ptxInImage(std::string_view image);

/// The PTX that nvcc built into an executable or a shared library.
std::vector<std::string> ptxInProgram(const std::filesystem::path& path);

/// Whether this is a 64-bit executable or library whose sections lie within it, and whose symbols all have names.
bool isSoundElfFile(const std::filesystem::path& path);

} // namespace texelscope
