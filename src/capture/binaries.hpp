#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace texelscope {

/// The PTX in one or more fat binaries laid end to end, or the image itself if it is PTX. Damaged parts are skipped.
std::vector<std::string> ptxInImage(std::string_view image);

/// The PTX that nvcc built into an executable or a shared library.
std::vector<std::string> ptxInProgram(const std::filesystem::path& path);

/// The function at an address of a program, from its symbol table; empty if it has none.
std::string functionAt(const std::filesystem::path& path, std::uint64_t address);

std::string demangled(const std::string& name);

} // namespace texelscope
