#include "ui/program/debug/variable_view.hpp"

#include "ui/views/view_support.hpp"

namespace texelscope {

void VariableView::draw(const ProgramScene& scene, const ThreadSession& session) {
    VariablePick& pick = scene.pick.variable->pick;
    const ThreadRun& run = *session.run();
    const Extent sides = threadSidesOf(run.launch().facts.launch);
    const std::size_t own = (run.position()[2] * sides[1] + run.position()[1]) * sides[0] + run.position()[0];
    const bool isOtherVariable = std::exchange(shownName_, {pick.name, pick.line}) != std::pair(pick.name, pick.line);
    const bool isOtherThread = std::exchange(followed_, session.run()) != session.run();
    if (isOtherVariable) {
        shown_.reset();
        visits_ = 0;
        viewer_.startOver();
    }
    ImGui::AlignTextToFramePadding();
    heading(printable(pick.name));
    markItem("threads.variable", pick.name);
    ImGui::SameLine();
    scene.lineLink("threads.line", pick.line);
    const std::size_t visits = std::max(visits_, pick.nth + 1);
    scrubber("threads.visit", pick.nth, visits, fmt::format("visit {} of {}", pick.nth + 1, visits), em(10));

    const auto* const answer = pictures_.ask(
        {scene.program.debugger(), scene.pick.variable->launch, pick}, [](const Key& key, const std::stop_token& stop) {
            const TracedLaunch& launch = key.launch->facts.launch;
            const ThreadValues values = key.debugger->variable(launch.number, key.pick, std::nullopt, stop);
            return std::pair(
                std::make_shared<const ValuePicture>(pictureOf(values, *key.pick.type, 1, threadSidesOf(launch))),
                values.mostVisits);
        });
    const bool hadNone = !shown_;
    if (answer != nullptr)
        std::tie(shown_, visits_) = answer->value.value_or(std::pair(ValuePicturePtr(), std::uint64_t{0}));
    if (!shown_ && !isAnswered(answer, "threads")) return;
    if (hadNone || isOtherThread) viewer_.reveal(*shown_, own);
    const std::array pictures{PictureViewer::Shown{answer != nullptr ? "" : "replaying...", shown_}};
    viewer_.drawToolbar(pictures, scene.workspace, pick.name);
    std::optional<std::size_t> cell;
    if (shown_->firstNan) {
        sameLineIfFits(buttonWidth("First NaN"));
        if (button("First NaN##threads", true)) cell = shown_->firstNan;
    }
    const auto describeCell = [&](std::size_t hovered) { return shown_->has(hovered) ? "" : "it does not get here"; };
    if (const auto clicked = viewer_.draw(pictures, scene.renderer, own, describeCell)) cell = clicked;
    if (cell)
        scene.debugThread({.launch = session.launch(),
                           .position = {*cell % sides[0], *cell / sides[0] % sides[1], *cell / sides[0] / sides[1]},
                           .opening = opening::AtProbe{pick.trigger, pick.nth}});
}

} // namespace texelscope
