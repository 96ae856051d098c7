#include "ui/views/view_toolbar.hpp"

#include "ui/views/space/space_geometry.hpp"
#include "ui/views/transform_handles.hpp"
#include "ui/views/view_support.hpp"

namespace texelscope {

namespace {

void drawDisplayPopup(const Scene& scene) {
    Display& display = scene.view.display;
    heading("Colour map");
    constexpr auto maps = std::to_array<std::string_view>({"Viridis", "Plasma", "Grey", "Diverging"});
    auto map = static_cast<std::size_t>(display.map);
    if (segmented("map", maps, map)) display.map = static_cast<ColourMap>(map);

    heading("Range");
    const SampleImage& samples = scene.samples();
    ValueRange range = samples.empty() ? ValueRange{0, 1} : resultRange(samples.evaluation(), display);
    bool automatic = !display.manualRange;
    if (ImGui::Checkbox("Automatic", &automatic)) display.manualRange = automatic ? std::nullopt : std::optional(range);
    markItem("range.automatic");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(9));
    if (ImGui::DragFloat2("##range", range.data(), std::abs(range[1] - range[0]) / 200, 0, 0, "%.4g") &&
        range[0] != range[1])
        display.manualRange = range;

    heading("Overlays");
    ImGui::Checkbox("Zero, in blue", &display.markZero);
    markItem("overlay.zero");
    ImGui::Checkbox("NaN, in magenta", &display.markNan);
    ImGui::Checkbox("Infinity, in cyan", &display.markInfinity);
    ImGui::Checkbox("Samples that a finding affects, hatched", &display.shadeAffected);
    markItem("overlay.affected");

    heading("Zoom");
    ImGui::Checkbox("The source and the result zoom together", &scene.view.linked);
    markItem("zoom.together");
    if (ImGui::Checkbox("Fit the texture, not the samples around it", &scene.view.fitsTexture)) scene.view.fit();

    heading("Rulers");
    constexpr auto units = std::to_array<std::string_view>({"Texels", "Normalized"});
    std::size_t unit = scene.view.normalizedRulers ? 1 : 0;
    if (segmented("rulers", units, unit)) scene.view.normalizedRulers = unit == 1;
}

void drawComparePopup(const Scene& scene, CompareView& compare, const Scenario& open) {
    if (menuItem("Pin this as A, and edit B", "Ctrl+B")) compare.pin(open);
    const auto offer = [&](const char* label, Comparison mode, bool enabled = true) {
        if (menuItem(label, nullptr, compare.mode() == mode, enabled))
            compare.show(compare.mode() == mode ? Comparison::None : mode);
    };
    offer("GPU with model", Comparison::GpuAndModel, scene.latest && scene.latest->whyModel.empty());
    offer("Hardware with exact", Comparison::HardwareAndExact);
    offer("All four address modes", Comparison::AddressModes);
    offer("Both filters", Comparison::Filters);
}

void popupButton(const char* label, const std::function<void()>& content) {
    sameLineIfFits(buttonWidth(label));
    if (button(label)) ImGui::OpenPopup(label);
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + em(0.2F)});
    if (!ImGui::BeginPopup(label)) return;
    content();
    ImGui::EndPopup();
}

} // namespace

Layout layoutShown(const ViewState& view, const Scenario& open) {
    return view.layout == Layout::Space && !kindInSpace(open) ? Layout::Both : view.layout;
}

void drawViewToolbar(const Scene& scene, CompareView& compare, const Scenario& open) {
    ViewState& view = scene.view;
    constexpr auto layouts = std::to_array<std::string_view>({"Source", "Result", "Both", "3D"});
    auto layout =
        static_cast<std::size_t>(compare.mode() == Comparison::None ? layoutShown(view, open) : Layout{layouts.size()});
    if (segmented("layout", std::span(layouts).first(layouts.size() - (kindInSpace(open) ? 0 : 1)), layout)) {
        view.layout = static_cast<Layout>(layout);
        compare.show(Comparison::None);
    }
    ImGui::SameLine(0, em(0.7F));
    if (button("Fit")) view.fit();
    tooltip("Shows everything (F). The wheel zooms about the cursor, and the right button pans.");
    const bool isFlat = layoutShown(view, open) != Layout::Space;
    if (isFlat && hasFlatHandles(open)) {
        ImGui::SameLine();
        const bool toggled = toggleButton("Transform", view.showsHandles,
                                          "Shows handles on the source that move, rotate, scale and shear the samples");
        if (toggled && view.layout == Layout::Result) view.layout = Layout::Both;
    }

    const SampleImage& samples = scene.samples();
    const Evaluation* run = samples.empty() ? nullptr : &samples.evaluation();
    if (run != nullptr && isFlat &&
        (run->outcome.shape[2] > 1 || hostLevels(run->scenario()).size() > 1 || run->scenario().data.size[2] > 1)) {
        sameLineIfFits(buttonWidth("All slices"));
        if (toggleButton("All slices", view.allSlices, "Shows every layer, slice, mip level and cube face at once (G)"))
            view.fit();
    }
    const std::size_t channels =
        run != nullptr ? std::max(run->outcome.components, texelOf(run->scenario()).channels) : 1;
    if (channels > 1) {
        constexpr auto names = std::to_array<std::string_view>({"RGB", "x", "y", "z", "w"});
        std::size_t chosen = view.display.solo < 0 ? 0 : static_cast<std::size_t>(view.display.solo) + 1;
        sameLineIfFits(em(1.4F) * static_cast<float>(channels + 2));
        if (segmented("channel", std::span(names).first(channels + 1), chosen))
            view.display.solo = static_cast<int>(chosen) - 1;
        tooltip("Shows one channel alone (0 to 4)");
    }
    popupButton("Display", [&] { drawDisplayPopup(scene); });
    popupButton("Compare", [&] { drawComparePopup(scene, compare, open); });
}

} // namespace texelscope
