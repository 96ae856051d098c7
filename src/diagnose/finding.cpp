#include "diagnose/finding.hpp"

namespace texelscope {

std::string_view nameOf(Severity severity) {
    constexpr auto names = std::to_array<std::string_view>({"error", "warning", "note"});
    return names[static_cast<std::size_t>(severity)];
}

std::string_view describe(Verdict verdict) {
    constexpr auto texts = std::to_array<std::string_view>(
        {"CUDA rejects this", "CUDA accepts this and silently does something else", "CUDA does as it is told"});
    return texts[static_cast<std::size_t>(verdict)];
}

const Finding* findFinding(const Findings& findings, std::string_view id) {
    const auto found = std::ranges::find(findings, id, &Finding::id);
    return found == findings.end() ? nullptr : &*found;
}

bool hasErrors(const Findings& findings) {
    return std::ranges::find(findings, Severity::Error, &Finding::severity) != findings.end();
}
bool hasFaults(const Findings& findings) { return std::ranges::any_of(findings, &Finding::isFault); }

} // namespace texelscope
