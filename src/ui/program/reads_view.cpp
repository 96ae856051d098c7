#include "ui/program/reads_view.hpp"

#include "ui/views/texel_marks.hpp"
#include "ui/views/view_support.hpp"
#include "ui/widgets/panes.hpp"

#include <cmath>
#include <fmt/ranges.h>
#include <ranges>

namespace texelscope {

namespace {

constexpr TexelFormat flagFormat{ScalarType::Uint8, 1};

ImVec2 canvasRoom() { return ImGui::GetContentRegionAvail() - ImVec2(0, legendHeight()); }

} // namespace

ReadsView::Replayed ReadsView::replayFor(const ProgramScene& scene, const SiteChoice& choice) {
    const auto& last = studies_.latest();
    const bool isSameSite = last && last->value && last->key.run == choice.run && last->key.site == choice.site &&
                            last->key.launch == choice.launch;
    const std::shared_ptr<Debugger> debugger = scene.program.debugger();
    whyOnlySome_ = "Only those were recorded";
    if (!isSameSite || (*last->value)->fetches.isComplete() || !debugger) {
        replays_.forget();
        return nullptr;
    }
    // Counting takes longer than the launch, so it waits until the user looks here.
    if (scene.pick.tab != ProgramTab::Reads) {
        if (!last->key.replayed) replays_.forget();
        return last->key.nthFetch == choice.nthFetch ? last->key.replayed : nullptr;
    }
    const auto* const answer =
        replays_.ask({debugger, choice.run, choice.site, (*last->value)->fetches.launch().number, choice.nthFetch},
                     [](const ReplayKey& key, const std::stop_token& stop) {
                         return std::make_shared<const question::Fetches::Answer>(key.debugger->fetches(
                             key.launch, key.run->result.trace.sites[key.site], key.nthFetch, stop));
                     });
    whyOnlySome_ =
        answer == nullptr ? "The others are being replayed" : "The others cannot be replayed: " + answer->error;
    return answer != nullptr ? answer->value.value_or(nullptr) : nullptr;
}

std::string ReadsView::summary() const {
    const SiteFetches& fetches = study_->fetches;
    const Coverage& coverage = study_->coverage;
    const char* noun = info(fetches.site().function).readsSurface() ? "accesses" : "fetches";
    if (!study_->coversAll)
        return fmt::format("{} of the line's {} {}, with {} outside. {}, so unread texels are not marked.",
                           fetches.size(), fetches.site().count, noun, coverage.outside, printable(whyOnlySome_));
    return fmt::format("{} {} in launch {}: {} outside (red), and {} of {} texels never {} (striped).",
                       coverage.fetches, noun, fetches.launch().number, coverage.outside, coverage.unread,
                       coverage.reads.size(), fetches.site().writes ? "written" : "read");
}

std::pair<ValueRange, ValueRange> ReadsView::ranges() const {
    const double scale = sourceScale(study_->texture);
    ComponentStatistics both;
    const auto add = [&](const Statistics& statistics, double factor) {
        constexpr std::size_t shownChannels = 3;
        for (const ComponentStatistics& channel : statistics.components | std::views::take(shownChannels))
            both.merge({channel.min * factor, channel.max * factor});
    };
    add(study_->texture.source->statistics, scale);
    add(study_->threads.statistics, 1);
    const ValueRange range = rangeOf({.components = {both}}, {});
    return {{range[0] / static_cast<float>(scale), range[1] / static_cast<float>(scale)}, range};
}

void ReadsView::update(const ProgramScene& scene) {
    takeStudy(scene);
    focus_ = findFocus(scene);
}

void ReadsView::takeStudy(const ProgramScene& scene) {
    const ProgramPick& pick = scene.pick;
    if (!pick.site) {
        study_.reset();
        problem_.clear();
        studies_.forget();
        replays_.forget();
        return;
    }
    const ProgramDocument& program = scene.program;
    const bool isTrial =
        program.earlier() && program.earlier()->compiled == program.latest()->compiled && program.hasOverrides();
    SiteChoice choice{program.latest(), isTrial ? program.earlier() : nullptr, *pick.site, pick.launch,
                      pick.nthFetch,    pick.thread ? (*pick.thread)[2] : 0};
    choice.replayed = replayFor(scene, choice);
    const auto* answer =
        studies_.ask(choice, [](const SiteChoice& asked) { return std::make_shared<const SiteStudy>(asked); });
    if (answer == nullptr || (answer->value && answer->value == study_)) return;
    const std::shared_ptr<const SiteStudy> before = std::exchange(study_, answer->value.value_or(nullptr));
    problem_ = answer->error;
    if (!study_) return;
    if (!before || before->coverage.reads.size() != study_->coverage.reads.size()) texture_.camera = {};
    if (!before || before->threads.cells != study_->threads.cells) threadCamera_ = {};
    try {
        uploadTexels(texels_, study_->texture);
        heat_.upload({ScalarType::Uint32}, std::as_bytes(study_->coverage.reads.view()));
        unread_.upload(flagFormat, study_->unread.view());
        mostReads_ = static_cast<float>(std::max(std::ranges::max(study_->coverage.reads.view()), 1U));
        if (!study_->threads.values.empty()) values_.upload(study_->threads.format, study_->threads.values.view());
        if (!study_->threads.changed.empty()) changed_.upload(flagFormat, study_->threads.changed.view());
    } catch (const UserError& error) {
        problem_ = error.what();
    }
}

std::optional<SeenFetch> ReadsView::findFocus(const ProgramScene& scene) {
    const ProgramPick& pick = scene.pick;
    isFocusOnItsWay_ = false;
    if (!study_ || study_->fetches.size() == 0) return std::nullopt;
    const SiteFetches& fetches = study_->fetches;
    const ThreadNumber thread = pick.thread ? threadNumberAt(fetches.launch(), *pick.thread) : fetches[0].by;
    if (pick.thread && !std::ranges::equal(*pick.thread, threadSidesOf(fetches.launch()), std::less()))
        return std::nullopt;
    if (const auto debugger = scene.program.debugger();
        debugger && !fetches.isComplete() && pick.thread && pick.tab == ProgramTab::Reads) {
        const auto* const answer = threads_.ask(
            {debugger, fetches.launch().number, *pick.thread}, [](const auto& key, const std::stop_token& stop) {
                return std::get<0>(key)->thread(std::get<1>(key), std::get<2>(key), stop);
            });
        isFocusOnItsWay_ = answer == nullptr;
        const std::tuple key(answer != nullptr ? answer->value.value_or(nullptr) : nullptr, study_, pick.nthFetch);
        if (std::exchange(replayedFocusKey_, key) != key)
            replayedFocus_ =
                std::get<0>(key) ? nthFetchAt(*std::get<0>(key), fetches.site(), pick.nthFetch) : std::nullopt;
        return replayedFocus_ ? std::optional(SeenFetch{thread, 0, replayedFocus_->point(), replayedFocus_->value})
                              : std::nullopt;
    }
    const auto [first, count] = fetches.ofThread(thread);
    if (count == 0) return std::nullopt;
    return fetches[first + std::min(pick.nthFetch, count - 1)];
}

void ReadsView::drawDots(const Canvas& canvas, const Tile& tile) const {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImRect covered(canvas.toScreen(tile.from), canvas.toScreen(tile.to));
    // So few and so small that the texture shows between them.
    const float pixelsForEach = em(0.8F) * em(0.8F);
    const auto most = static_cast<std::size_t>(std::max(covered.GetArea() / pixelsForEach, 64.0F));
    ImRect reach = canvas.area();
    reach.Expand(-em(0.3F));
    std::size_t all = 0;
    for (const Shared<Aim>& dots :
         {showsHeat_ != 0 ? Shared<Aim>() : study_->coverage.dotsInside, study_->coverage.dotsOutside}) {
        const float half = dots.size() < most / 4 ? em(0.13F) : 0.6F;
        for (std::size_t count = 0; const Aim& aim : dots.view()) {
            if (!texture_.shows(aim)) continue;
            if (++count > most) break;
            ImVec2 at = canvas.toScreen(TextureCanvas::placeOf(study_->texture, aim));
            // Those far outside gather at the rim, unless the user has zoomed in on something else.
            if (aim.isOutside && texture_.camera.span == 0) at = ImClamp(at, reach.Min, reach.Max);
            if (!canvas.area().Contains(at)) continue;
            const ImVec2 size = ImVec2(half, half) + ImVec2(1, 1) * (aim.isOutside ? 1.0F : 0);
            draw.AddRectFilled(at - size - ImVec2(1, 1), at + size + ImVec2(1, 1), IM_COL32(0, 0, 0, 110));
            draw.AddRectFilled(at - size, at + size, aim.isOutside ? IM_COL32(255, 80, 70, 255) : IM_COL32_WHITE);
            ++all;
        }
    }
    markArea("reads.dots", covered, std::to_string(all));
}

void ReadsView::pickNearest(const ProgramScene& scene, const World& place) const {
    const SiteFetches& fetches = study_->fetches;
    double nearest = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < fetches.size(); ++i) {
        const SeenFetch fetch = fetches[i];
        const Aim aim = fetches.aimOf(fetch.point);
        const auto [x, y] = TextureCanvas::placeOf(study_->texture, aim);
        const double distance = (x - place[0]) * (x - place[0]) + (y - place[1]) * (y - place[1]);
        if (!texture_.shows(aim) || !(distance < nearest)) continue;
        nearest = distance;
        scene.pick.thread = positionOf(fetches.launch(), fetch.by);
        // A sample does not say which of its thread's fetches it is.
        if (fetches.isComplete()) scene.pick.nthFetch = i - fetches.ofThread(fetch.by).first;
    }
}

void ReadsView::drawTexture(const ProgramScene& scene, ImVec2 size) {
    const SiteFetches& fetches = study_->fetches;
    const SourceTexels& source = *study_->texture.source;
    const Footprint footprint = focus_ && fetches.sampler() ? fetches.sampler()->footprint(focus_->point) : Footprint();
    if (focus_) texture_.follow(focus_->point, footprint, fetches.aimOf(focus_->point));

    ImGui::BeginChild("texture", size, 0, unscrolled);
    ImGui::AlignTextToFramePadding();
    text("Texture", palette().dim);
    ImGui::SameLine();
    if (fetches.size() > 0) segmented("reads.mode", std::to_array<std::string_view>({"points", "heat"}), showsHeat_);
    else ImGui::Dummy({0, 0});
    const Tile tile = texture_.chooseTile("reads", study_->texture);
    CanvasOptions options{.to = tile.to, .strip = source.levels[0].size[1] == 1};
    for (std::size_t axis = 0; axis < (options.strip ? 1U : 2U); ++axis) {
        options.from[axis] = std::max(study_->coverage.lowest[axis], -tile.to[axis] / 2);
        options.to[axis] = std::min(study_->coverage.highest[axis], 1.5 * tile.to[axis]);
    }
    const bool heat = showsHeat_ != 0 && fetches.size() > 0;
    const Picture picture = heat ? Picture{.image = &heat_,
                                           .range = {0, mostReads_},
                                           .display = {.map = ColourMap::Plasma, .markZero = study_->coversAll}}
                                 : Picture{.image = &texels_,
                                           .range = ranges().first,
                                           .affected = study_->coversAll ? &unread_ : nullptr,
                                           .affectedByCell = true};
    {
        const Canvas canvas("reads.texture", canvasRoom(), texture_.camera, options);
        const Canvas::CellValues counts = [&](std::size_t texel) {
            return std::array<double, 4>{static_cast<double>(study_->coverage.reads[texel])};
        };
        canvas.drawTile(scene.renderer, tile, picture, heat ? counts : texelValuesIn(source.memory, source.format));
        markArea("reads.tile", {canvas.toScreen(tile.from), canvas.toScreen(tile.to)});
        drawDots(canvas, tile);
        if (footprint.tapCount > 0) drawFootprint(canvas, *fetches.sampler(), tile, footprint);
        if (canvas.clicked()) pickNearest(scene, *canvas.mouse());
    }
    drawLegend(picture.range, picture.display, picture.image->format().channels);
    markItem("reads.texture.range", fmt::to_string(fmt::join(picture.range, " ")));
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
                          .range = ranges().second,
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
        if (focus_) {
            const std::size_t cell = threads.cellOf(positionOf(study_->fetches.launch(), focus_->by));
            outlineCell(canvas, tile, cell % tile.cells[0], cell / tile.cells[0]);
        }
    }
    drawLegend(picture.range, picture.display, threads.format.channels);
    markItem("reads.threads.range", fmt::to_string(fmt::join(picture.range, " ")));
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
    if (wantsFit()) texture_.camera = threadCamera_ = {};
    const std::string shown =
        scene.result.trace.captured
            ? "A capture sees the texels, but no fetch. `texelscope check` shows where the source reads."
            : summary();
    caption(shown);
    markItem("reads.summary", shown);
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
