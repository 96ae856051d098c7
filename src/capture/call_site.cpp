#include "capture/call_site.hpp"

#include "capture/binaries.hpp"

#include <algorithm>
#include <array>
#include <cpptrace/basic.hpp>
#include <cpptrace/utils.hpp>
#include <regex>

namespace texelscope {

namespace {

/// Without its result, its template arguments and its parameters.
std::string_view bareName(std::string_view function) {
    constexpr std::string_view anonymous = "(anonymous namespace)::";
    if (const std::size_t at = function.find(anonymous); at != std::string_view::npos && at <= function.find('('))
        function.remove_prefix(at + anonymous.size());
    function = function.substr(0, function.find_first_of("(<"));
    return function.substr(function.rfind(' ') + 1);
}

} // namespace

std::vector<std::vector<CallSite>> callSitesAt(const std::filesystem::path& module,
                                               std::span<const std::uint64_t> addresses) {
    std::vector<std::vector<CallSite>> sites(addresses.size());
    // cpptrace trusts the sizes and offsets in a file, and would crash on wrong ones.
    if (!isSoundElfFile(module)) return sites;
    // Its cache would go on describing a program that has since been rebuilt.
    cpptrace::experimental::set_cache_mode(cpptrace::cache_mode::prioritize_memory);
    cpptrace::enable_inlined_call_resolution(true);

    cpptrace::object_trace wanted;
    for (const std::uint64_t address : addresses)
        wanted.frames.push_back({.object_address = address, .object_path = module.string()});
    auto current = sites.begin();
    for (const cpptrace::stacktrace_frame& frame : wanted.resolve()) {
        if (current == sites.end()) break;
        const std::uint32_t line = frame.line.value_or(0);
        // With no line, cpptrace gives the module as the file.
        current->push_back({frame.symbol, line != 0 ? frame.filename : "", line});
        if (!frame.is_inline) ++current;
    }
    return sites;
}

bool isCudaModule(const std::filesystem::path& module) {
    // Python's packages add a hash to the names of the libraries that they carry.
    static const std::regex names(
        R"((libcuda|libcudart|libcupti|libtexelscope-capture)(-[0-9a-f]{8})?\.so(\.[0-9]+)*)");
    constexpr std::size_t longestName = 255;
    const std::string name = module.filename().string();
    return name.size() <= longestName && std::regex_match(name, names);
}

bool isCudaPlumbing(const CallSite& site, std::string_view call) {
    constexpr auto prefixes = std::to_array<std::string_view>(
        {"__cuda", "libcudart_", "cudart::", "__device_stub_", "__wrapper__device_stub_"});
    constexpr auto launchers = std::to_array<std::string_view>(
        {"cudaLaunchKernel", "cudaLaunchKernelEx", "cudaLaunchKernelExC", "cudaLaunchCooperativeKernel"});
    std::string_view name = bareName(site.function);
    if (name.ends_with("_ptsz") || name.ends_with("_ptds")) name = name.substr(0, name.rfind('_'));
    return name == bareName(call) || std::ranges::count(launchers, name) > 0 ||
           std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); }) ||
           site.file.ends_with("/cuda_runtime.h") || site.file.ends_with(".cudafe1.stub.c");
}

std::string demangled(const std::string& name) {
    // Without this test a kernel called f would be read as the code for the type float.
    return name.starts_with("_Z") ? cpptrace::demangle(name) : name;
}

} // namespace texelscope
