#include "diagnose/stated_numbers.hpp"

#include "scenario/fetches/coordinates.hpp"
#include "scenario/plan/plan.hpp"
#include "scenario/surface/write_pass.hpp"
#include "support/support.hpp"

#include <cmath>
#include <regex>

namespace texelscope::test {

namespace {

/// Whether `text` is `value` to as many places as it shows, or to four figures.
bool states(const std::string& text, double value) {
    const std::size_t point = text.find('.');
    const bool hasPlaces = point != std::string::npos && text.find('e') == std::string::npos;
    const double lastPlace = hasPlaces ? std::pow(0.1, text.size() - point - 1) : 0;
    return std::abs(std::strtod(text.c_str(), nullptr) - value) <= std::max(0.51 * lastPlace, 5e-4 * std::abs(value));
}

bool statesCount(const std::string& text, std::size_t count) { return text == std::to_string(count); }

bool rangeHolds(const DiagnosedRun& trial, const std::smatch& said) {
    // This one speaks of the arguments of another function.
    if (said.prefix().str().starts_with("once it is read with")) return true;
    const auto arguments = argumentsOf(trial.scenario.fetch.function);
    const auto named = std::ranges::find(arguments, said.str(1), &Argument::name);
    if (named == arguments.end()) return false;
    std::vector<double> values = Coordinates(trial.scenario).axis(static_cast<std::size_t>(named - arguments.begin()));
    std::erase_if(values, [](double v) { return !std::isfinite(v); });
    return !values.empty() && states(said[2], std::ranges::min(values)) && states(said[3], std::ranges::max(values));
}

bool lastIndexHolds(const DiagnosedRun& trial, const std::smatch& said) {
    const Scenario& s = trial.scenario;
    return statesCount(said[2], (said[1] == "layers" ? layerCount(s) : heldSize(s)[0]) - 1);
}

bool constantHolds(const DiagnosedRun& trial, const std::smatch& said) {
    return said.prefix().str().starts_with("once ") || said.suffix().str().starts_with(" or ") ||
           std::ranges::all_of(valuesOf(trial.outcome), [&](double v) { return states(said[1], v); });
}

bool nonFiniteCountHolds(const DiagnosedRun& trial, const std::smatch& said) {
    if (said.prefix().str().starts_with("once ")) return true;
    const std::vector<double> values = valuesOf(trial.outcome);
    const auto count = std::ranges::count_if(values, [](double v) { return !std::isfinite(v); });
    return statesCount(said[1], static_cast<std::size_t>(count)) && statesCount(said[2], values.size());
}

bool threadCountHolds(const DiagnosedRun& trial, const std::smatch& said) {
    const Extent shape = trial.outcome.shape;
    const Launch launch = launchFor(trial.scenario.kernel, shape);
    std::size_t written = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) written *= std::min(shape[axis], launch.threads(axis));
    return statesCount(said[1], written) && statesCount(said[2], texelCount(shape));
}

bool hostPitchHolds(const DiagnosedRun& trial, const std::smatch& said) {
    return statesCount(said[1], planFor(trial.scenario, {}).hostRows.pitch);
}

bool surfaceCountHolds(const DiagnosedRun& trial, const std::smatch& said) {
    const Scenario& s = trial.scenario;
    const SurfaceAccesses accesses = said[3] == "writes" ? surfaceWritesOf(s) : surfaceReads(s.fetch, Coordinates(s));
    const SurfaceShape shape = surfaceShape(s);
    std::size_t count = 0;
    for (std::size_t i = 0; i < accesses.size(); ++i) {
        const SurfaceLanding landing = landingOf(shape, accesses.at(i), sizeOf(accesses.type), accesses.mode);
        count += (said[4] == "outside" ? landing.outside : landing.fault == SurfaceFault::Misaligned) ? 1 : 0;
    }
    return statesCount(said[1], count) && statesCount(said[2], accesses.size());
}

struct Claim {
    std::string_view name;
    std::regex pattern;
    bool (*holds)(const DiagnosedRun&, const std::smatch&);
};

const std::vector<Claim>& claims() {
    const auto pattern = [](std::string_view text) {
        return std::regex(fmt::format(fmt::runtime(text), fmt::arg("n", R"((-?\d+(?:\.\d+)?(?:e[-+]\d+)?))")));
    };
    static const std::vector<Claim> all{
        {"a coordinate's range", pattern(R"((\w+) runs from {n} to {n})"), rangeHolds},
        {"the last index", pattern("(texels|layers) are (?:numbered )?0 to {n}"), lastIndexHolds},
        {"the constant", pattern("every sample is {n}"), constantHolds},
        {"how many values are not finite", pattern("{n} of {n} values (?:is|are) NaN"), nonFiniteCountHolds},
        {"how many samples have a thread", pattern("only {n} of the {n} samples (?:is|are) written"), threadCountHolds},
        {"the host's pitch", pattern("host's rows are {n} bytes? apart"), hostPitchHolds},
        {"how many accesses go wrong", pattern("{n} of {n} (reads|writes) (?:is|are) (outside|misaligned)"),
         surfaceCountHolds},
    };
    return all;
}

} // namespace

std::vector<std::string_view> StatedNumbers::wrongIn(const DiagnosedRun& trial, const Finding& finding) {
    std::vector<std::string_view> wrong;
    for (const Claim& claim : claims()) {
        std::smatch said;
        if (!std::regex_search(finding.message, said, claim.pattern)) continue;
        seen_.insert(claim.name);
        if (!claim.holds(trial, said)) wrong.push_back(claim.name);
    }
    return wrong;
}

std::vector<std::string_view> StatedNumbers::neverSeen() const {
    std::vector<std::string_view> names;
    for (const Claim& claim : claims()) {
        if (!seen_.contains(claim.name)) names.push_back(claim.name);
    }
    return names;
}

} // namespace texelscope::test
