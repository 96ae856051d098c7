#include "ui/tabs/speed_tab.hpp"

#include "base/text.hpp"
#include "ui/widgets/widgets.hpp"

namespace texelscope {

namespace {

void drawRouteRow(const RouteResult& route, double fastest, double slowest) {
    ImGui::TableNextColumn();
    text(route.name, route.whyNot.empty() ? palette().text : palette().dim);
    ImGui::TableNextColumn();
    if (!route.whyNot.empty()) {
        text(capitalized(route.whyNot), palette().dim);
        ImGui::TableNextRow();
        return;
    }
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float length =
        std::max(ImGui::GetContentRegionAvail().x - em(4.5F), em()) * static_cast<float>(route.milliseconds / slowest);
    ImGui::GetWindowDrawList()->AddRectFilled(
        corner + ImVec2(0, em(0.15F)), corner + ImVec2(length, em(0.9F)),
        packed(route.milliseconds == fastest ? palette().good : palette().accent));
    ImGui::Dummy({length, 0});
    ImGui::SameLine();
    const std::string time = fmt::format("{:.1f} \u00B5s", 1000 * route.milliseconds);
    text(time);
    markItem("speed." + route.name, time);
    for (const double error : {route.error.largest, route.error.rms}) {
        ImGui::TableNextColumn();
        text(fmt::format("{:.2g}", error));
    }
}

void drawRouteChart(std::span<const RouteResult> routes, std::size_t samples) {
    double fastest = std::numeric_limits<double>::max();
    double slowest = std::numeric_limits<double>::min();
    for (const RouteResult& route : routes) {
        if (route.whyNot.empty()) fastest = std::min(fastest, route.milliseconds);
        slowest = std::max(slowest, route.milliseconds);
    }
    if (!ImGui::BeginTable("routes", 4, ImGuiTableFlags_SizingFixedFit)) return;
    ImGui::TableSetupColumn("Route");
    ImGui::TableSetupColumn(fmt::format("Time for {} samples", samples).c_str(), ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableSetupColumn("Largest error");
    ImGui::TableSetupColumn("RMS error");
    ImGui::TableHeadersRow();
    for (const RouteResult& route : routes) drawRouteRow(route, fastest, slowest);
    ImGui::EndTable();
    constexpr double shortestTelling = 0.02;
    if (slowest < shortestTelling)
        paragraph("These times are mostly the launch's own. Take more samples, under Fetch, to tell the routes apart.",
                  palette().warning);
}

} // namespace

void SpeedTab::draw(const Scene& scene) {
    ImGui::AlignTextToFramePadding();
    heading("Is a texture worth it here?");
    if (scene.samples().empty()) return;
    const EvaluationPtr& run = scene.samples().evaluationPtr();
    if (const std::string reason = whyNoRoutes(*run); !reason.empty()) {
        paragraph(reason, palette().dim);
        markItem("speed.none", reason);
        return;
    }
    ImGui::SameLine();
    if (button("Time it", asked_ != run)) {
        routes_.forget();
        asked_ = run;
    }
    if (asked_ != run) {
        paragraph("Makes these fetches on the GPU through each kind of texture and through plain loads, and sets each "
                  "against exact interpolation.",
                  palette().dim);
        return;
    }
    const auto* answer = routes_.ask(run, [](const EvaluationPtr& timed) { return compareRoutes(*timed); });
    if (answer == nullptr || answer->key != run) text("Timing...", palette().dim);
    else if (answer->value) drawRouteChart(*answer->value, run->coordinates->size());
    else paragraph(capitalized(answer->error), palette().warning);
}

} // namespace texelscope
