// A patch may cure its finding, touch nothing else, and still not be what was meant.

#include "base/text.hpp"
#include "diagnose/axis_values.hpp"
#include "patch/candidate.hpp"
#include "patch/guesses/subject.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "scenario/fetches/places.hpp"
#include "trace/scenarios.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope::patching {

namespace {

/// Where a kernel fetches along one axis of a texture, in texels.
struct Reach {
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    double size = 0;
    bool isOnCentres = true;
};

/// The sites, in either run, at which the finding's kernel reads the finding's texture.
std::vector<const TracedSite*> sitesLikeFindings(const Candidate& candidate, const RunRecord& record) {
    const Trace& original = candidate.before.result().trace;
    const Finding& finding = candidate.finding;
    std::vector<const TracedSite*> sites;
    for (const TracedSite& site : record.result().trace.sites) {
        if (record.keyOfSite(site.when.place, site.texture).second ==
                original.textures[*finding.texture].when.place.lines &&
            (!finding.site || site.kernel == original.sites[*finding.site].kernel))
            sites.push_back(&site);
    }
    return sites;
}

/// By the argument's position. An axis of one texel is left out.
std::map<std::size_t, Reach> reachOf(const Candidate& candidate, const RunRecord& record) {
    std::map<std::size_t, Reach> reaches;
    for (const TracedSite* site : sitesLikeFindings(candidate, record)) {
        if (site->fetches.empty()) continue;
        const Scenario scenario = scenarioOf(record.result().trace, *site);
        for (const AxisValues& axis : spatialAxes(scenario, Coordinates(scenario))) {
            if (axis.size <= 1 || axis.values.empty()) continue;
            const double scale = texelsPerUnit(scenario, axis.k);
            Reach& reach = reaches[axis.k];
            reach = {std::min(reach.lowest, axis.lowest() * scale), std::max(reach.highest, axis.highest() * scale),
                     axis.size, reach.isOnCentres && axis.allOnCentres(scale)};
        }
    }
    return reaches;
}

/// What a float coordinate loses, with room to spare, and far less than half a texel.
constexpr double sameTexelPosition = 0.01;

bool hasMoved(const Reach& before, const Reach& after) {
    return std::abs(after.lowest - before.lowest) + std::abs(after.highest - before.highest) > sameTexelPosition;
}

bool shiftsFetches(const Finding& finding) {
    return finding.site && (finding.id == FindingId::HalfTexelOffset || finding.id == FindingId::ResizeShifted);
}

/// Whether a coordinate of the finding's fetches is worked out with a half, so that its author knew of the centres.
bool holdsHalf(const Subject& subject, const Finding& finding, std::size_t axis) {
    for (const CallSyntax& call : fetchCalls(subject, finding)) {
        if (axis + 1 >= call.arguments.size()) continue;
        std::map<std::string, Piece> parts = variablesOf(call.arguments[axis + 1]);
        parts[""] = call.arguments[axis + 1];
        for (const auto& [name, part] : parts) {
            for (std::size_t i = 0; i < part.size(); ++i) {
                if (isHalf(part.part(i, i + 1))) return true;
            }
        }
    }
    return false;
}

/// Two fetches of one kernel keep their distance only if both move.
std::string doubtAboutOtherFetches(const Candidate& candidate, const Subject& subject) {
    const std::vector<CallSyntax> moved = fetchCalls(subject, candidate.finding);
    for (const TracedSite* site : sitesLikeFindings(candidate, candidate.before)) {
        const SourceLine line = site->when.place.line();
        const Piece there = subject.statementsAt(line);
        const auto isThere = [&](const CallSyntax& call) { return there.contains(call.whole); };
        if (std::ranges::none_of(moved, isThere))
            return fmt::format("The fetch at {}:{} stays where it is, so the distance between the two changes.",
                               line.file, line.line);
    }
    return "";
}

/// The slip is a picture that starts at 0 in place of 0.5. Filters and staggered grids fetch between texels on purpose.
std::string doubtAboutShift(const Candidate& candidate) {
    if (!shiftsFetches(candidate.finding)) return "";
    std::map<std::size_t, Reach> after = reachOf(candidate, candidate.after);
    const Subject subject(candidate.before.result());
    bool startsAtEdge = false;
    for (const auto& [axis, reach] : reachOf(candidate, candidate.before)) {
        if (!hasMoved(reach, after[axis])) {
            if (reach.isOnCentres)
                return "Another axis is fetched at its centres, so this one may be staggered on purpose.";
            continue;
        }
        // From i / (N - 1), both ends move inward.
        const bool shrinks = after[axis].isOnCentres && after[axis].highest < reach.highest;
        if (!shrinks && std::abs(reach.lowest + reach.highest - reach.size) < sameTexelPosition)
            return "The kernel's fetches already lie evenly about the texture's middle, as a filter's do, and this "
                   "moves them off it.";
        if (holdsHalf(subject, candidate.finding, axis))
            return "The coordinate is already worked out with a half, so this shift may be meant.";
        startsAtEdge = startsAtEdge || (reach.lowest < sameTexelPosition && after[axis].lowest > reach.lowest);
    }
    return startsAtEdge ? doubtAboutOtherFetches(candidate, subject)
                        : "The fetches start inside the texture, so the blend of neighbours may be meant.";
}

/// Coordinates that count an output's pixels become a crop, if they are taken to count the texture's.
std::string doubtAboutSpan(const Candidate& candidate) {
    const Finding& finding = candidate.finding;
    const bool mayRepeat = finding.id == FindingId::AddressModeIgnored;
    if (!finding.site || (finding.id != FindingId::CoordsNotNormalized && !mayRepeat)) return "";
    for (const auto& [axis, reach] : reachOf(candidate, candidate.after)) {
        const double span = reach.highest - reach.lowest + 1;
        constexpr double shortest = 0.8;
        constexpr double longest = 1.4;
        if (span < shortest * reach.size || (!mayRepeat && span > longest * reach.size))
            return fmt::format("The fetches then span {:.0f} of the {} texels along {}, so another scale may be meant.",
                               span, reach.size, "xyz"[std::min<std::size_t>(axis, 2)]);
    }
    return "";
}

double numberIn(std::string_view token) {
    return parseNumber(token.substr(0, token.find_first_of("fFuU"))).value_or(0);
}

bool isTopOfRange(std::string_view token) {
    constexpr std::array<double, 4> tops{255, 256, 65535, 65536};
    return std::ranges::count(tops, numberIn(token)) > 0;
}

/// `value > threshold`, where the source does not show that the threshold is a fraction.
bool comparesFetchWithVariable(const Code& code, std::size_t sign) {
    const Tokens& tokens = code.tokens();
    const std::size_t right = sign + (tokens[sign + 1] == "=" ? 2 : 1);
    const Piece limit{&code, right, right + 1};
    if (!tokens.isOneOf(sign, {"<", ">"}) || !limit.isName()) return false;
    const std::size_t last = sign - (tokens[sign - 2] == "." ? 3 : 1);
    std::size_t first = tokens[last] == ")" ? tokens.partner(last) - 1 : last;
    if (tokens[first] == ">") first = tokens.anglePartner(first) - 1;
    const Piece value{&code, first, last + 1};
    const auto fetches = [](const Piece& piece) { return !callsIn(piece, "tex").empty(); };
    const auto isFetched = [&](const auto& variable) { return fetches(variable.second); };
    const bool isFetch = value.isName() ? std::ranges::any_of(variablesOf(value), isFetched) : fetches(value);
    const double known = numberIn(withDefinitions(limit).back()[0]);
    return isFetch && (known <= 0 || known > 1);
}

/// Whether the code from a fetch on scales its value down, compares it with more than 1, or stores it unscaled as an
/// integer.
bool expectsWholeNumbers(const Piece& fetch) {
    const std::optional<CallSyntax> kernel = fetch.size() > 0 ? fetch.code->functionAround(fetch.first) : std::nullopt;
    if (!kernel) return false;
    const Piece rest{fetch.code, fetch.first, kernel->whole.end};
    bool scalesUp = false;
    for (std::size_t i = 1; i < rest.size(); ++i) {
        const std::string_view sign = rest[i - (rest[i - 1] == "=" ? 2 : 1)];
        constexpr double largeDivisor = 100;
        const double number = numberIn(rest[i]);
        if (sign == "*" && number > 0 && number * largeDivisor <= 1) return true;
        if ((sign == "/" && number >= largeDivisor) || ((sign == "<" || sign == ">") && number > 1)) return true;
        if (comparesFetchWithVariable(*rest.code, rest.first + i)) return true;
        scalesUp = scalesUp || isTopOfRange(rest[i]);
    }
    const auto takesIntegers = [](const Piece& parameter) {
        return parameter.holds("*") && !parameter.holds("const") &&
               parameter.squeezed().find("float") == std::string::npos && !parameter.holds("double");
    };
    return !scalesUp && std::ranges::any_of(kernel->arguments, takesIntegers);
}

std::string doubtAboutScale(const Candidate& candidate) {
    const std::optional<std::size_t> texture = candidate.finding.texture;
    if (!texture || candidate.before.result().trace.textures[*texture].setup.texture.readMode != ReadMode::ElementType)
        return "";
    const CheckResult& patched = candidate.after.result();
    const Subject subject(patched);
    for (const TracedSite* site : sitesLikeFindings(candidate, candidate.after)) {
        if (patched.trace.textures[site->texture].setup.texture.readMode == ReadMode::NormalizedFloat &&
            expectsWholeNumbers(subject.statementsAt(site->when.place.line())))
            return "The values then run from 0 to 1, and the kernel may expect the stored integers.";
    }
    return "";
}

/// Code that ignores a pitch everywhere agrees with itself, and a patch of one place alone would break it.
std::string doubtAboutLayout(const Candidate& candidate) {
    const std::vector<SourceLine> block = misreadPitchedBlock(candidate.before.result().trace, candidate.finding);
    for (const Finding& left : candidate.after.result().findings) {
        if (block.empty()) break;
        const Place other{.lines = misreadPitchedBlock(candidate.after.result().trace, left)};
        if (candidate.after.originalOf(other) != block) continue;
        const SourceLine line = candidate.after.originalOf(left.place.line());
        return fmt::format("{}:{} still ignores this memory's pitch, so the two would no longer agree.", line.file,
                           line.line);
    }
    return "";
}

} // namespace

std::string doubtAbout(const Candidate& candidate) {
    if (!candidate.finding.isFault()) return "A note only guesses at what you meant.";
    for (const auto doubt : {doubtAboutShift, doubtAboutSpan, doubtAboutScale, doubtAboutLayout}) {
        if (std::string reason = doubt(candidate); !reason.empty()) return reason;
    }
    return "";
}

std::string unjudgedAxisOf(const Candidate& candidate) {
    std::vector<std::string> unjudged = candidate.patch.unjudgedAxes;
    if (shiftsFetches(candidate.finding)) {
        std::map<std::size_t, Reach> after = reachOf(candidate, candidate.after);
        const TracedSite& site = candidate.before.result().trace.sites[*candidate.finding.site];
        const std::map<std::size_t, Reach> before = reachOf(candidate, candidate.before);
        for (std::size_t axis = 0; axis < 3 && axis < argumentsOf(site.function).size(); ++axis) {
            const auto reach = before.find(axis);
            const bool isJudged = reach != before.end() &&
                                  (hasMoved(reach->second, after[axis]) ||
                                   (reach->second.isOnCentres && candidate.finding.id == FindingId::HalfTexelOffset));
            if (argumentsOf(site.function)[axis].isSpatial() && !isJudged) unjudged.emplace_back(1, "xyz"[axis]);
        }
    }
    if (unjudged.empty()) return "";
    return fmt::format("This run could not judge {0}, which the patch leaves alone, so {0} need{1} a look too.",
                       fmt::to_string(fmt::join(unjudged, " and ")), unjudged.size() == 1 ? "s" : "");
}

} // namespace texelscope::patching
