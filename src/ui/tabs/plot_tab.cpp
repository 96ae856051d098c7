#include "ui/tabs/plot_tab.hpp"

#include "scenario/surface/surface_functions.hpp"
#include "ui/views/view_support.hpp"
#include "ui/widgets/run_widgets.hpp"

#include <cmath>
#include <ranges>

namespace texelscope {

namespace {

constexpr std::size_t freeLine = 3;
constexpr std::size_t curvePoints = 1024;

/// The arguments that can be walked along: x, y, and z or the layer.
std::size_t walkableArguments(const Scenario& scenario) {
    const auto arguments = argumentsOf(scenario.fetch.function);
    return std::min<std::size_t>(arguments.size(), 3);
}

/// Plot units, which are texels, to one unit of the argument.
double plotUnit(const Evaluation& run, std::size_t k) {
    const bool scaled = argumentsOf(run.scenario().fetch.function)[k].isSpatial() && readsNormalized(run.scenario());
    return scaled ? static_cast<double>(run.sampler->levels()[0].size[k]) : 1;
}

Point pointOnLine(const Evaluation& run, const PlotLine& plot, Point through, double position) {
    const auto arguments = argumentsOf(run.scenario().fetch.function);
    for (std::size_t k = 0; k < walkableArguments(run.scenario()); ++k) {
        const auto side = static_cast<double>(run.sampler->levels()[0].size[k]);
        if (plot.direction == freeLine && arguments[k].isSpatial())
            through[k] = std::lerp<double>(plot.ends[0][k], plot.ends[1][k], position) * side / plotUnit(run, k);
        if (plot.direction == k) through[k] = position / plotUnit(run, k);
        through[k] = wordValue(arguments[k].isInteger() ? ChannelKind::Signed : ChannelKind::Float,
                               argumentWord(arguments[k], through[k]));
    }
    return through;
}

std::array<double, 2> naturalSpan(const Evaluation& run, std::size_t direction) {
    if (direction == freeLine) return {0, 1};
    const Role role = argumentsOf(run.scenario().fetch.function)[direction].role;
    if (role == Role::Direction) return {-3, 3};
    if (role == Role::Gradient) {
        const double coarsest = std::exp2(static_cast<double>(run.sampler->levels().size()));
        return {0, coarsest /
                       texelsPerGradient(run.scenario(), argumentsOf(run.scenario().fetch.function)[direction].axis)};
    }
    const Extent size = run.sampler->levels()[0].size;
    const auto side = static_cast<double>(role == Role::Lod ? run.sampler->levels().size() - 1
                                                            : size[role == Role::Layer ? 2 : direction]);
    return {-std::max(side / 4, 1.0), side + std::max(side / 4, 1.0)};
}

void drawPlotControls(PlotLine& plot, const Evaluation& run) {
    const auto arguments = argumentsOf(run.scenario().fetch.function);
    std::vector<std::string_view> names;
    for (const Argument& argument : arguments.first(walkableArguments(run.scenario()))) names.push_back(argument.name);
    const auto spatial = static_cast<int>(std::ranges::count_if(arguments, &Argument::isSpatial));
    const std::size_t axes = names.size();
    if (spatial > 1) names.emplace_back("any line");
    std::size_t chosen = plot.direction == freeLine && spatial > 1 ? axes : std::min(plot.direction, axes - 1);
    ImGui::AlignTextToFramePadding();
    text("Along");
    ImGui::SameLine();
    segmented("plot.direction", names, chosen);
    plot.direction = chosen == axes ? freeLine : chosen;
    for (std::size_t end = 0; plot.direction == freeLine && end < 2; ++end) {
        ImGui::SameLine();
        ImGui::SetNextItemWidth(em(2.6F) * static_cast<float>(spatial));
        ImGui::DragScalarN(end == 0 ? "to" : "##end", ImGuiDataType_Float, plot.ends[end].data(), spatial, 0.005F,
                           nullptr, nullptr, "%.2f");
        tooltip("An end of the line, as a fraction of the texture's size");
    }
    if (plot.direction == freeLine) return;
    ImGui::SameLine();
    clippedText("through the fetch in focus. Zoom in to see the filter's steps.", palette().dim);
}

std::optional<std::size_t> soloChannel(const Evaluation& run, int solo) {
    return solo >= 0 && std::cmp_less(solo, run.outcome.components) ? std::optional<std::size_t>(solo) : std::nullopt;
}

void plotCurve(const Refetch& asked, const Curve& curve, int solo) {
    const Evaluation& run = *asked.run;
    const std::size_t components = run.outcome.components;
    const std::optional<std::size_t> alone = soloChannel(run, solo);
    std::vector<double> ys(curvePoints);
    if (run.sampler->filters() && !run.scenario().kernel.square) {
        std::ranges::transform(asked.points.view(), ys.begin(),
                               [&](const Point& point) { return run.sampler->exact(point)[alone.value_or(0)]; });
        ImPlot::SetNextLineStyle(palette().dim, 1);
        ImPlot::PlotLine("Exact", curve.positions.data(), ys.data(), curvePoints);
    }
    for (std::size_t c = 0; c < components; ++c) {
        if (alone && c != *alone) continue;
        for (std::size_t i = 0; i < curvePoints; ++i)
            ys[i] = wordValue(run.outcome.kind, curve.words[i * components + c]);
        ImPlot::SetNextLineStyle(components == 1 ? palette().accent : categoryColour(c));
        // The curve is fetched afresh, which a run in a child process leaves to the model.
        const std::string origin = run.gpu ? "GPU" : "CPU model";
        const std::string label = components == 1 ? origin : fmt::format("{} .{}", origin, "xyzw"[c]);
        ImPlot::PlotLine(label.c_str(), curve.positions.data(), ys.data(), curvePoints);
    }
}

/// The texels on the line: those of the row that the fetch reads most.
void plotTexels(const Evaluation& run, const PlotLine& plot, const Point& through, const ImPlotRange& view,
                std::size_t channel) {
    if (plot.direction == freeLine || view.Size() > 400 || channel >= run.sampler->format().channels) return;
    const Role role = argumentsOf(run.scenario().fetch.function)[plot.direction].role;
    const Footprint footprint = run.sampler->footprint(through);
    if (role == Role::Lod || role == Role::Direction || role == Role::Gradient || footprint.tapCount == 0) return;
    Tap tap = std::ranges::max(footprint.allTaps(), {}, &Tap::weight);
    const std::size_t axis = role == Role::Layer ? 2 : plot.direction;
    const auto count = static_cast<double>(run.sampler->levels()[tap.level].size[axis]);
    const double width = static_cast<double>(run.sampler->levels()[0].size[axis]) / count;
    std::vector<double> xs;
    std::vector<double> ys;
    for (auto i = static_cast<std::int64_t>(std::clamp(view.Min / width, 0.0, count));
         static_cast<double>(i) < std::min(view.Max / width, count); ++i) {
        tap.texel[axis] = i;
        xs.push_back((static_cast<double>(i) + 0.5) * width);
        ys.push_back(exactValue(run.sampler->codec(channel), run.sampler->stored(tap, channel)));
    }
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, IMPLOT_AUTO, palette().text, 0, palette().text);
    ImPlot::PlotScatter("Texels", xs.data(), ys.data(), static_cast<int>(xs.size()));
}

} // namespace

void PlotTab::startOver() {
    line_ = {};
    fitted_ = {};
    wanted_.reset();
    curve_.forget();
}

void PlotTab::keepIn(View& view) const {
    if (view.tab == Tab::Plot || line_.direction != 0) view.plotAlong = line_.direction;
    const bool hasBeenDrawn = fitted_[0] != fitted_[1];
    if (!hasBeenDrawn) view.plotRange = wanted_;
    else if (shown_ != fitted_) view.plotRange = shown_;
    if (line_.direction == freeLine) std::ranges::copy(line_.ends | std::views::join, view.plotLine.emplace().begin());
}

void PlotTab::restore(const View& view) {
    line_ = {std::min(view.plotAlong.value_or(0), freeLine)};
    for (std::size_t i = 0; view.plotLine && i < view.plotLine->size(); ++i)
        line_.ends[i / 3][i % 3] = static_cast<float>((*view.plotLine)[i]);
    fitted_ = {};
    wanted_ = view.plotRange && (*view.plotRange)[0] < (*view.plotRange)[1] ? view.plotRange : std::nullopt;
}

Curve PlotTab::curve() const { return curve_.latest() ? curve_.latest()->value.value_or(Curve()) : Curve(); }

void PlotTab::draw(const Scene& scene) {
    const std::optional<Focus> focus = scene.focus();
    if (!focus) return;
    const EvaluationPtr& run = scene.samples().evaluationPtr();
    if (readsSurface(run->scenario())) {
        paragraph("A surface has nothing between its bytes to plot. The Values tab lists what was read.",
                  palette().dim);
        return;
    }
    if (!run->sampler || !run->scenario().kernel.source.empty()) {
        paragraph(run->sampler ? "The plot follows the built-in kernel only." : "There is no texture object to plot.",
                  palette().dim);
        return;
    }
    if (line_.direction != freeLine)
        line_.direction = std::min(line_.direction, walkableArguments(run->scenario()) - 1);
    if (!scene.isFigure) drawPlotControls(line_, *run);
    else if (line_.direction != freeLine && walkableArguments(run->scenario()) > 1)
        caption(fmt::format("Through {}. The dots are the texels of the nearest row.",
                            describeFetch(run->scenario().fetch, focus->point)));
    if (!ImPlot::BeginPlot("##plot", {-1, -1},
                           ImPlotFlags_NoMenus | ImPlotFlags_NoBoxSelect |
                               (scene.isFigure ? ImPlotFlags_NoMouseText : 0)))
        return;
    const std::array<double, 2> span = naturalSpan(*run, line_.direction);
    const std::string along(
        line_.direction == freeLine
            ? "along the line"
            : argumentsOf(
                  run->scenario().fetch.function)[std::min(line_.direction, walkableArguments(run->scenario()) - 1)]
                  .name);
    ImPlot::SetupAxes(scene.isFigure ? along.c_str() : nullptr, scene.isFigure ? "value" : nullptr, 0,
                      ImPlotAxisFlags_AutoFit);
    const bool refits = std::exchange(fitted_, span) != span;
    if (refits) shown_ = std::exchange(wanted_, std::nullopt).value_or(span);
    ImPlot::SetupAxisLimits(ImAxis_X1, shown_[0], shown_[1],
                            refits || scene.isFigure ? ImPlotCond_Always : ImPlotCond_Once);
    ImPlot::SetupAxisLimitsConstraints(ImAxis_X1, -1e9, 1e9);
    ImPlot::SetupLegend(ImPlotLocation_East, ImPlotLegendFlags_Outside);
    const ImPlotRange view = ImPlot::GetPlotLimits().X;
    shown_ = {view.Min, view.Max};
    std::vector<double> xs(curvePoints);
    std::vector<Point> points(curvePoints);
    for (std::size_t i = 0; i < curvePoints; ++i) {
        xs[i] = std::lerp(view.Min, view.Max, static_cast<double>(i) / (curvePoints - 1));
        points[i] = pointOnLine(*run, line_, focus->point, xs[i]);
    }
    const auto* answer = curve_.ask({run, Shared<Point>(std::move(points))},
                                    [xs](const Refetch& asked) { return Curve{xs, asked.words()}; });
    if (answer != nullptr && answer->value) plotCurve(answer->key, *answer->value, scene.view.display.solo);
    else if (answer != nullptr) drawTag(ImPlot::GetPlotPos(), {0, 0}, capitalized(answer->error), palette().warning);
    plotTexels(*run, line_, focus->point, view, soloChannel(*run, scene.view.display.solo).value_or(0));
    markArea("plot", {ImPlot::GetPlotPos(), ImPlot::GetPlotPos() + ImPlot::GetPlotSize()});
    ImPlot::EndPlot();
}

} // namespace texelscope
