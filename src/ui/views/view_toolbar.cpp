#include "ui/views/view_toolbar.hpp"

#include "ui/views/display_choices.hpp"
#include "ui/views/space/space_geometry.hpp"
#include "ui/views/transform_handles.hpp"
#include "ui/views/view_support.hpp"

namespace texelscope {

namespace {

void drawDisplayPopup(const Scene& scene) {
    Display& display = scene.view.display;
    const SampleImage& samples = scene.samples();
    drawColourChoices(display, samples.empty() ? ValueRange{0, 1} : resultRange(samples.evaluation(), display));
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
    drawChannelChoice(view.display, channels);
    popupButton("Display", [&] { drawDisplayPopup(scene); });
    popupButton("Compare", [&] { drawComparePopup(scene, compare, open); });
}

} // namespace texelscope
