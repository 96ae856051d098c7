#include "diagnose/rules/rules.hpp"
#include "scenario/edits/edits.hpp"

#include <cmath>

namespace texelscope {
namespace {

/// A gradient of 1 says that one pixel covers the whole texture.
double largestGradient(std::span<const Argument> arguments, const Point& point) {
    double largest = 0;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        if (arguments[k].role == Role::Gradient && std::isfinite(point[k]))
            largest = std::max(largest, std::abs(point[k]));
    }
    return largest;
}

/// No fetch asks for a fine level, and all of them ask for the last or some for one beyond it.
bool gradientsLookLikeTexels(const Evidence& evidence) {
    // In a texture this small, people do ask for the last level.
    constexpr std::size_t fewestTexels = 8;
    if (std::ranges::max(evidence.plan.levels[0].size) < fewestTexels) return false;
    std::vector<double> sizes;
    for (const std::size_t i : evidence.picks())
        sizes.push_back(largestGradient(argumentsOf(evidence.readable.fetch.function), evidence.coordinates.at(i)));
    const auto [least, most] = std::ranges::minmax(sizes);
    return least >= 1 || (least >= 0.25 && most >= 2);
}

void checkGradientUnits(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    if (!evidence.knowsCoordinates() || !evidence.userChoseRange() || !hasMipLevels(scenario) ||
        scenario.resource.cubemap)
        return;
    const auto arguments = argumentsOf(scenario.fetch.function);
    if (!gradientsLookLikeTexels(evidence)) return;
    Scenario divided = scenario;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        if (arguments[k].role == Role::Gradient)
            divided = withArgumentMapped(std::move(divided), k, 1 / texelsPerGradient(scenario, arguments[k].axis), 0);
    }
    findings.push_back(
        {FindingId::GradientsInTexels,
         Severity::Warning,
         Verdict::AsTold,
         evidence.coordinateField(),
         fmt::format(
             "the gradients seem to count texels. They have the units of the coordinates, which run from 0 to 1 here, "
             "so a gradient of 1 says that one pixel covers the whole texture. Divide them by the size: a step of one "
             "texel along x is 1 / {}",
             evidence.plan.levels[0].size[0]),
         {{"Divide the gradients by the size", divided}},
         everySample});
}

void noteProbes(const Evidence& evidence, const Sampler& sampler, Findings& findings) {
    if (!evidence.knowsCoordinates() || !spreadsFetches(evidence.readable)) return;
    if (std::ranges::all_of(evidence.picks(), [&](std::size_t i) {
            return sampler.footprint(evidence.coordinates.at(i)).probes.empty();
        }))
        return;
    findings.push_back({FindingId::ModelApproximate, Severity::Note, Verdict::AsTold, FieldId::TextureMaxAnisotropy,
                        "anisotropy spreads these fetches over several probes. The CPU model chooses the GPU's level, "
                        "but its values for them are only close to the GPU's"});
}

} // namespace

void checkGradients(const Evidence& evidence, Findings& findings) {
    if (!info(evidence.readable.fetch.function).takesGradients() || evidence.sampler() == nullptr) return;
    checkGradientUnits(evidence, findings);
    noteProbes(evidence, *evidence.sampler(), findings);
}

} // namespace texelscope
