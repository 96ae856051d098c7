#include "diagnose/finding.hpp"

namespace texelscope {

std::string_view nameOf(Severity severity) {
    constexpr auto names = std::to_array<std::string_view>({"error", "warning", "note"});
    return names[static_cast<std::size_t>(severity)];
}

std::string_view describe(Verdict verdict) {
    constexpr auto texts =
        std::to_array<std::string_view>({"CUDA rejects this", "CUDA accepts this and silently does something else",
                                         "CUDA does as it is told", "CUDA leaves this undefined"});
    return texts[static_cast<std::size_t>(verdict)];
}

std::string describe(const Fix& fix) {
    std::string sentences;
    for (const std::string& more : {fix.tradeOff, fix.followUp}) sentences += more.empty() ? "" : " " + more;
    return sentences.empty() ? fix.label : fix.label + "." + sentences;
}

std::string_view unclearedType(Hint hint) {
    switch (hint) {
    case Hint::UnclearedTextureDesc: return "cudaTextureDesc";
    case Hint::UnclearedResourceDesc: return "cudaResourceDesc";
    case Hint::UnclearedMemcpy3DParms: return "cudaMemcpy3DParms";
    default: return "";
    }
}

bool affectsAnyArgument(const AffectedArgument& affects, const Point& point) {
    for (std::size_t k = 0; k < point.size(); ++k) {
        if (affects(k, point[k])) return true;
    }
    return false;
}

const Finding* findFinding(const Findings& findings, FindingId id) {
    const auto found = std::ranges::find(findings, id, &Finding::id);
    return found == findings.end() ? nullptr : &*found;
}

const Finding* causeOf(const Findings& findings, const Finding& symptom) {
    if (!symptom.cause) return nullptr;
    std::size_t rank = 0;
    for (const Finding& finding : findings) {
        if (finding.id == symptom.cause && !finding.cause && rank++ == symptom.causeRank) return &finding;
    }
    return nullptr;
}

bool hasErrors(const Findings& findings) {
    return std::ranges::find(findings, Severity::Error, &Finding::severity) != findings.end();
}
bool hasFaults(const Findings& findings) { return std::ranges::any_of(findings, &Finding::isFault); }

} // namespace texelscope
