#include "codegen/kernel_text.hpp"

#include "base/assets.hpp"
#include "base/text.hpp"

#include <filesystem>

namespace texelscope {
namespace {

void appendKernelFile(const std::filesystem::path& name, std::string& text) {
    constexpr std::string_view include = "#include \"";
    for (const std::string_view line : split(asset(name.string()), '\n')) {
        const bool spareBlank = line.empty() && (text.empty() || text.ends_with("\n\n"));
        if (line.starts_with(include))
            appendKernelFile(name.parent_path() / line.substr(include.size(), line.size() - include.size() - 1), text);
        else if (line != "#pragma once" && !spareBlank) text.append(line).push_back('\n');
    }
}

} // namespace

std::string kernelText(std::string_view name) {
    std::string text;
    appendKernelFile(name, text);
    return text;
}

} // namespace texelscope
