#include "formats/lessons/examples.hpp"

#include "base/assets.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

#include <filesystem>
#include <fmt/ranges.h>

namespace texelscope {

std::vector<std::string> exampleNames() {
    std::vector<std::string> names;
    for (const Asset& program : assetsIn("programs/"))
        names.push_back(std::filesystem::path(program.name).filename().string());
    return names;
}

std::string exampleText(std::string_view name, bool fixed) {
    const std::string_view whole = asset(fmt::format("programs/{}", name));
    if (whole.empty())
        refuse("no example is called {}; there are {}", printable(name), fmt::join(exampleNames(), ", "));
    std::string text = fmt::format("{}\n", whole.substr(0, whole.find(" Define ")));
    bool keeps = true;
    for (const std::string_view line : split(trimmed(whole.substr(whole.find("#include"))), '\n')) {
        if (line.starts_with("#if")) keeps = fixed;
        else if (line == "#else") keeps = !fixed;
        else if (line == "#endif") keeps = true;
        else if (keeps) text += fmt::format("{}\n", line);
    }
    return text;
}

} // namespace texelscope
