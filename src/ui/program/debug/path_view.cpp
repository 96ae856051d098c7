#include "ui/program/debug/path_view.hpp"

#include "scenario/plan/call.hpp"
#include "trace/scenarios.hpp"
#include "ui/program/fetch_pane.hpp"
#include "ui/views/fetch/fetch_steps.hpp"
#include "ui/views/texel_marks.hpp"
#include "ui/views/view_support.hpp"
#include "ui/widgets/handle.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

Evaluation textureWith(const TextureSetup& setup, const StepFetch& fetch, const Buffer& contents) {
    const Trace trace{.textures = {{.status = std::string(successStatus), .setup = setup}}};
    const TracedSite site{.function = fetch.function,
                          .type = fetch.type,
                          .component = fetch.component,
                          .boundaryMode = fetch.boundaryMode,
                          .count = 1,
                          .fetches = {{.words = fetch.words}}};
    Evaluation texture{{scenarioOf(trace, site, contents)}};
    prepareInspection(texture);
    return texture;
}

} // namespace

void PathView::update(const ProgramScene& scene, const ThreadSession& session) {
    const ThreadRun& run = *session.run();
    if (const std::pair now(session.run(), session.state().step.number); std::exchange(updatedFor_, now) != now) {
        current_ = *fetchAround(run, session.state());
        line_ = run.lineOf(current_.step == now.second ? session.state() : run.stateAt(current_.step));
    }
    const StepFetch& fetch = current_.fetch;
    const question::Steps::UsedTexture& used = run.facts().textures[fetch.texture];
    answer_ = textures_.ask({scene.program.debugger(), session.launch(), used.handle, fetch.function, fetch.type,
                             fetch.component, fetch.boundaryMode},
                            [setup = used.setup, fetch](const Key& key, const std::stop_token& stop) {
                                return std::make_shared<const Evaluation>(
                                    textureWith(setup, fetch, key.debugger->texels(key.launch, key.handle, stop)));
                            });
    const TexturePtr before = std::exchange(texture_, answer_ != nullptr ? answer_->value.value_or(nullptr) : nullptr);
    if (!texture_ || texture_ == before) return;
    canvas_.camera = {};
    failure_.clear();
    try {
        uploadTexels(texels_, *texture_);
    } catch (const UserError& error) {
        failure_ = error.what();
    }
}

bool PathView::drawUnlessReady() const {
    if (!isAnswered(answer_, "path")) return false;
    if (!failure_.empty()) paragraph(capitalized(failure_) + ".", palette().warning);
    return failure_.empty();
}

void PathView::drawPath(const ProgramScene& scene, const ThreadSession& session) {
    const ThreadRun& run = *session.run();
    ImGui::AlignTextToFramePadding();
    heading(fmt::format("Its {} {}", shortCount(run.fetchCount()), run.fetchCount() == 1 ? "fetch" : "fetches"));
    markItem("path.count", std::to_string(run.fetchCount()));
    tooltip(run.path().size() < run.fetchCount()
                ? fmt::format("The path has {} of them. Click one to go there", run.path().size())
                : "Click one to go there");
    if (!drawUnlessReady()) return;
    const Evaluation& texture = *texture_;
    const AimFinder aims(texture.scenario(), texture.sampler.get());
    const Point point = current_.fetch.point();
    const Footprint footprint = texture.sampler ? texture.sampler->footprint(point) : Footprint();
    canvas_.follow(point, footprint, aims.aimOf(point));
    const Tile tile = canvas_.chooseTile("path", texture);
    if (wantsFit()) canvas_.camera = {};
    const auto isOnPath = [&](const StepFetch& fetch) {
        return fetch.texture == current_.fetch.texture && fetch.function == current_.fetch.function;
    };
    // In grey, so that the path stands out, and no colour is taken for that of the picture beside it.
    const Picture picture{
        .image = &texels_, .range = rangeOf(texture.source->statistics, {}), .display = {.map = ColourMap::Grey}};
    {
        // With room for the fetches that aim a little outside.
        CanvasOptions options{.to = tile.to, .strip = texture.source->levels[0].size[1] == 1};
        for (const PathFetch& one : run.path()) {
            if (!isOnPath(one.fetch)) continue;
            const World place = TextureCanvas::placeOf(texture, aims.aimOf(one.fetch.point()));
            for (std::size_t axis = 0; axis < place.size(); ++axis) {
                options.from[axis] = std::max(std::min(options.from[axis], place[axis]), -tile.to[axis] / 2);
                options.to[axis] = std::min(std::max(options.to[axis], place[axis]), 1.5 * tile.to[axis]);
            }
        }
        const Canvas canvas("path", ImGui::GetContentRegionAvail() - ImVec2(0, legendHeight()), canvas_.camera,
                            options);
        canvas.drawTile(scene.renderer, tile, picture, texelValuesIn(texture.source->memory, texture.source->format));
        ImDrawList& draw = *ImGui::GetWindowDrawList();
        std::optional<ImVec2> last;
        std::pair<float, std::optional<std::uint64_t>> nearest{em(1.5F) * em(1.5F), std::nullopt};
        std::size_t drawn = 0;
        for (const auto& [step, fetch] : run.path()) {
            if (!isOnPath(fetch)) continue;
            const Aim aim = aims.aimOf(fetch.point());
            const ImVec2 at = canvas.toScreen(TextureCanvas::placeOf(texture, aim));
            const float strength = canvas_.shows(aim) ? 1 : 0.3F;
            const ImU32 colour = packed(aim.isOutside ? palette().error : ImVec4(0.25F, 0.75F, 1, 1),
                                        strength * (step > current_.step ? 0.5F : 1));
            if (const std::optional<ImVec2> from = std::exchange(last, at)) draw.AddLine(*from, at, colour, em(0.07F));
            draw.AddRectFilled(at - ImVec2(1.5F, 1.5F), at + ImVec2(1.5F, 1.5F), colour);
            nearest = std::min(nearest, {ImLengthSqr(at - ImGui::GetMousePos()), step});
            ++drawn;
        }
        markArea("path.points", canvas.area(), std::to_string(drawn));
        if (footprint.tapCount > 0) drawFootprint(canvas, *texture.sampler, tile, footprint);
        draw.AddCircle(canvas.toScreen(TextureCanvas::placeOf(texture, aims.aimOf(point))), em(0.35F), pickedColour, 0,
                       em(0.1F));
        if (canvas.clicked()) ThreadSession::go(scene, nearest.second);
    }
    drawLegend(picture.range, picture.display, texture.source->format.channels);
}

void PathView::drawTexelLinks(const ProgramScene& scene, const ThreadSession& session) const {
    const question::Steps::UsedTexture& used = session.run()->facts().textures[current_.fetch.texture];
    const BufferFacts* const buffer = session.run()->launch().bufferHolding(used.address);
    if (!texture_->sampler || buffer == nullptr || current_.fetch.writes) return;
    const Sampler& sampler = *texture_->sampler;
    const StorageFormat storage = storageOf(texture_->scenario());
    const Footprint footprint = sampler.footprint(current_.fetch.point());
    const FontScope small(fonts().text, 0.86F);
    std::vector<std::size_t> offsets;
    for (const Tap& tap : footprint.allTaps()) {
        if (!tap.used || tap.isBorder() || (tap.weight == 0 && !info(current_.fetch.function).gathers)) continue;
        const std::size_t offset =
            used.address - buffer->address +
            offsetOfTap(tap, storage, sampler.levels(), used.setup.resource.pitchInBytes.value_or(0));
        if (std::ranges::count(offsets, offset) > 0 || offset + storage.blockBytes > buffer->bytes) continue;
        if (offsets.empty()) text("Who wrote", palette().dim);
        const Extent& size = sampler.levels()[0].size;
        const std::string label = fmt::format("({})##{}",
                                              fmt::join(std::span(tap.texel).first(size[2] > 1   ? 3
                                                                                   : size[1] > 1 ? 2
                                                                                                 : 1),
                                                        ", "),
                                              offset);
        sameLineIfFits(ImGui::CalcTextSize(label.c_str(), nullptr, true).x);
        if (ImGui::TextLink(label.c_str()))
            scene.followRead({buffer->id, offset, storage.blockBytes}, session.launch(), {});
        markItem(fmt::format("fetch.follow.{}", offsets.size()));
        offsets.push_back(offset);
    }
}

void PathView::drawFetch(const ProgramScene& scene, const ThreadSession& session) {
    const std::uint64_t step = session.state().step.number;
    const StepFetch& fetch = current_.fetch;
    ImGui::AlignTextToFramePadding();
    heading(current_.step == step ? "This fetch" : current_.step < step ? "Its last fetch" : "Its first fetch");
    ImGui::SameLine();
    if (scene.lineLink("fetch.line", line_)) ThreadSession::go(scene, current_.step);
    chooseComponent(componentsOf(fetch.type), component_);
    if (!texture_) {
        drawCall(callTextOf(fetch));
        return;
    }
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.1F));
    drawTexelLinks(scene, session);
    explainFetch(*texture_, fetch.writes, fetch.point(), fetch.value, component_);
    ImGui::PopStyleVar();
}

} // namespace texelscope
