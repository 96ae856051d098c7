#include "scenario/plan/call.hpp"
#include "trace/scenarios.hpp"
#include "ui/program/outline_pane.hpp"

#include <magic_enum/magic_enum.hpp>

namespace texelscope {

namespace {

std::string titleOf(const ProgramScene& scene, const TracedTexture& texture) {
    const std::string_view kind = magic_enum::enum_name(purposeOf(texture.call));
    const std::vector<SourceLine>& lines = texture.when.place.lines;
    return asLabel(fmt::format("{} at {}{}", kind, scene.nameOf(texture.when.place.line()),
                               lines.size() > 1 ? ", from " + scene.nameOf(lines[1]) : ""));
}

void pickTexture(const ProgramScene& scene, std::size_t index) {
    const Trace& trace = scene.result.trace;
    const auto site = std::ranges::find(trace.sites, index, &TracedSite::texture);
    scene.pick.site.reset();
    if (site != trace.sites.end()) scene.pickSite(static_cast<std::size_t>(site - trace.sites.begin()));
    scene.pick.texture = index;
    scene.goTo(trace.textures[index].when.place.line());
}

void chooseTexture(const ProgramScene& scene) {
    const std::vector<TracedTexture>& textures = scene.result.trace.textures;
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (!ImGui::BeginCombo("##texture", titleOf(scene, textures[*scene.pick.texture]).c_str())) {
        markItem("texture.open");
        return;
    }
    for (std::size_t i = 0; i < textures.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        if (ImGui::Selectable(titleOf(scene, textures[i]).c_str(), scene.pick.texture == i)) pickTexture(scene, i);
        markItem(fmt::format("texture={}", i));
        ImGui::PopID();
    }
    ImGui::EndCombo();
}

template <class Value>
void settingRow(const std::string& label, std::span<const std::string_view> names, Value& value) {
    ImGui::AlignTextToFramePadding();
    text(label, palette().dim);
    ImGui::SameLine(em(4.6F));
    auto chosen = static_cast<std::size_t>(value);
    if (segmented("live." + label, names, chosen, ImGui::GetContentRegionAvail().x)) value = static_cast<Value>(chosen);
}

void drawDescriptor(const ProgramScene& scene, const TracedTexture& texture, const Scenario& scenario) {
    using Names = std::vector<std::string_view>;
    ProgramDocument& program = scene.program;
    const Texture before = program.settingsOf(texture);
    Texture wanted = before;
    const bool isStale = !program.isRunning() && !program.isCurrent();
    const FontScope small(fonts().text, 0.9F);
    ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, em(0.15F));
    const bool needsPermission = !program.whyNoAutomaticRuns().empty();
    ImGui::BeginDisabled(program.isRecording() || isStale || needsPermission || program.pendingTask());
    settingRow("Filter", Names{"point", "linear"}, wanted.filterMode);
    settingRow("Coords", Names{"texels", "normalized"}, wanted.normalizedCoords);
    // A reference's read mode is part of its type.
    ImGui::BeginDisabled(texture.call != "cudaCreateTextureObject");
    settingRow("Read as", Names{"element", "0 to 1"}, wanted.readMode);
    ImGui::EndDisabled();
    const auto axes = std::ranges::count_if(argumentsOf(naturalFunction(scenario)), &Argument::isSpatial);
    for (std::size_t axis = 0; std::cmp_less(axis, axes); ++axis)
        settingRow(fmt::format("Address {}", "xyz"[axis]), Names{"wrap", "clamp", "mirror", "border"},
                   wanted.addressMode[axis]);
    ImGui::EndDisabled();
    ImGui::PopStyleVar();
    if (needsPermission && button("Change these live...")) askToAllowWrites(scene.workspace);
    if (wanted != before) program.setSettings(texture, wanted);
}

} // namespace

void drawTexturesPane(const ProgramScene& scene) {
    ProgramDocument& program = scene.program;
    chooseTexture(scene);
    const std::size_t index = *scene.pick.texture;
    const TracedTexture& texture = scene.result.trace.textures[index];
    const Scenario scenario = scenarioOf(texture.setup);
    if (texture.status != successStatus) paragraph("Refused: " + printable(texture.status), palette().error);
    else
        caption(fmt::format("{} of {}, in {}", describe(texture.setup.size), describe(storageOf(scenario)),
                            describe(geometryOf(scenario))));
    if (purposeOf(texture.call) == CallPurpose::Texture) drawDescriptor(scene, texture, scenario);
    if (program.hasOverrides()) {
        ImGui::BeginDisabled(!program.isCurrent() || program.pendingTask());
        if (button("Write into source", true)) program.requestTask(ProgramTask::WriteSettings);
        sameLineIfFits(buttonWidth("Reset"));
        if (button("Reset")) program.dropOverrides();
        ImGui::EndDisabled();
    }
    const bool siteIsOwn = scene.pick.site && scene.result.trace.sites[*scene.pick.site].texture == index;
    if (button("Open as scenario"))
        attempt(scene.workspace, [&](Workspace& w) {
            openSiteAsScenario(w, scene.result.trace, index, siteIsOwn ? scene.pick.site : std::nullopt);
        });
    tooltip("Takes this texture, with its real contents and the picked line's coordinates, into the playground");
}

} // namespace texelscope
