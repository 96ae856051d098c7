#include "ui/program/fetch_pane.hpp"

#include "ui/views/fetch/fetch_steps.hpp"
#include "ui/views/fetch/step_lines.hpp"
#include "ui/views/view_support.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

void chooseThread(ProgramPick& pick, const TracedLaunch& launch, Extent position) {
    const auto hasAxis = [&](std::size_t axis) { return launch.grid[axis] > 1 || launch.block[axis] > 1; };
    const int axes = hasAxis(2) ? 3 : hasAxis(1) ? 2 : 1;
    ImGui::AlignTextToFramePadding();
    text("Thread", palette().dim);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(std::min(em(4) * static_cast<float>(axes), ImGui::GetContentRegionAvail().x));
    if (ImGui::InputScalarN("##thread", ImGuiDataType_U64, position.data(), axes)) pick.thread = position;
    markItem("fetch.thread", fmt::to_string(fmt::join(position, " ")));
    Extent block{};
    for (std::size_t axis = 0; axis < block.size(); ++axis) {
        block[axis] = position[axis] / launch.block[axis];
        position[axis] %= launch.block[axis];
    }
    caption(fmt::format("threadIdx ({}) of block ({})", fmt::join(position, ", "), fmt::join(block, ", ")));
}

} // namespace

void explainFetch(const Evaluation& texture, bool writes, const Point& point, const Words& value,
                  std::size_t component) {
    const Fetch& form = texture.scenario().fetch;
    std::string call = describeFetch(form, point);
    if (writes) call.replace(0, keyOf(form.function).size(), functionName(form.function, true));
    drawCall(call);
    stepLine("model", fmt::format("{} {}", writes ? "wrote" : "gave", formatWord(kindOf(form.type), value[component])),
             palette().good);
    const Sampler* sampler = texture.sampler.get();
    if (info(form.function).readsSurface()) drawSteps(surfaceReadSteps(texture, point));
    else
        drawTextureSteps(texture.scenario(), sampler, sampler != nullptr ? sampler->footprint(point) : Footprint(),
                         component);
    if (sampler != nullptr && !writes && !isNarrow(form.type) && sampler->fetch(point)[component] != value[component])
        paragraph(
            "This fetch saw other texels than these: the launch changes them, or it went through another handle that "
            "is made alike.",
            palette().warning);
}

void FetchPane::draw(const ProgramScene& scene, const ReadsView& reads) {
    ImGui::AlignTextToFramePadding();
    heading("This fetch");
    const SiteStudy* study = reads.study();
    if (study == nullptr || study->fetches.size() == 0) return;
    const SiteFetches& fetches = study->fetches;
    const TracedSite& site = fetches.site();
    ImGui::SameLine();
    if (scene.lineLink("fetch.line", site.when.place.line())) scene.pickLine(site.when.place.line());
    chooseComponent(componentsOf(site.type), component_);

    const std::optional<SeenFetch> fetch = reads.focus();
    const Extent position = scene.pick.thread.value_or(fetch ? positionOf(fetches.launch(), fetch->by) : Extent());
    if (scene.result.run) {
        sameLineIfFits(buttonWidth("Debug this thread"));
        if (button("Debug this thread##fetch"))
            scene.debugThread({.launch = fetches.launch().number,
                               .position = position,
                               .opening = opening::AtFetch{site.when.place.line(), scene.pick.nthFetch}});
    }
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.1F));
    chooseThread(scene.pick, fetches.launch(), position);
    if (fetch) {
        const std::size_t count =
            fetches.isComplete() ? fetches.ofThread(fetch->by).second : study->threads.mostFetches;
        if (count > 1) ImGui::Dummy({0, 0});
        scrubber("fetch.nth", scene.pick.nthFetch, count,
                 fmt::format("its fetch {} of {}", std::min(scene.pick.nthFetch + 1, count), count), em(12));
        explainFetch(study->texture, site.writes, fetch->point, fetch->value, component_);
    } else {
        paragraph(reads.isFocusOnItsWay()                            ? "Replaying..."
                  : fetches.isComplete() || scene.program.debugger() ? "This thread made no such fetch at this line."
                                                                     : "No fetch of this thread was recorded.",
                  palette().dim);
        markItem("fetch.none");
    }
    ImGui::PopStyleVar();
}

} // namespace texelscope
