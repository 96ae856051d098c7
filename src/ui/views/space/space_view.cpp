#include "ui/views/space/space_view.hpp"

#include "model/unit/cubemap.hpp"
#include "scenario/data/data_source.hpp"
#include "ui/views/result_view.hpp"
#include "ui/views/transform_handles.hpp"
#include "ui/views/view_support.hpp"
#include "ui/widgets/handle.hpp"

#include <cmath>
#include <numbers>

namespace texelscope {

namespace {

using SpaceKind = SpacePicture::Kind;

void orbit(Pose& pose, const ImRect& area) {
    const ImGuiIO& io = ImGui::GetIO();
    constexpr double degreesPerEm = 7;
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
        pose.yaw -= degreesPerEm * io.MouseDelta.x / em();
        pose.pitch = std::clamp(pose.pitch + degreesPerEm * io.MouseDelta.y / em(), -90.0, 90.0);
    } else if (ImGui::IsItemActive() && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        pose.pan += io.MouseDelta / area.GetHeight();
    }
    if (!ImGui::IsItemHovered() || io.MouseWheel == 0) return;
    const double zoom = std::clamp(pose.zoom * std::pow(1.25, io.MouseWheel), 0.3, 300.0);
    const ImVec2 anchor = (io.MousePos - area.GetCenter()) / area.GetHeight();
    pose.pan = anchor + (pose.pan - anchor) * static_cast<float>(zoom / pose.zoom);
    pose.zoom = zoom;
}

/// The rest of the window, but for a legend.
ImRect orbitedArea(Pose& pose) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImRect area(corner,
                      corner + ImMax(ImGui::GetContentRegionAvail() - ImVec2(0, legendHeight()), {em(3), em(3)}));
    ImGui::SetNextItemAllowOverlap();
    ImGui::InvisibleButton("space", area.GetSize(), ImGuiButtonFlags_MouseButtonMask_);
    markArea("space", area);
    orbit(pose, area);
    return area;
}

/// Calls `edge` with the two ends of each of a box's edges.
void forEachEdge(const Vector3& from, const Vector3& to,
                 const std::function<void(const Vector3&, const Vector3&)>& edge) {
    const auto corner = [&](unsigned bits) {
        return Vector3{((bits & 1) != 0 ? to : from)[0], ((bits & 2) != 0 ? to : from)[1],
                       ((bits & 4) != 0 ? to : from)[2]};
    };
    for (unsigned bits = 0; bits < 8; ++bits) {
        for (const unsigned axis : {1U, 2U, 4U}) {
            if ((bits & axis) == 0) edge(corner(bits), corner(bits | axis));
        }
    }
}

void drawBox(const Projection& projection, bool isLayered, SpaceKind kind) {
    const Vector3& box = projection.box;
    ImRect covered(projection.onScreen({}), projection.onScreen({}));
    forEachEdge({}, box, [&](const Vector3& a, const Vector3& b) {
        ImGui::GetWindowDrawList()->AddLine(projection.onScreen(a), projection.onScreen(b),
                                            packed(palette().dim, 0.7F));
        covered.Add(projection.onScreen(b));
    });
    markArea("space.box", covered);
    const FontScope small(fonts().text, 0.86F);
    const ImVec2 centre = projection.onScreen(plus({}, box, 0.5));
    for (std::size_t axis = 0; axis < box.size() && kind != SpaceKind::Cube; ++axis) {
        // Of the four edges along this axis, the lowest on screen is clear of the body. An upright axis takes the
        // leftmost.
        Vector3 unit{};
        unit[axis] = 1;
        const Vector3 seen = projection.toScreen.along(unit);
        const bool isUpright = std::abs(seen[1]) > 2 * std::abs(seen[0]);
        ImVec2 best = centre;
        forEachEdge({}, box, [&](const Vector3& a, const Vector3& b) {
            const ImVec2 middle = projection.onScreen(plus({}, plus(a, b), 0.5));
            if (a[axis] != b[axis] && (isUpright ? middle.x < best.x : middle.y > best.y)) best = middle;
        });
        const std::string name = axis == 2 && isLayered ? "layers" : std::string(1, "xyz"[axis]);
        drawTag(best + (isUpright ? ImVec2(-em(0.4F), 0) : ImVec2(best.x < centre.x ? -em() : em(), em(0.7F))),
                {isUpright ? 1 : 0.5F, isUpright ? 0.5F : 0}, fmt::format("{}: {}", name, box[axis]), palette().dim);
    }
}

void nameFaces(const Projection& projection) {
    const FontScope small(fonts().text, 0.86F);
    for (std::size_t face = 0; face < facesPerCube; ++face) {
        Vector3 out{};
        out[face / 2] = face % 2 == 0 ? 1 : -1;
        if (projection.turn.along(out)[2] > -0.15) continue;
        const Vector3 middle = plus(plus({}, projection.box, 0.5), out, projection.box[0] / 2);
        const Vector3 beyond = plus(middle, out, projection.box[0] * 0.3);
        const std::string name = fmt::format("{}{}", face % 2 == 0 ? '+' : '-', "xyz"[face / 2]);
        drawContrastLine(projection.onScreen(middle), projection.onScreen(beyond));
        drawTag(projection.onScreen(beyond), {0.5F, 0.5F}, name);
        markArea("space.face" + name, {projection.onScreen(middle), projection.onScreen(middle)});
    }
}

void drawPlace(ImVec2 at) {
    ImGui::GetWindowDrawList()->AddCircleFilled(at, em(0.25F), IM_COL32_BLACK);
    ImGui::GetWindowDrawList()->AddCircleFilled(at, em(0.17F), pickedColour);
    markArea("space.place", {at, at});
}

Vector3 onCube(const Projection& projection, const FacePoint& point) {
    return plus({}, plus(directionOf(point), {1, 1, 1}), projection.box[0] / 2);
}

void drawTapsInSpace(const Projection& projection, const Evaluation& run, SpaceKind kind, const Point& point) {
    const Footprint footprint = run.sampler->footprint(point);
    std::size_t drawn = 0;
    const auto line = [&](const Vector3& a, const Vector3& b) {
        drawContrastLine(projection.onScreen(a), projection.onScreen(b));
    };
    for (const Tap& tap : footprint.allTaps()) {
        if (tap.isBorder() || tap.level != footprint.level.level) continue;
        const Extent size = run.sampler->levels()[tap.level].size;
        Vector3 from{};
        Vector3 to{};
        for (std::size_t axis = 0; axis < size.size(); ++axis) {
            from[axis] = static_cast<double>(tap.texel[axis]) / static_cast<double>(size[axis]) * projection.box[axis];
            to[axis] = from[axis] + projection.box[axis] / static_cast<double>(size[axis]);
        }
        if (kind == SpaceKind::Layers) from[2] = to[2] = from[2] + 0.5;
        if (kind == SpaceKind::Cube) {
            const std::int64_t face = tap.texel[2] % std::int64_t{facesPerCube};
            from = onCube(projection, {face, from[0] / projection.box[0], from[1] / projection.box[1]});
            to = onCube(projection, {face, to[0] / projection.box[0], to[1] / projection.box[1]});
        }
        forEachEdge(from, to, line);
        ++drawn;
    }
    markArea("space.texels", {}, std::to_string(drawn));
    if (footprint.tapCount == 0) return;
    if (kind != SpaceKind::Cube) {
        drawPlace(projection.onScreen(argumentsToTexels(run.scenario()).at({point[0], point[1], point[2]})));
        return;
    }
    const Vector3 hit = onCube(
        projection, {footprint.slice % std::int64_t{facesPerCube}, footprint.coordinate[0], footprint.coordinate[1]});
    const Vector3 outward = plus(hit, projection.box, -0.5);
    drawContrastLine(projection.onScreen(plus(hit, outward, -1)), projection.onScreen(plus(hit, outward, 0.25)),
                     pickedColour);
    drawPlace(projection.onScreen(hit));
}

void drawPointCloud(const Projection& projection, const Evaluation& run) {
    constexpr std::size_t mostDots = 3000;
    const Affine toTexels = argumentsToTexels(run.scenario());
    for (const std::size_t sample : run.coordinates->spread(mostDots)) {
        const Point point = run.coordinates->at(sample);
        const ImVec2 at = projection.onScreen(toTexels.at({point[0], point[1], point[2]}));
        ImGui::GetWindowDrawList()->AddRectFilled(at - ImVec2(2, 2), at + ImVec2(2, 2), IM_COL32(0, 0, 0, 140));
        ImGui::GetWindowDrawList()->AddRectFilled(at - ImVec2(1, 1), at + ImVec2(1, 1), IM_COL32_WHITE);
    }
}

bool missesBox(const SampleCut& cut, const Vector3& box) {
    bool crosses = false;
    forEachEdge({}, box, [&](const Vector3& a, const Vector3& b) {
        crosses = crosses || cut.fromTexels.at(a)[2] * cut.fromTexels.at(b)[2] <= 0;
    });
    return !crosses;
}

bool wasClicked() {
    return ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
           !ImGui::IsMouseDragPastThreshold(ImGuiMouseButton_Left);
}

void pickOnPlane(ViewState& view, const Projection& projection, const SampleCut& cut) {
    const Vector3 place = whereRayMeets(projection, cut.fromTexels, ImGui::GetMousePos());
    const Vector3 cell = cut.fromTexels.at(place);
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
        if (!(place[axis] >= 0 && place[axis] <= projection.box[axis])) return;
        if (axis < 2 && !(cell[axis] >= 0 && cell[axis] < static_cast<double>(cut.size[axis]))) return;
    }
    const std::size_t sample =
        cut.first + static_cast<std::size_t>(cell[1]) * cut.size[0] + static_cast<std::size_t>(cell[0]);
    if (!ImGui::IsItemActive()) view.hoveredSample = sample;
    if (!wasClicked()) return;
    view.pinnedSample = view.pinnedSample == sample ? std::nullopt : std::optional(sample);
    view.probe.reset();
}

/// A click on a cube probes the direction through that place.
void pickOnCube(ViewState& view, const Projection& projection, Point point) {
    for (std::size_t axis = 0; wasClicked() && axis < 3; ++axis) {
        const bool seesLowSide = projection.fromScreen.along({0, 0, 1})[axis] > 0;
        Affine toFace{.offset = {0, 0, seesLowSide ? 0 : -projection.box[axis]}};
        toFace.rows[2] = Affine().rows[axis];
        const Vector3 direction =
            plus({-1, -1, -1}, whereRayMeets(projection, toFace, ImGui::GetMousePos()), 2 / projection.box[0]);
        if (!std::ranges::all_of(direction, [](double part) { return std::abs(part) <= 1.0001; })) continue;
        std::ranges::transform(direction, point.begin(), [](double part) { return static_cast<float>(part); });
        view.probe = point;
        view.pinnedSample.reset();
    }
}

void drawSpaceHeader(const Scene& scene, const Evaluation& run, SpaceKind kind, bool& seesThrough) {
    ViewState& view = scene.view;
    ImGui::AlignTextToFramePadding();
    heading(std::array{"The volume, cut by the samples", "The layers, and the samples",
                       "The cubemap"}[static_cast<std::size_t>(kind)]);
    if (kind != SpaceKind::Cube && !scene.isFigure) {
        ImGui::SameLine();
        if (toggleButton("See through", seesThrough, "Draws low values clear, and high ones dense"))
            view.seesThrough = seesThrough;
    }
    const std::size_t slices = kind == SpaceKind::Cube ? 1 : run.coordinates->shape()[2];
    sliceChooser(scene, "result.slice", view.resultSlice, slices,
                 resultSliceName(run, std::min(view.resultSlice, slices - 1)), em(14));
}

std::string remarkOnProportions(const Projection& projection, const Spacing& spacing) {
    if (projection.spreadsSlices) return fmt::format("z is drawn {:.3g} times as long. ", projection.stretch[2]);
    if (projection.stretch == evenSpacing) return "";
    return fmt::format("Voxels are {:.3g} x {:.3g} x {:.3g}. ", spacing[0], spacing[1], spacing[2]);
}

} // namespace

void drawPlainVolume(PictureRenderer& renderer, SpacePicture picture, Pose& pose) {
    const ImRect area = orbitedArea(pose);
    const Projection projection(picture.kind, picture.size, evenSpacing, pose, area);
    picture.rays = projection.fromScreen;
    picture.diagonal = projection.diagonal;
    picture.isMoving = ImGui::IsItemActive();
    ImGui::GetWindowDrawList()->AddRectFilled(area.Min, area.Max, packed(palette().canvas));
    ImGui::PushClipRect(area.Min, area.Max, true);
    drawBox(projection, false, picture.kind);
    renderer.add(picture);
    ImGui::PopClipRect();
}

std::optional<Transform> SpaceView::drawHandles(const Projection& projection, const Affine& plane,
                                                const Scenario& open) {
    const Vector3 normal =
        rotation(1, open.fetch.transform.tilt[1]).after(rotation(0, open.fetch.transform.tilt[0])).along({0, 0, 1});
    const Vector3 middle = plus({}, projection.box, 0.5);
    const Vector3 foot = plus(middle, normal, dot(plus(plane.offset, middle, -1), normal));
    // The arrow stands upright on the plane as it is drawn, which may be stretched. It points to lower z.
    Vector3 seen = projection.turn.along(
        {-normal[0] / projection.stretch[0], -normal[1] / projection.stretch[1], -normal[2] / projection.stretch[2]});
    seen = plus({}, seen, 1 / std::sqrt(dot(seen, seen)));
    const float length = em(7);
    const ImVec2 base = projection.onScreen(foot);
    const ImVec2 tip = ImVec2(static_cast<float>(seen[0]), static_cast<float>(seen[1])) * length;
    drawContrastLine(base, base + tip);
    const ImVec2 back = tip * (-em(0.55F) * ImInvLength(tip, 0));
    for (const float side : {-0.6F, 0.6F})
        drawContrastLine(base + tip + back, base + tip + back * 2 + ImVec2(back.y, -back.x) * side);

    const std::optional<HandleDrag> moved = dragHandle("move", base);
    const std::optional<HandleDrag> tilted = dragHandle("tilt", base + tip);
    if ((moved && moved->grabbed) || (tilted && tilted->grabbed)) grip_ = {open.fetch.transform, tip, seen[2] > 0};
    Transform t = grip_.transform;
    if (moved && moved->moved != ImVec2()) {
        const Vector3 step = projection.toScreen.along(normal);
        const double pixels = std::max(step[0] * step[0] + step[1] * step[1], dot(step, step) / 16);
        const double texels = (moved->moved.x * step[0] + moved->moved.y * step[1]) / pixels;
        for (std::size_t axis = 0; axis < 3; ++axis)
            t.shift[axis] = roundedTo(t.shift[axis] + normal[axis] * texels, 100);
    } else if (tilted && tilted->moved != ImVec2()) {
        const ImVec2 wanted = (grip_.tip + tilted->moved) / length;
        const double depth = std::sqrt(std::max(1 - ImLengthSqr(wanted), 0.0F)) * (grip_.pointsAway ? 1.0 : -1.0);
        Vector3 next = projection.turn.inverse().value_or(Affine()).along({-wanted.x, -wanted.y, -depth});
        for (std::size_t axis = 0; axis < 3; ++axis) next[axis] *= projection.stretch[axis];
        constexpr double degrees = 180 / std::numbers::pi;
        t.tilt = {roundedTo(std::atan2(-next[1], std::hypot(next[0], next[2])) * degrees, 100),
                  roundedTo(std::atan2(next[0], next[2]) * degrees, 100)};
    } else {
        return std::nullopt;
    }
    return t != open.fetch.transform ? std::optional(t) : std::nullopt;
}

bool SpaceView::isMoving(const Scene& scene, const Scenario& open) {
    constexpr int framesToRest = 2;
    const std::pair shown{scene.view.pose, &scene.samples().evaluation()};
    const bool awaitsRun = !scene.previewing && scene.latest && scene.latest->scenario() != open;
    const bool changes =
        std::exchange(lastShown_, shown) != shown || awaitsRun || ImGui::IsMouseDragging(ImGuiMouseButton_Left);
    framesAtRest_ = changes ? 0 : std::min(framesAtRest_ + 1, framesToRest);
    return framesAtRest_ < framesToRest && !scene.isFigure;
}

std::optional<Transform> SpaceView::draw(const Scene& scene, const Scenario& open) {
    ViewState& view = scene.view;
    const auto kind = scene.samples().empty() ? std::nullopt : kindInSpace(scene.samples().evaluation().scenario());
    if (!kind || scene.pictures.source() == nullptr) return std::nullopt;
    const Evaluation& run = scene.samples().evaluation();
    const Extent size = run.source->levels[0].size;
    constexpr std::size_t largestSolid = 32;
    SpacePicture picture{.kind = *kind,
                         .texels = scene.pictures.source(),
                         .size = size,
                         .range = sourceRange(run, view.display),
                         .display = view.display,
                         .seesThrough = view.seesThrough.value_or(std::ranges::min(size) > largestSolid)};
    drawSpaceHeader(scene, run, *kind, picture.seesThrough);

    if (!scene.isFigure && !scene.hidden) drawBanners(scene);
    const ImRect area = orbitedArea(view.pose);
    const Spacing spacing = spacingOf(run.scenario().data);
    const Projection projection(*kind, size, spacing, view.pose, area);
    picture.rays = projection.fromScreen;
    picture.diagonal = projection.diagonal;
    picture.isMoving = isMoving(scene, open);
    const auto [width, height, slices] = run.coordinates->shape();
    const std::size_t slice = std::min(view.resultSlice, slices - 1);
    const std::optional<Affine> plane =
        scene.hidden || *kind == SpaceKind::Cube ? std::nullopt : planeOfSlice(run, slice);
    if (const std::optional<Affine> toPlane = plane ? plane->inverse() : std::nullopt)
        picture.cut = {&scene.samples().image(),
                       {width, height},
                       slice * width * height,
                       resultRange(run, view.display),
                       *toPlane};

    const std::optional<Focus> focus = scene.markedFocus();
    const bool readsInSpace = focus && run.sampler && movableArguments(run.scenario().fetch.function) == 3;
    view.hoveredSample.reset();
    if (ImGui::IsItemHovered() && picture.cut) pickOnPlane(view, projection, *picture.cut);
    if (readsInSpace && *kind == SpaceKind::Cube) {
        pickOnCube(view, projection, focus->point);
        picture.first = static_cast<std::size_t>(run.sampler->footprint(focus->point).slice) / facesPerCube *
                        facesPerCube * size[0] * size[1];
    }

    ImGui::GetWindowDrawList()->AddRectFilled(area.Min, area.Max, packed(palette().canvas));
    ImGui::PushClipRect(area.Min, area.Max, true);
    drawBox(projection, run.scenario().resource.layered, *kind);
    scene.renderer.add(picture);
    if (*kind == SpaceKind::Cube) nameFaces(projection);
    else if (readsInSpace && run.coordinates->isList()) drawPointCloud(projection, run);
    if (readsInSpace) drawTapsInSpace(projection, run, *kind, focus->point);
    const std::optional<Transform> dragged =
        picture.cut && !scene.isFigure ? drawHandles(projection, *plane, open) : std::nullopt;
    if (picture.cut && missesBox(*picture.cut, projection.box))
        drawTag({area.GetCenter().x, area.Min.y + em(0.5F)}, {0.5F, 0}, "The plane lies outside the texture",
                palette().warning);
    ImGui::PopClipRect();
    if (picture.cut) drawLegend(picture.cut->range, view.display, run.outcome.components);
    else drawLegend(picture.range, view.display, run.source->format.channels);
    const std::string proportions = remarkOnProportions(projection, spacing);
    legendRemark(proportions + (scene.isFigure ? "" : "Drag to orbit; the wheel zooms."));
    markArea("space.proportions", {}, proportions);
    return dragged;
}

} // namespace texelscope
