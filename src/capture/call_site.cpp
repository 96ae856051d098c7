#include "capture/call_site.hpp"

#include "capture/binaries.hpp"

#include <cpptrace/basic.hpp>
#include <cpptrace/utils.hpp>

namespace texelscope {

CallSite callSiteAt(const std::filesystem::path& module, std::uint64_t address) {
    // cpptrace trusts the sizes and offsets in a file, and would crash on wrong ones.
    if (!isSoundElfFile(module)) return {};
    // Its cache would go on describing a program that has since been rebuilt.
    cpptrace::experimental::set_cache_mode(cpptrace::cache_mode::prioritize_memory);
    cpptrace::enable_inlined_call_resolution(false);

    const cpptrace::object_frame wanted{.object_address = address, .object_path = module.string()};
    const cpptrace::stacktrace found = cpptrace::object_trace{{wanted}}.resolve();
    if (found.empty()) return {};
    const cpptrace::stacktrace_frame& frame = found.frames.front();
    const std::uint32_t line = frame.line.value_or(0);
    // With no line, cpptrace gives the module as the file.
    return {frame.symbol, line != 0 ? frame.filename : "", line};
}

std::string demangled(const std::string& name) {
    // Without this test a kernel called f would be read as the code for the type float.
    return name.starts_with("_Z") ? cpptrace::demangle(name) : name;
}

} // namespace texelscope
