#include "ui/views/fetch/fetch_steps.hpp"

#include "ui/views/fetch/level_steps.hpp"
#include "ui/views/fetch/step_lines.hpp"
#include "ui/views/fetch/tap_diagram.hpp"
#include "ui/views/view_support.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

std::string indexText(std::int64_t index) { return index == borderIndex ? "border" : std::to_string(index); }

void drawAddressing(const Sampler& sampler, const Footprint& footprint) {
    const std::size_t axes = sampler.geometry() == Geometry::Array1D && sampler.axis(0, 1).mode != AddressMode::Border
                                 ? 1
                                 : sampler.dimensions();
    const auto& steps = footprint.steps[0];
    const auto eachAxis = [&](const char* name, auto describeAxis) {
        for (std::size_t a = 0; a < axes; ++a)
            stepLine(
                fmt::format("{}.{}", name, "xyz"[a]),
                fmt::format("{}  {}", "xyz"[a], describeAxis(sampler.axis(footprint.level.level, a), steps[a], a)));
    };
    if (sampler.isCube()) {
        stepHeading("The longest axis picks the face");
        stepLine("face", fmt::format("{}, at ({:.5g}, {:.5g})",
                                     sliceName(sampler.scenario(), static_cast<std::size_t>(footprint.slice)),
                                     footprint.coordinate[0], footprint.coordinate[1]));
    } else if (sampler.scenario().resource.layered) {
        stepHeading("Layer");
        stepLine("layer", fmt::format("{} of 0 to {}", footprint.slice, sampler.levels()[0].size[2] - 1));
    }
    drawLevelSteps(sampler, footprint);
    if (!footprint.probes.empty()) return;
    if (sampler.axis(0, 0).normalized) {
        stepHeading("Scale to texels");
        eachAxis("scale", [&](const Axis& axis, const AxisStep& step, std::size_t a) {
            const double product = footprint.coordinate[a] * static_cast<double>(axis.size);
            std::string sum = fmt::format("{:.6g} \u00D7 {} = {:.6g}", footprint.coordinate[a], axis.size, product);
            if (fmt::format("{:.6g}", product) == fmt::format("{:.6g}", step.scaled)) return sum;
            const bool isRounding = std::abs(product - step.scaled) < 1;
            return fmt::format("{}, {} {:.6g}", sum, isRounding ? "kept as" : "read like", step.scaled);
        });
    }
    const bool blends = sampler.axis(0, 0).blends;
    stepHeading(blends ? "Shift by half a texel, and split" : "Round down");
    eachAxis("split", [&](const Axis&, const AxisStep& step, std::size_t) {
        if (!blends) return fmt::format("{:.6g} \u2192 {}", step.scaled, step.first);
        // Clamping drops the fraction afterwards, which the next step says.
        const double fraction = std::floor((step.scaled - 0.5 - static_cast<double>(step.first)) * fullWeight + 0.5);
        return fmt::format("{:.6g} \u2192 {} + {}/256", step.scaled - 0.5, step.first, fraction);
    });
    stepHeading("Address");
    eachAxis("address", [&](const Axis& axis, const AxisStep& step, std::size_t) {
        if (info(sampler.scenario().fetch.function).takesIndex())
            return std::string(step.index[0] == borderIndex ? "out of range: 0" : "in range");
        if (sampler.isCube() && sampler.scenario().texture.seamlessCubemap) return std::string("seamless");
        if (!blends) return fmt::format("{}: {} \u2192 {}", keyOf(axis.mode), step.first, indexText(step.index[0]));
        const bool isAlone = axis.mode == AddressMode::Clamp && step.index[0] == step.index[1];
        return fmt::format("{}: {}, {} \u2192 {}", keyOf(axis.mode), step.first, step.first + 1,
                           isAlone ? indexText(step.index[0]) + " alone"
                                   : indexText(step.index[0]) + ", " + indexText(step.index[1]));
    });
}

void drawTaps(const Sampler& sampler, const Footprint& footprint, std::size_t component) {
    const Fetch& fetch = sampler.scenario().fetch;
    const bool gathers = info(fetch.function).gathers;
    const std::size_t channel = channelOfComponent(fetch, component);
    if (channel >= sampler.format().channels) {
        stepLine(
            "taps",
            fmt::format("The texture has no such channel, so it reads {}.", sampler.codec(channel).alwaysOne ? 1 : 0),
            palette().dim);
        return;
    }
    stepHeading(gathers ? "The four texels" : "Weight \u00D7 texel");
    for (std::size_t i = 0; i < footprint.tapCount; ++i) {
        const Tap& tap = footprint.taps[i];
        if (!tap.used) continue;
        std::string place = fmt::format(
            "[{}]",
            fmt::join(std::span(tap.texel).first(sampler.levels()[0].size[2] > 1 ? 3 : sampler.dimensions()), ","));
        if (sampler.levels().size() > 1) place += fmt::format(" L{}", tap.level);
        const std::string value =
            fmt::format("{:<9.7g} {}", exactValue(sampler.codec(channel), sampler.stored(tap, channel)),
                        tap.isBorder() ? "border" : place);
        stepLine(fmt::format("tap{}", i), gathers ? value : fmt::format("{:3}/256 \u00D7 {}", tap.weight, value));
    }
    if (!gathers && sampler.filters())
        stepLine("sum", fmt::format("    sum = {:.7g}", sampler.exactTaps(footprint)[channel]));
}

} // namespace

void drawSteps(const std::vector<ExplainedStep>& steps) {
    for (const ExplainedStep& step : steps) {
        if (!step.heading.empty()) stepHeading(step.heading);
        stepLine(step.name, step.line, step.fault ? palette().error : palette().text);
    }
}

/// Breaks lines between arguments only, since Dear ImGui would also break at a decimal point.
void drawCall(const std::string& call) {
    const FontScope mono(fonts().mono, 0.94F);
    std::string wrapped;
    for (const std::string_view word : split(call, ' ')) {
        const bool fits =
            ImGui::CalcTextSize(fmt::format("{} {}", wrapped, word).c_str()).x <= ImGui::GetContentRegionAvail().x;
        if (!wrapped.empty()) wrapped += fits ? " " : "\n  ";
        wrapped += word;
    }
    text(wrapped);
    markItem("fetch.call", call);
}

void drawTextureSteps(const Scenario& scenario, const Sampler* sampler, const Footprint& footprint,
                      std::size_t component) {
    if (footprint.tapCount == 0) {
        stepHeading("Nothing is read");
        const std::string reason =
            sampler != nullptr
                ? fmt::format("{} cannot read {}.", keyOf(scenario.fetch.function), describe(geometryOf(scenario)))
                : "The handle is 0, because the texture object was not created.";
        paragraph(reason);
        markItem("fetch.nothing", reason);
        return;
    }
    const std::size_t channel = channelOfComponent(scenario.fetch, component);
    if (footprint.probes.empty() && channel < sampler->format().channels) drawTapDiagram(*sampler, footprint, channel);
    drawAddressing(*sampler, footprint);
    if (footprint.probes.empty()) drawTaps(*sampler, footprint, component);
    else drawProbes(*sampler, footprint, component);
}

void chooseComponent(std::size_t count, std::size_t& component) {
    constexpr auto names = std::to_array<std::string_view>({".x", ".y", ".z", ".w"});
    component = std::min(component, count - 1);
    if (count == 1) return;
    ImGui::SameLine();
    segmented("fetch.component", std::span(names).first(count), component);
}

} // namespace texelscope
