#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace texelscope {

/// What a program's file says about one of its calls. What it does not say is empty, or 0.
struct CallSite {
    std::string function; ///< needs a symbol table, which stripping removes
    std::string file;     ///< this and the line need debug information, from -g
    std::uint32_t line = 0;
};

/// `module` is an executable or a shared library, and may be missing or damaged. `address` is the call's return address
/// less one, as the linker numbered it. For an instruction's first byte, cpptrace can give the line before.
CallSite callSiteAt(const std::filesystem::path& module, std::uint64_t address);

/// A linker's name for a function as C++ spells it. Any other name comes back unchanged.
std::string demangled(const std::string& name);

} // namespace texelscope
