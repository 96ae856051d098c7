#include "program/sources.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "program/tokens.hpp"

namespace texelscope {

namespace {

std::filesystem::path identityOf(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
}

/// Compilers end a line at a carriage return too.
std::vector<std::string> linesOf(std::string_view text) {
    std::vector<std::string> lines(1);
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i).starts_with("\r\n")) continue;
        if (text[i] == '\n' || text[i] == '\r') lines.emplace_back();
        else lines.back() += text[i];
    }
    return lines;
}

bool assigns(std::string_view line, std::string_view member) {
    line = line.substr(0, line.find("//"));
    // A texture reference calls normalizedCoords just `normalized`.
    const std::size_t at = line.find(fmt::format(".{}", member == "normalizedCoords" ? "normalized" : member));
    return at != std::string_view::npos && line.find('=', at) != std::string_view::npos;
}

/// The nearest line above `start`, in the same function, for which `matches` holds.
template <class Matches>
std::optional<SourceLine> lineAbove(const Sources& sources, const SourceLine& start, Matches matches) {
    constexpr std::uint32_t furthest = 30;
    for (SourceLine line = start; line.line > 1 && start.line - line.line < furthest;) {
        --line.line;
        const std::string_view text = sources.textAt(line);
        if (text.starts_with('}') || text.find("cudaCreateTextureObject") != std::string_view::npos) break;
        if (matches(text)) return line;
    }
    return std::nullopt;
}

/// Whether a line gives a value to one of the variables that a call takes by value.
bool setsArgumentOf(std::string_view line, std::string_view call) {
    const Tokens arguments(call, "");
    const Tokens tokens(line, "");
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i + 1] != "=" || tokens[i + 2] == "=") continue;
        for (std::size_t k = 0; k < arguments.size(); ++k) {
            if (arguments[k] == tokens[i] && arguments.isOneOf(k - 1, {",", "("}) &&
                arguments.isOneOf(k + 1, {",", ")"}))
                return true;
        }
    }
    return false;
}

void addSizeLine(const Sources& sources, ProgramFinding& finding) {
    const SourceLine allocation = (finding.related.size() < 2 ? finding.place : finding.related[1].place).line();
    const std::string_view call = sources.textAt(allocation);
    if (call.find("Array") == std::string_view::npos) return;
    if (const auto line =
            lineAbove(sources, allocation, [&](std::string_view text) { return setsArgumentOf(text, call); }))
        finding.related.push_back({placeAt(*line), "the size is set here"});
}

} // namespace

void Sources::add(const std::string& name) {
    if (!names_.try_emplace(identityOf(name), name).second) return;
    try {
        lines_[name] = linesOf(toUtf8(readFile(name, mostSourceBytes)));
    } catch (const UserError&) {
        lines_[name] = {};
    }
}

std::optional<std::string> Sources::nameOf(const std::filesystem::path& path) const {
    const auto found = names_.find(identityOf(path));
    return found != names_.end() ? std::optional(found->second) : std::nullopt;
}

std::string_view Sources::textAt(const SourceLine& line) const {
    const auto file = lines_.find(line.file);
    if (file == lines_.end() || line.line == 0 || line.line > file->second.size()) return {};
    return file->second[line.line - 1];
}

std::vector<ProgramFinding> noteArchitectureTests(const Sources& sources) {
    std::vector<ProgramFinding> notes;
    for (const auto& [name, lines] : sources.files()) {
        const auto test = std::ranges::find_if(lines, [](const std::string& line) {
            return trimmed(line).starts_with('#') && line.find("__CUDA_ARCH__") != std::string::npos;
        });
        if (test == lines.end()) continue;
        notes.push_back({FindingId::DiffersFromGpu, Severity::Note,
                         placeAt({name, static_cast<std::uint32_t>(test - lines.begin() + 1)}),
                         "nvcc compiles a file twice, and check only once, with __CUDA_ARCH__ as 900. So the host "
                         "takes the device's side of this test too"});
    }
    return notes;
}

bool isUnderArchitectureTest(const Sources& sources, SourceLine line) {
    std::string_view directive;
    for (; line.line > 0 && (!directive.starts_with('#') || directive.starts_with("#else")); --line.line)
        directive = trimmed(sources.textAt(line));
    return directive.starts_with('#') && directive.find("__CUDA_ARCH__") != std::string_view::npos;
}

void addSettingLine(const Sources& sources, ProgramFinding& finding) {
    if (finding.member.empty() || finding.cause) return;
    const bool isSize = finding.member == "size";
    if (isSize) addSizeLine(sources, finding);
    const std::string member = isSize ? "width" : finding.member;
    // A finding at a fetch names the creation first.
    const bool isAtFetch =
        sources.textAt(finding.place.line()).find("cudaCreate") == std::string_view::npos && !finding.related.empty();
    const SourceLine creation = (isAtFetch ? finding.related[0].place : finding.place).line();
    if (const auto line = lineAbove(sources, creation, [&](std::string_view text) { return assigns(text, member); }))
        finding.related.insert(finding.related.begin(), {placeAt(*line), fmt::format("{} is set here", member)});
}

} // namespace texelscope
