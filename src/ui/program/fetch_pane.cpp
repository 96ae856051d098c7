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

    const std::optional<SeenFetch> fetch = reads.focus(scene.pick);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.1F));
    chooseThread(scene.pick, fetches.launch(), fetch ? positionOf(fetches.launch(), fetch->by) : *scene.pick.thread);
    if (fetch) {
        const std::size_t count = fetches.ofThread(fetch->by).second;
        if (count > 1) ImGui::Dummy({0, 0});
        scrubber("fetch.nth", scene.pick.nthFetch, count,
                 fmt::format("its fetch {} of {}", std::min(scene.pick.nthFetch + 1, count), count), em(12));
        std::string call = describeFetch(fetches.scenario().fetch, fetch->point);
        if (site.writes) call.replace(0, keyOf(site.function).size(), functionName(site));
        drawCall(call);
        stepLine("model",
                 fmt::format("{} {}", site.writes ? "wrote" : "gave",
                             formatWord(kindOf(site.type), fetch->value[component_])),
                 palette().good);
        const Sampler* sampler = fetches.sampler().get();
        if (info(site.function).readsSurface()) drawSteps(surfaceReadSteps(study->texture, fetch->point));
        else
            drawTextureSteps(fetches.scenario(), sampler,
                             sampler != nullptr ? sampler->footprint(fetch->point) : Footprint(), component_);
        if (sampler != nullptr && !site.writes && !isNarrow(site.type) &&
            sampler->fetch(fetch->point)[component_] != fetch->value[component_])
            paragraph("These texels are as the launch left them. This fetch saw others, or went through another handle "
                      "that is made alike.",
                      palette().warning);
    } else {
        paragraph(fetches.isComplete() ? "This thread made no fetch at this line."
                                       : "No fetch of this thread was recorded.",
                  palette().dim);
        markItem("fetch.none");
    }
    ImGui::PopStyleVar();
}

} // namespace texelscope
