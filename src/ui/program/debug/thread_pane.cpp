#include "ui/program/debug/thread_pane.hpp"

#include "ui/program/debug/step_bar.hpp"
#include "ui/widgets/panes.hpp"

namespace texelscope {

namespace {

/// As it is declared. The dynamic memory has the type that the thread first uses it as.
BufferLayout sharedLayoutOf(const ThreadRun& run, const question::Steps::SharedArray& array) {
    BufferLayout layout;
    const SourceType* type = run.probes().globalType(array.name, array.bytes);
    std::vector<std::size_t> lengths;
    for (; type != nullptr && type->kind == ValueKind::Array; type = type->element)
        lengths.push_back(type->bytes / type->element->bytes);
    if (type == nullptr || (type->bytes == 1 && lengths.size() == 1)) {
        lengths.clear();
        static_cast<void>(run.findFrom(0, [&](const ThreadState& state) {
            const auto isInside = [&](const StepAccess& access) {
                return access.address - array.address < array.bytes;
            };
            const auto access = std::ranges::find_if(state.step.accesses, isInside);
            if (access != state.step.accesses.end()) type = run.probes()[access->probe].accessed;
            return access != state.step.accesses.end();
        }));
    }
    const SourceType* number = type;
    while (number != nullptr && number->kind == ValueKind::Record && !number->members.empty())
        number = number->members[0].type;
    constexpr std::size_t mostChannels = 4;
    if (const std::optional<ScalarType> scalar = number != nullptr ? scalarTypeOf(*number) : std::nullopt)
        layout.format = {*scalar, type->bytes / number->bytes <= mostChannels ? type->bytes / number->bytes : 1};
    constexpr std::size_t widestRow = 32;
    layout.size = {lengths.size() > 1 ? lengths.back() : widestRow,
                   lengths.size() > 2 ? lengths[lengths.size() - 2] : 0, 1};
    return fittedLayout(layout, array.bytes);
}

} // namespace

void ThreadPane::drawShared(const ProgramScene& scene, const ThreadSession& session) {
    const ThreadRun& run = *session.run();
    const ThreadState& state = session.state();
    if (button("< Barrier"))
        ThreadSession::go(scene, stepToBarrier(run, state, Direction::Backwards),
                          "The thread meets no earlier barrier.");
    ImGui::SameLine(0, 1);
    if (button("Barrier >"))
        ThreadSession::go(scene, stepToBarrier(run, state, Direction::Forwards), "The thread meets no later barrier.");
    if (state.sharedAt.empty()) {
        paragraph("The block's shared memory is shown as each barrier finds it. None that it uses has come yet.",
                  palette().dim);
        return;
    }
    if (!state.sharedAt.contains(sharedArray_)) sharedArray_ = state.sharedAt.begin()->first;
    const auto nameOfArray = [&](std::size_t array) {
        return run.facts().shared[array].name.empty() ? "dynamic" : run.facts().shared[array].name;
    };
    for (const auto& [array, position] : state.sharedAt) {
        sameLineIfFits(buttonWidth(nameOfArray(array)));
        if (button(fmt::format("{}##shared{}", asLabel(nameOfArray(array)), array), array == sharedArray_))
            sharedArray_ = array;
    }
    if (const std::tuple key(session.run(), sharedArray_, state.sharedAt.at(sharedArray_));
        std::exchange(sharedKey_, key) != key) {
        const Buffer bytes = run.sharedMemory(state, sharedArray_);
        sharedPicture_ = std::make_shared<const ValuePicture>(
            pictureOf(Snapshot{.bytes = bytes, .marks = Buffer(Bytes(bytes.size(), std::byte{byte_marks::filled}))},
                      sharedLayoutOf(run, run.facts().shared[sharedArray_])));
    }
    const std::array shown{PictureViewer::Shown{fmt::format("at barrier {}", state.barriers), sharedPicture_}};
    sharedViewer_.drawToolbar(shown, scene.workspace, nameOfArray(sharedArray_));
    markItem("barrier.number", std::to_string(state.barriers));
    sharedViewer_.draw(shown, scene.renderer, std::nullopt);
}

void ThreadPane::draw(const ProgramScene& scene, ThreadSession& session) {
    drawStepBar(scene, session);
    if (!session.isOpen()) return;
    if (const std::string end = describeEnd(*session.run()); !end.empty()) paragraph(end, palette().warning);
    constexpr auto tabs = std::to_array<std::string_view>({"Variables", "Loop", "At the barrier"});
    const TracedLaunch& launch = session.run()->launch().facts.launch;
    const bool mayShare = launch.sharedBytes != 0 || session.run()->facts().shared.size() > 1;
    tab_ = std::min(tab_, tabs.size() - (mayShare ? 1 : 2));
    segmented("thread.tab", std::span(tabs).first(tabs.size() - (mayShare ? 0 : 1)), tab_);
    if (tab_ == 0) {
        variables_.draw(scene, session);
    } else if (tab_ == 1) {
        loop_.draw(scene, session);
    } else {
        ImGui::SameLine();
        drawShared(scene, session);
    }
}

} // namespace texelscope
