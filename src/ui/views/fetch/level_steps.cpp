#include "ui/views/fetch/level_steps.hpp"

#include "ui/views/fetch/step_lines.hpp"

#include <fmt/ranges.h>

namespace texelscope {
namespace {

void drawGradientSteps(const Sampler& sampler, const GradientLevel& gradient) {
    const auto axes = static_cast<std::size_t>(
        std::ranges::count(argumentsOf(sampler.scenario().fetch.function), Role::Gradient, &Argument::role) / 2);
    const auto drawStep = [&](const std::string& name, const TexelStep& step) {
        stepLine("gradient." + name, fmt::format("{}  ({:.4g})", name, fmt::join(std::span(step).first(axes), ", ")));
    };
    stepHeading("Gradients, in texels of level 0");
    drawStep("dPdx", gradient.steps.x);
    drawStep("dPdy", gradient.steps.y);

    stepHeading("Their lengths, as the GPU estimates them");
    constexpr std::array names{"dPdx", "dPdy", "sum \u00D7 11/16", "difference \u00D7 11/16"};
    for (std::size_t i = 0; i < (gradient.steps.crossesFaces ? 2 : names.size()); ++i)
        stepLine(fmt::format("length{}", i), fmt::format("{:<8.4g}{}", gradient.lengths[i], names[i]),
                 i == gradient.longest ? palette().text : palette().dim);

    stepHeading("The longest gives the level of detail");
    const double longest = gradient.lengths[gradient.longest];
    stepLine("lod", longest > 0 ? fmt::format("log2 {:.4g} \u2248 {:.4g}", longest, gradient.longLevel)
                                : "0 asks for the finest level");
    if (gradient.lod < gradient.longLevel && longest > 0)
        stepLine("lod.short", fmt::format("anisotropy lowers it to {:.4g}", gradient.lod));
}

} // namespace

void drawLevelSteps(const Sampler& sampler, const Footprint& footprint) {
    if (footprint.gradient && (sampler.levels().size() > 1 || !footprint.probes.empty()))
        drawGradientSteps(sampler, *footprint.gradient);
    if (sampler.levels().size() == 1) return;
    stepHeading("Level, after bias and clamps");
    const LevelChoice& level = footprint.level;
    stepLine("level", level.fraction > 0
                          ? fmt::format("{}, and {}/256 of {}", level.level, level.fraction, level.level + 1)
                          : std::to_string(level.level));
}

void drawProbes(const Sampler& sampler, const Footprint& middle, std::size_t component) {
    stepHeading("Weight \u00D7 probe, along the long side");
    const std::vector<Footprint> probes = sampler.probesOf(middle);
    for (std::size_t i = 0; i < probes.size(); ++i) {
        const Probe& probe = middle.probes[i];
        stepLine(fmt::format("probe{}", i),
                 fmt::format("{:.4f} \u00D7 {:<9.6g} at {:+.3g}", probe.weight,
                             wordValue(resultKind(sampler.scenario()), sampler.resolve(probes[i])[component]),
                             probe.distance));
    }
    stepLine("close", "Here the model is only close: the GPU places and weighs its probes more coarsely.",
             palette().warning);
}

} // namespace texelscope
