#include "ui/program/reads_view.hpp"

#include "ui/views/texel_marks.hpp"
#include "ui/views/view_support.hpp"
#include "ui/widgets/panes.hpp"

#include <cmath>

namespace texelscope {

namespace {

constexpr TexelFormat flagFormat{ScalarType::Uint8, 1};

std::string summaryOf(const SiteStudy& study) {
    const SiteFetches& fetches = study.fetches;
    const char* noun = info(fetches.site().function).readsSurface() ? "accesses" : "fetches";
    if (!fetches.isComplete())
        return fmt::format(
            "{} of the line's {} {}, with {} outside. Only those were recorded, so unread texels are not marked.",
            fetches.size(), fetches.site().count, noun, study.coverage.outside);
    return fmt::format("{} {} in launch {}: {} outside (red), and {} of {} texels never {} (striped).", fetches.size(),
                       noun, fetches.launch().number, study.coverage.outside, study.coverage.unread,
                       study.coverage.reads.size(), fetches.site().writes ? "written" : "read");
}

void outlineCell(const Canvas& canvas, const Tile& tile, std::size_t cell) {
    const std::size_t row = cell / tile.cells[0];
    ImRect rect = canvas.cellRect(tile, static_cast<double>(cell % tile.cells[0]), static_cast<double>(row));
    rect.Expand(ImMax(ImVec2(em(0.5F), em(0.5F)) - rect.GetSize(), {0, 0}) / 2);
    ImGui::GetWindowDrawList()->AddRect(rect.Min, rect.Max, IM_COL32_BLACK, 0, 0, em(0.22F));
    ImGui::GetWindowDrawList()->AddRect(rect.Min, rect.Max, IM_COL32(255, 210, 80, 255), 0, 0, em(0.1F));
}

ImVec2 canvasRoom() { return ImGui::GetContentRegionAvail() - ImVec2(0, legendHeight()); }

} // namespace

void ReadsView::update(const ProgramScene& scene) {
    const ProgramPick& pick = scene.pick;
    if (!pick.site) {
        study_.reset();
        problem_.clear();
        studies_.forget();
        return;
    }
    const ProgramDocument& program = scene.program;
    const bool isTrial =
        program.earlier() && program.earlier()->compiled == program.latest()->compiled && program.hasOverrides();
    const SiteChoice choice{program.latest(), isTrial ? program.earlier() : nullptr, *pick.site, pick.launch,
                            pick.nthFetch,    pick.thread ? (*pick.thread)[2] : 0};
    const auto* answer =
        studies_.ask(choice, [](const SiteChoice& asked) { return std::make_shared<const SiteStudy>(asked); });
    if (answer == nullptr || (answer->value && answer->value == study_)) return;
    const std::shared_ptr<const SiteStudy> before = std::exchange(study_, answer->value.value_or(nullptr));
    problem_ = answer->error;
    if (!study_) return;
    if (!before || before->coverage.reads.size() != study_->coverage.reads.size()) textureCamera_ = {};
    if (!before || before->threads.cells != study_->threads.cells) threadCamera_ = {};
    try {
        const std::optional<SourceTexels>& source = study_->texture.source;
        if (!source) refuse("the texture is too large to show");
        texels_.upload(source->format,
                       source->memory.view().first(source->statistics.samples * source->format.bytes()));
        heat_.upload({}, std::as_bytes(std::span(study_->coverage.reads)));
        unread_.upload(flagFormat, study_->unread.view());
        mostReads_ = std::max(std::ranges::max(study_->coverage.reads), 1.0F);
        if (!study_->threads.values.empty()) values_.upload(study_->threads.format, study_->threads.values.view());
        if (!study_->threads.changed.empty()) changed_.upload(flagFormat, study_->threads.changed.view());
    } catch (const UserError& error) {
        problem_ = error.what();
    }
}

std::optional<SeenFetch> ReadsView::focus(const ProgramPick& pick) const {
    if (!study_ || study_->fetches.size() == 0) return std::nullopt;
    const SiteFetches& fetches = study_->fetches;
    const ThreadNumber thread = pick.thread ? threadNumberAt(fetches.launch(), *pick.thread) : fetches[0].by;
    const auto [first, count] = fetches.ofThread(thread);
    if (count == 0 || (pick.thread && positionOf(fetches.launch(), thread) != *pick.thread)) return std::nullopt;
    return fetches[first + std::min(pick.nthFetch, count - 1)];
}

World ReadsView::placeOf(const Aim& aim) const {
    const Scenario& scenario = study_->fetches.scenario();
    // In a strip, the numbers have the middle.
    constexpr double belowNumber = 0.85;
    if (rowsAreLayers(scenario)) return {aim.x, static_cast<double>(aim.slice) + belowNumber};
    return {aim.x, study_->texture.source->levels[0].size[1] == 1 ? belowNumber : aim.y};
}

void ReadsView::drawDots(const Canvas& canvas, std::int64_t slice) const {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    // Small enough for the texture to show between them.
    const float spacing = std::sqrt(canvas.area().GetArea() / static_cast<float>(study_->dots.size() + 1));
    const float radius = std::clamp(spacing / 14, 0.5F, em(0.15F));
    ImRect reach = canvas.area();
    reach.Expand(-em(0.3F));
    for (const Aim& aim : study_->dots) {
        if ((slice >= 0 && aim.slice != slice) || (showsHeat_ != 0 && !aim.isOutside)) continue;
        ImVec2 at = canvas.toScreen(placeOf(aim));
        // Those far outside gather at the rim, unless the user has zoomed in on something else.
        if (aim.isOutside && textureCamera_.span == 0) at = ImClamp(at, reach.Min, reach.Max);
        if (!canvas.area().Contains(at)) continue;
        const ImVec2 half(radius + (aim.isOutside ? 1.0F : 0), radius + (aim.isOutside ? 1.0F : 0));
        draw.AddRectFilled(at - half - ImVec2(1, 1), at + half + ImVec2(1, 1), IM_COL32(0, 0, 0, 170));
        draw.AddRectFilled(at - half, at + half, aim.isOutside ? IM_COL32(255, 80, 70, 255) : IM_COL32_WHITE);
    }
}

void ReadsView::pickNearest(const ProgramScene& scene, const World& place, std::int64_t slice) const {
    const SiteFetches& fetches = study_->fetches;
    double nearest = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < fetches.size(); ++i) {
        const SeenFetch fetch = fetches[i];
        const Aim aim = fetches.aimOf(fetch.point);
        const auto [x, y] = placeOf(aim);
        const double distance = (x - place[0]) * (x - place[0]) + (y - place[1]) * (y - place[1]);
        if ((slice >= 0 && aim.slice != slice) || !(distance < nearest)) continue;
        nearest = distance;
        scene.pick.thread = positionOf(fetches.launch(), fetch.by);
        scene.pick.nthFetch = i - fetches.ofThread(fetch.by).first;
    }
}

void ReadsView::drawTexture(const ProgramScene& scene, ImVec2 size) {
    const SiteFetches& fetches = study_->fetches;
    const SourceTexels& source = *study_->texture.source;
    const std::optional<SeenFetch> fetch = focus(scene.pick);
    const Footprint footprint = fetch && fetches.sampler() ? fetches.sampler()->footprint(fetch->point) : Footprint();
    if (fetch && std::exchange(followed_, fetch->point) != fetch->point) {
        level_ = footprint.level.level;
        slice_ = static_cast<std::size_t>(footprint.tapCount > 0 && level_ > 0
                                              ? std::max<std::int64_t>(footprint.taps[0].texel[2], 0)
                                              : fetches.aimOf(fetch->point).slice);
    }
    const bool layersAsRows = rowsAreLayers(fetches.scenario());
    level_ = std::min(level_, source.levels.size() - 1);
    const Level& level = source.levels[level_];
    const std::size_t slices = layersAsRows ? 1 : level.size[2];
    slice_ = std::min(slice_, slices - 1);

    ImGui::BeginChild("texture", size, 0, unscrolled);
    ImGui::AlignTextToFramePadding();
    text("Texture", palette().dim);
    ImGui::SameLine();
    if (fetches.size() > 0) segmented("reads.mode", std::to_array<std::string_view>({"points", "heat"}), showsHeat_);
    else ImGui::Dummy({0, 0});
    scrubber("reads.level", level_, source.levels.size(), fmt::format("level {}", level_), em(5));
    scrubber("reads.slice", slice_, slices, sliceName(fetches.scenario(), slice_), em(7));

    const Extent base = source.levels[0].size;
    const std::size_t rows = layersAsRows ? 2 : 1;
    const Tile tile{{0, 0},
                    {static_cast<double>(base[0]), static_cast<double>(base[rows])},
                    {level.size[0], level.size[rows]},
                    level.index(0, 0, std::min(slice_, level.size[2] - 1)),
                    slice_,
                    static_cast<std::size_t>(&level - source.levels.data())};
    CanvasOptions options{.to = tile.to, .strip = base[1] == 1};
    for (std::size_t axis = 0; axis < (options.strip ? 1U : 2U); ++axis) {
        options.from[axis] = std::max(study_->coverage.lowest[axis], -tile.to[axis] / 2);
        options.to[axis] = std::min(study_->coverage.highest[axis], 1.5 * tile.to[axis]);
    }
    const bool heat = showsHeat_ != 0 && fetches.size() > 0;
    const Picture picture = heat ? Picture{.image = &heat_,
                                           .range = {0, mostReads_},
                                           .display = {.map = ColourMap::Plasma, .markZero = fetches.isComplete()}}
                                 : Picture{.image = &texels_,
                                           .range = rangeOf(source.statistics, {}),
                                           .affected = fetches.isComplete() ? &unread_ : nullptr,
                                           .affectedByCell = true};
    {
        const Canvas canvas("reads.texture", canvasRoom(), textureCamera_, options);
        const Canvas::CellValues counts = [&](std::size_t texel) {
            return std::array<double, 4>{study_->coverage.reads[texel]};
        };
        canvas.drawTile(scene.renderer, tile, picture, heat ? counts : texelValuesIn(source.memory, source.format));
        markArea("reads.tile", {canvas.toScreen(tile.from), canvas.toScreen(tile.to)});
        const std::int64_t shownSlice = slices > 1 && level_ == 0 ? static_cast<std::int64_t>(slice_) : -1;
        drawDots(canvas, shownSlice);
        if (footprint.tapCount > 0) drawFootprint(canvas, *fetches.sampler(), tile, footprint);
        if (canvas.clicked()) pickNearest(scene, *canvas.mouse(), shownSlice);
    }
    drawLegend(picture.range, picture.display, picture.image->format().channels);
    ImGui::EndChild();
}

void ReadsView::drawThreads(const ProgramScene& scene, ImVec2 size) {
    const ThreadPicture& threads = study_->threads;
    ProgramPick& pick = scene.pick;
    ImGui::BeginChild("threads", size, 0, unscrolled);
    ImGui::AlignTextToFramePadding();
    text("Values by thread", palette().dim);
    tooltip("A thread is at blockIdx * blockDim + threadIdx. One that made no fetch here is black, and so is a NaN");
    std::size_t z = pick.thread ? (*pick.thread)[2] : 0;
    const std::size_t shownZ = z;
    scrubber("reads.threadSlice", z, threads.slices, fmt::format("z {}", z), em(5));
    if (z != shownZ) pick.thread = Extent{pick.thread.value_or(Extent())[0], pick.thread.value_or(Extent())[1], z};
    if (!threads.changed.empty()) {
        ImGui::SameLine();
        toggleButton(fmt::format("{} changed###changed", shortCount(threads.changedCount)), marksChanges_,
                     "Stripes the threads whose value differs from that with the source's own descriptor");
        markItem("reads.changed", std::to_string(threads.changedCount));
    }
    const Tile tile{.to = {static_cast<double>(threads.cells[0]), static_cast<double>(threads.cells[1])},
                    .cells = threads.cells};
    const Picture picture{.image = &values_,
                          .range = rangeOf(threads.statistics, {}),
                          .display = {.markNan = false},
                          .affected = marksChanges_ && !threads.changed.empty() ? &changed_ : nullptr,
                          .affectedByCell = true};
    {
        const Canvas canvas(
            "reads.threads", canvasRoom(), threadCamera_,
            {.to = tile.to, .strip = threads.cells[1] == 1, .rulers = threads.cells[0] == threads.width});
        canvas.drawTile(scene.renderer, tile, picture, texelValuesIn(threads.values, threads.format));
        markArea("reads.threadTile", {canvas.toScreen(tile.from), canvas.toScreen(tile.to)});
        if (const auto cell = canvas.clicked() ? tile.cellAt(*canvas.mouse()) : std::nullopt) {
            const std::size_t index = (*cell)[1] * threads.cells[0] + (*cell)[0];
            pick.thread = Extent{index % threads.width, index / threads.width, z};
        }
        if (const std::optional<SeenFetch> fetch = focus(pick))
            outlineCell(canvas, tile, threads.cellOf(positionOf(study_->fetches.launch(), fetch->by)));
    }
    drawLegend(picture.range, picture.display, threads.format.channels);
    ImGui::EndChild();
}

void ReadsView::draw(const ProgramScene& scene) {
    if (!study_ || !problem_.empty()) {
        if (!problem_.empty()) paragraph(fmt::format("This line cannot be shown: {}.", problem_), palette().warning);
        else if (!scene.pick.site && scene.program.latest())
            paragraph(scene.result.trace.sites.empty() ? "No texture or surface was accessed."
                                                       : "Nothing fetched from this texture.",
                      palette().dim);
        return;
    }
    if (wantsFit()) textureCamera_ = threadCamera_ = {};
    const std::string summary =
        scene.result.trace.captured
            ? "A capture sees the texels, but no fetch. `texelscope check` shows where the source reads."
            : summaryOf(*study_);
    caption(summary);
    markItem("reads.summary", summary);
    ImVec2 room = ImGui::GetContentRegionAvail();
    if (study_->threads.values.empty()) {
        drawTexture(scene, room);
        return;
    }
    const bool stacks = study_->texture.source->levels[0].size[1] == 1 && study_->threads.cells[1] == 1;
    const ImVec2 gap = ImGui::GetStyle().ItemSpacing;
    room = ImFloor(stacks ? ImVec2(room.x, (room.y - gap.y) / 2) : ImVec2((room.x - gap.x) / 2, room.y));
    drawTexture(scene, room);
    if (!stacks) ImGui::SameLine();
    drawThreads(scene, room);
}

} // namespace texelscope
