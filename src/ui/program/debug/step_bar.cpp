#include "ui/program/debug/step_bar.hpp"

#include "ui/views/display_choices.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

constexpr const char* endsHere = "The thread ends here.";
constexpr const char* startsHere = "The thread starts here.";

void chooseThread(const ProgramScene& scene, const ThreadSession& session) {
    const TracedLaunch& launch = session.run()->launch().facts.launch;
    const Extent sides = threadSidesOf(launch);
    Extent position = session.run()->position();
    Extent block{};
    Extent inBlock{};
    for (std::size_t axis = 0; axis < position.size(); ++axis) {
        block[axis] = position[axis] / launch.block[axis];
        inBlock[axis] = position[axis] % launch.block[axis];
    }
    text(fmt::format("threadIdx ({}) of block ({}), in launch {}", fmt::join(inBlock, ", "), fmt::join(block, ", "),
                     launch.number),
         palette().dim);
    ImGui::SetNextItemWidth(em(14));
    const bool isEdited =
        ImGui::InputScalarN("Thread", ImGuiDataType_U64, position.data(), static_cast<int>(position.size()));
    markItem("thread.position");
    tooltip("Its place in the whole grid: blockIdx * blockDim + threadIdx");
    std::ranges::transform(position, sides, position.begin(),
                           [](std::size_t along, std::size_t side) { return std::min(along, side - 1); });
    const ThreadState& state = session.state();
    const std::uint32_t probe = state.step.probe;
    if (isEdited && position != session.run()->position())
        scene.debugThread(
            {.launch = launch.number,
             .position = position,
             .opening = opening::AtProbe{probe, std::max<std::uint64_t>(session.run()->passesOf(state, probe), 1) - 1}},
            false);
}

void drawTitle(const ProgramScene& scene, const ThreadSession& session) {
    const ThreadRun& run = *session.run();
    ImGui::AlignTextToFramePadding();
    heading(printable(run.launch().facts.launch.kernel).substr(0, 28));
    popupButton(
        fmt::format("thread ({})###thread", fmt::join(run.position(), ", ")), [&] { chooseThread(scene, session); },
        "thread.name");
    ImGui::SameLine();
    text(fmt::format("launch {}", session.launch()), palette().dim);
    markItem("thread.launch", std::to_string(session.launch()));
}

void drawRunMenu(const ProgramScene& scene, const ThreadSession& session) {
    using enum Direction;
    const ThreadRun& run = *session.run();
    const ThreadState& state = session.state();
    const SourceLine& line = scene.pick.line;
    const bool isOtherLine = line.line != 0 && line != run.lineOf(state);
    if (menuItem("This line's next visit"))
        ThreadSession::go(scene,
                          run.findFrom(state.step.number + 1,
                                       [&](const ThreadState& later) {
                                           return run.probes()[later.step.probe].lineNumber ==
                                                      run.probes()[state.step.probe].lineNumber &&
                                                  later.step.probe == state.step.probe &&
                                                  run.passesOf(later, later.step.probe) >
                                                      run.passesOf(state, state.step.probe);
                                       }),
                          "The thread does not come to this line again.");
    if (menuItem(isOtherLine ? capitalized(scene.nameOf(line)) : "A line", "click its number", false, isOtherLine))
        ThreadSession::go(scene, stepToLine(run, state, line), "The thread never runs that line.");
    if (menuItem("The next fetch", nullptr, false, run.fetchCount() != 0))
        ThreadSession::go(scene, stepToFetch(run, state, Forwards), "The thread makes no later fetch.");
    if (menuItem("The fetch before", nullptr, false, run.fetchCount() != 0))
        ThreadSession::go(scene, stepToFetch(run, state, Backwards), "The thread makes no earlier fetch.");
    if (menuItem("The next barrier"))
        ThreadSession::go(scene, stepToBarrier(run, state, Forwards), "The thread meets no later barrier.");
    if (menuItem("Where a NaN was born", run.firstNan() ? nullptr : "it has none", false, run.firstNan().has_value()))
        ThreadSession::go(scene, run.firstNan());
    if (menuItem("The start")) ThreadSession::go(scene, 0);
    if (menuItem("The end")) ThreadSession::go(scene, run.stepCount() - 1);
}

/// A button with a key. Holding either repeats it.
bool stepButton(const char* label, ImGuiKeyChord keys, const char* help, bool isEnabled) {
    ImGui::BeginDisabled(!isEnabled);
    ImGui::PushItemFlag(ImGuiItemFlags_ButtonRepeat, true);
    const bool isPressed = button(fmt::format("{}##step", label));
    ImGui::PopItemFlag();
    ImGui::EndDisabled();
    tooltip(fmt::format("{} ({})", help, ImGui::GetKeyChordName(keys)));
    ImGui::SameLine(0, 1);
    return isEnabled && (isPressed || ImGui::IsKeyChordPressed(keys, ImGuiInputFlags_Repeat));
}

void drawButtons(const ProgramScene& scene, const ThreadSession& session) {
    using enum Direction;
    const ThreadRun& run = *session.run();
    const ThreadState& state = session.state();
    const std::uint64_t step = state.step.number;
    const bool isLast = step + 1 == run.stepCount();
    if (stepButton("<<", ImGuiMod_Shift | ImGuiKey_F10, "Back, over any call", step != 0))
        ThreadSession::go(scene, stepOver(run, state, Backwards), startsHere);
    if (stepButton("<", ImGuiMod_Shift | ImGuiKey_F11, "One step back", step != 0)) ThreadSession::go(scene, step - 1);
    if (stepButton(">", ImGuiKey_F11, "One step on, into any call", !isLast)) ThreadSession::go(scene, step + 1);
    if (stepButton(">>", ImGuiKey_F10, "On, over any call", !isLast))
        ThreadSession::go(scene, stepOver(run, state, Forwards), endsHere);
    if (stepButton("Out", ImGuiKey_F12, "Out of this call", state.frames.size() > 1))
        ThreadSession::go(scene, stepOut(run, state, Forwards), endsHere);
    ImGui::Dummy({0, 0});
    popupButton("Run to...", [&] { drawRunMenu(scene, session); });

    sameLineIfFits(em(8));
    ImGui::SetNextItemWidth(-FLT_MIN);
    constexpr std::uint64_t first = 1;
    const std::uint64_t count = run.stepCount();
    std::uint64_t shown = step + 1;
    if (ImGui::SliderScalar("##step", ImGuiDataType_U64, &shown, &first, &count,
                            fmt::format("step %llu of {}", count).c_str(), ImGuiSliderFlags_AlwaysClamp))
        ThreadSession::go(scene, shown - 1);
    markItem("thread.step", fmt::format("{} of {}", step + 1, count));
    tooltip("Drag, or Ctrl+click to type a step");
}

} // namespace

void drawStepBar(const ProgramScene& scene, const ThreadSession& session) {
    if (session.isOpen()) drawTitle(scene, session);
    else heading("Thread");
    const bool hasTrail = !scene.pick.trail.empty();
    const float width = buttonWidth("Close") + (hasTrail ? buttonWidth("Back") + ImGui::GetStyle().ItemSpacing.x : 0);
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
    if (hasTrail) {
        if (button("Back##trail")) scene.goBack();
        tooltip("Returns to the thread and the pixel that you came from");
        ImGui::SameLine();
    }
    if (button("Close##thread")) scene.closeThread();
    if (session.drawUnlessOpen(scene)) drawButtons(scene, session);
}

} // namespace texelscope
