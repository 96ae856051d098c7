#include "scenario/plan/call.hpp"
#include "ui/program/outline_pane.hpp"

namespace texelscope {

namespace {

std::string sidesText(const Index3& sides) {
    if (sides[2] != 1) return fmt::format("{}x{}x{}", sides[0], sides[1], sides[2]);
    return sides[1] != 1 ? fmt::format("{}x{}", sides[0], sides[1]) : std::to_string(sides[0]);
}

bool ranIn(const CheckResult& result, std::size_t site, const TracedLaunch& launch) {
    const TracedSite& traced = result.trace.sites[site];
    if (result.trace.captured) return traced.kernel == launch.kernel;
    const auto isOwn = [&](const FetchPass& pass) { return pass.site == site && pass.launch == launch.number; };
    return traced.kernel == launch.kernel && launch.number != 0 &&
           (std::ranges::any_of(result.detail.passes, isOwn) ||
            std::ranges::count(traced.fetches, launch.number, &KeptFetch::launch) > 0);
}

void drawSites(const ProgramScene& scene, const TracedLaunch& launch) {
    ImGui::Indent(em(1.2F));
    for (std::size_t i = 0; i < scene.result.trace.sites.size(); ++i) {
        if (!ranIn(scene.result, i, launch)) continue;
        const TracedSite& site = scene.result.trace.sites[i];
        const SourceLine line = site.when.place.line();
        const std::string label = scene.result.trace.captured
                                      ? functionName(site)
                                      : fmt::format("{} at {}", functionName(site), scene.nameOf(line));
        ImGui::PushID(static_cast<int>(i));
        if (ImGui::Selectable(asLabel(label).c_str(),
                              scene.pick.site == i && scene.pick.launch.value_or(launch.number) == launch.number)) {
            scene.pickSite(i);
            scene.pickLaunch(launch.number);
            scene.goTo(line);
        }
        markItem(fmt::format("site.{}.{}", launch.number, i), label);
        ImGui::PopID();
    }
    ImGui::Unindent(em(1.2F));
}

void drawTracedCall(const ProgramScene& scene, const TracedCall& call) {
    const std::vector<TracedLaunch>& launches = scene.result.trace.launches;
    const auto launch =
        std::ranges::lower_bound(launches, call.when.step, {}, [](const TracedLaunch& l) { return l.when.step; });
    // A call that only asks for the last error has the step of the one before it.
    const bool isLaunch =
        launch != launches.end() && launch->when.step == call.when.step && launch->when.place == call.when.place;
    const bool failed = call.failed();
    std::string label =
        isLaunch ? fmt::format("{}<<<{}, {}>>>", launch->kernel, sidesText(launch->grid), sidesText(launch->block))
                 : call.name;
    if (call.when.times > 1) label += fmt::format(", {} times", call.when.times);
    const SourceLine line = call.when.place.line();
    text(line.line != 0 ? fmt::format("{:>3}", line.line) : "", palette().dim);
    ImGui::SameLine(em(2.4F));
    ImGui::PushStyleColor(ImGuiCol_Text, failed ? palette().error : isLaunch ? palette().accent : palette().text);
    if (ImGui::Selectable(asLabel(failed ? "! " + label : label).c_str(),
                          isLaunch && launch->number != 0 && scene.pick.launch == launch->number)) {
        scene.goTo(line);
        if (isLaunch && launch->number != 0) scene.pickLaunch(launch->number);
    }
    ImGui::PopStyleColor();
    markItem(isLaunch ? fmt::format("launch.{}", launch->number) : fmt::format("call.{}", call.when.step), label);
    tooltip(fmt::format("{}\n{}\n{}", printable(label), printable(call.arguments), printable(call.status)));
    if (isLaunch) drawSites(scene, *launch);
}

} // namespace

void drawCallsPane(const ProgramScene& scene) {
    constexpr std::size_t mostListed = 1000;
    heading("Calls and launches");
    const FontScope small(fonts().text, 0.9F);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.12F));
    const std::vector<TracedCall>& calls = scene.result.trace.calls;
    for (std::size_t i = 0; i < std::min(calls.size(), mostListed); ++i) {
        const std::string file = calls[i].when.place.line().file;
        if (scene.result.sources.files().size() > 1 && (i == 0 || file != calls[i - 1].when.place.line().file))
            text(printable(std::filesystem::path(file).filename().string()), palette().dim);
        ImGui::PushID(static_cast<int>(i));
        drawTracedCall(scene, calls[i]);
        ImGui::PopID();
    }
    ImGui::PopStyleVar();
    if (calls.size() > mostListed) caption(fmt::format("The trace has {} more.", calls.size() - mostListed));
}

} // namespace texelscope
