#include "scenario/edits.hpp"
#include "ui/editor/field_rules.hpp"
#include "ui/editor/field_widgets.hpp"
#include "ui/shell/file_actions.hpp"

namespace texelscope {

namespace {

using Owns = std::function<bool(const Field&)>;

Owns inSection(std::string_view section) {
    return [section](const Field& field) { return field.section().starts_with(section); };
}

bool isAboutLevels(const Field& field) {
    return field.section() == "texture" &&
           (field.name().find("ipmap") != std::string_view::npos || field.name() == "maxAnisotropy" ||
            field.name() == "disableTrilinearOptimization");
}

/// A header that shows the worst finding inside it, and opens when one of its fields is to be revealed.
bool section(Workbench& bench, const char* title, const Owns& owns, bool openAtFirst = true) {
    // Once open, it stays so even when the reason goes away.
    if (openAtFirst) ImGui::SetNextItemOpen(true, ImGuiCond_Once);
    const Field* revealed = findField(bench.editor.reveal);
    if (revealed != nullptr && owns(*revealed)) ImGui::SetNextItemOpen(true);
    const Finding* worst = nullptr;
    for (const Finding& finding : bench.findings()) {
        if (finding.isFault() && owns(fieldOf(finding.field)) &&
            (worst == nullptr || finding.severity < worst->severity))
            worst = &finding;
    }
    const FontScope bold(fonts().bold);
    ImGui::PushStyleColor(ImGuiCol_Header, ImLerp(palette().panel, palette().control, 0.45F));
    const bool open = ImGui::CollapsingHeader(title);
    ImGui::PopStyleColor();
    markItem(fmt::format("section.{}", title));
    if (worst != nullptr)
        drawSeverityIcon(worst->severity, {ImGui::GetItemRectMax().x - em(0.8F),
                                           (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2});
    return open;
}

void rows(Workbench& bench, std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys) fieldRow(bench, key);
}

Scenario withShape(const Scenario& scenario, std::size_t shape) {
    const Extent size = scenario.data.size;
    if (shape >= 2 && size[2] != 0 && !scenario.resource.cubemap) return withLayers(scenario, shape == 3);
    Scenario next = scenario;
    next.resource.layered = shape == 3;
    next.resource.cubemap = false;
    const std::size_t height = size[1] != 0 ? size[1] : std::min<std::size_t>(size[0], 8);
    next.data.size = {size[0], shape > 0 ? height : 0, shape < 2 ? 0 : std::max<std::size_t>(size[2], 3)};
    return followed(scenario, next, scenario.data);
}

void shapeRow(Workbench& bench) {
    constexpr auto shapes = std::to_array<std::string_view>({"1D", "2D", "3D", "layers"});
    const Scenario& scenario = bench.scenario();
    std::size_t shape = scenario.data.size[1] == 0 ? 0 : 1;
    if (scenario.data.size[2] != 0) shape = 2;
    if (scenario.resource.layered) shape = 3;
    const FieldRow row(bench, fieldOf("resource.layered"), "Shape");
    if (segmented("shape", shapes, shape, row.controlWidth()))
        editWith(bench, [&] { return withShape(scenario, shape); });
}

void drawTextureEditor(Workbench& bench) {
    if (section(bench, "Data", inSection("data"))) {
        rows(bench, {"data.type", "data.channels", "data.size"});
        dataSourceRows(bench);
    }
    if (section(bench, "Channel format", inSection("channel"))) {
        rows(bench, {"channel.bits", "channel.kind"});
        fieldRow(bench, "channel.assigned");
    }
    if (section(bench, "Resource", inSection("resource"))) {
        fieldRow(bench, "resource.type");
        shapeRow(bench);
        const Resource resource = bench.scenario().resource;
        if (resource.type == ResourceType::MipmappedArray) fieldRow(bench, "resource.levels");
        if (resource.type == ResourceType::Pitch2D) fieldRow(bench, "resource.pitchInBytes");
        if (isArray(resource)) flagRow(bench, {"resource.cubemap", "resource.textureGather"});
        else fieldRow(bench, "resource.offsetInBytes");
    }
    if (section(bench, "Texture",
                [](const Field& field) { return field.section() == "texture" && !isAboutLevels(field); })) {
        rows(bench, {"texture.addressMode", "texture.borderColor", "texture.filterMode", "texture.readMode"});
        flagRow(bench, {"texture.normalizedCoords", "texture.sRGB", "texture.seamlessCubemap"});
    }
    if (section(bench, "Fetch", inSection("fetch"))) {
        rows(bench, {"fetch.function", "fetch.type"});
        const Fetch fetch = bench.scenario().fetch;
        if (fetch.function == Function::Tex2Dgather) fieldRow(bench, "fetch.component");
        if (fetch.functionAssumed || fetch.coordinatesAssumed)
            flagRow(bench, {"fetch.functionAssumed", "fetch.coordinatesAssumed"});
        coordinateRows(bench);
    }
    if (section(bench, "Mipmaps", isAboutLevels, bench.scenario().resource.type == ResourceType::MipmappedArray)) {
        rows(bench, {"texture.mipmapFilterMode", "texture.mipmapLevelBias", "texture.minMipmapLevelClamp",
                     "texture.maxMipmapLevelClamp", "texture.maxAnisotropy", "texture.disableTrilinearOptimization"});
    }
    if (section(bench, "Upload", inSection("upload"), bench.scenario().upload != Upload()))
        rows(bench, {"upload.method", "upload.dstPos", "upload.dstStep", "upload.extent", "upload.srcPitch"});
    if (section(bench, "Launch", inSection("kernel"), bench.scenario().kernel != Kernel()))
        rows(bench, {"kernel.block", "kernel.grid", "kernel.guard", "kernel.square"});
}

void drawFolderList(Workbench& bench) {
    if (bench.folderScenarios.empty() || !section(bench, "Textures", [](const Field&) { return false; })) return;
    ImGui::BeginChild("folder", {0, ImGui::GetTextLineHeightWithSpacing() *
                                        static_cast<float>(std::min<std::size_t>(bench.folderScenarios.size(), 6))});
    for (const std::filesystem::path& path : bench.folderScenarios) {
        if (ImGui::Selectable(asLabel(path.stem().string()).c_str(), path == bench.document.path()))
            openPaths(bench, {path});
        markItem("folder." + path.stem().string());
    }
    ImGui::EndChild();
}

} // namespace

void drawEditor(Workbench& bench) {
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, std::round(em(0.18F)));
    drawFolderList(bench);
    const Lab lab = bench.scenario().lab;
    if (lab == Lab::Texture) {
        drawTextureEditor(bench);
    } else if (section(bench, "Lab", inSection(keyOf(lab)))) {
        for (const Field& field : allFields()) {
            if (field.section() == keyOf(lab)) fieldRow(bench, field.key);
        }
    }
    if (section(bench, "About", [](const Field& field) { return field.section().empty(); }, false))
        rows(bench, {"title", "notes"});
    ImGui::PopStyleVar();
    bench.editor.reveal.clear();
}

} // namespace texelscope
