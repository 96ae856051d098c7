#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace texelscope {

/// What a program's file says about one of its calls. What it does not say is empty, or 0.
struct CallSite {
    std::string function; ///< needs a symbol table, which stripping removes
    std::string file;     ///< this and the line need debug information, from -g
    std::uint32_t line = 0;
};

/// `module` is an executable or a shared library, and may be missing or damaged. An address is a call's return address
/// less one, as the linker numbered it. For an instruction's first byte, cpptrace can give the line before.
/// Each address gives the calls that were inlined there, the innermost first, and then its own function.
std::vector<std::vector<CallSite>> callSitesAt(const std::filesystem::path& module,
                                               std::span<const std::uint64_t> addresses);

/// Whether a file is the CUDA driver, runtime or CUPTI, or the capture's own library.
bool isCudaModule(const std::filesystem::path& module);

/// Whether a caller on the way to `call` is part of a statically linked runtime or of what nvcc wrote for a launch.
/// `call` is the name of a CUDA function or of a kernel, demangled.
bool isCudaPlumbing(const CallSite& site, std::string_view call);

/// A linker's name for a function as C++ spells it. Any other name comes back unchanged.
std::string demangled(const std::string& name);

} // namespace texelscope
