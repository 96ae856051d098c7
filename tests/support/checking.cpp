#include "support/checking.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"

#include <fstream>

namespace texelscope::test {

std::string ProgramFolder::add(const std::string& name, std::string_view text) const {
    const std::filesystem::path file = path() / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << text;
    return file.string();
}

CheckResult checkSource(std::string_view source, CheckOptions options) {
    const ProgramFolder folder;
    options.build.files = {folder.add("main.cu", source)};
    return checkProgram(options);
}

std::string exampleProgram(std::string_view name) {
    return readFile(sourceRoot() / "assets/programs" / fmt::format("{}.cu", name), limits::mebibyte);
}

std::string withReplaced(std::string text, std::string_view old, std::string_view replacement) {
    return text.replace(text.find(old), old.size(), replacement);
}

std::vector<std::string> faultsOf(const CheckResult& result) {
    std::vector<std::string> faults;
    for (const ProgramFinding& finding : result.findings) {
        if (finding.isFault() && !finding.cause)
            faults.push_back(fmt::format("{} {}", finding.place.line().line, keyOf(finding.id)));
    }
    std::ranges::sort(faults);
    return faults;
}

std::vector<std::string> markedFaults(std::string_view source) {
    constexpr std::string_view mark = "// finds: ";
    std::vector<std::string> faults;
    std::size_t number = 0;
    for (const std::string_view line : split(source, '\n')) {
        ++number;
        const std::size_t at = line.find(mark);
        if (at == std::string_view::npos) continue;
        for (const std::string_view id : split(line.substr(at + mark.size()), ' '))
            faults.push_back(fmt::format("{} {}", number, id));
    }
    std::ranges::sort(faults);
    return faults;
}

const ProgramFinding& findingOf(const CheckResult& result, std::string_view id) {
    const auto found =
        std::ranges::find(result.findings, id, [](const ProgramFinding& finding) { return keyOf(finding.id); });
    if (found == result.findings.end()) throw std::runtime_error(fmt::format("no finding is {}", id));
    return *found;
}

} // namespace texelscope::test
