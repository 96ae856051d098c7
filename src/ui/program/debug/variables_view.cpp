#include "ui/program/debug/variables_view.hpp"

#include <ranges>

namespace texelscope {

namespace {

constexpr std::uint32_t lanesInWarp = 32;

void drawCalls(const ProgramScene& scene, ThreadSession& session) {
    constexpr std::size_t mostShown = 6;
    const std::vector<Frame>& frames = session.state().frames;
    for (std::size_t i = frames.size() - std::min(frames.size(), mostShown); frames.size() > 1 && i < frames.size();
         ++i) {
        const std::string& name = session.run()->probes()[frames[i].entry].function;
        sameLineIfFits(buttonWidth(name));
        if (button(fmt::format("{}##call{}", asLabel(name), i), i == session.frame())) session.pickFrame(scene, i);
        tooltip("Shows this call's variables");
    }
}

bool smallLink(const char* label, const std::string& name) {
    const FontScope small(fonts().text, 0.86F);
    ImGui::PushID(name.c_str());
    const bool isClicked = ImGui::TextLink(label);
    ImGui::PopID();
    markItem(name);
    return isClicked;
}

void followRead(const ProgramScene& scene, const ThreadSession& session, const NamedAccess& read) {
    const TracedLaunch& launch = session.run()->launch().facts.launch;
    if (read.writer) {
        const ThreadNumber writer{threadNumberAt(launch, session.run()->position()).block, read.writer->thread};
        scene.debugThread({.launch = launch.number, .position = positionOf(launch, writer), .opening = *read.writer});
        return;
    }
    std::vector<std::uint8_t> value;
    for (const Value& number : read.numbers)
        std::ranges::transform(number.bytes, std::back_inserter(value), std::to_integer<std::uint8_t>);
    scene.followRead(*read.part, launch.number, std::move(value));
}

void drawEffects(const ProgramScene& scene, const ThreadSession& session) {
    constexpr std::size_t mostShown = 12;
    const ThreadRun& run = *session.run();
    const FontScope mono(fonts().mono, 0.88F);
    const std::vector<NamedAccess> accesses = accessesIn(run, session.state());
    for (std::size_t i = 0; i < std::min(accesses.size(), mostShown); ++i) {
        const NamedAccess& access = accesses[i];
        const bool reads = access.kind == step_log::Kind::Read;
        const std::string line =
            fmt::format("{} {} = {}", reads ? "reads" : "writes", printable(access.place), valueTextOf(run, access));
        text(line, reads ? palette().text : palette().good);
        markItem(fmt::format("step.access.{}", i), line);
        if (!reads || (!access.part && !access.writer)) continue;
        ImGui::SameLine();
        if (smallLink("who wrote it?", fmt::format("step.follow.{}", i))) followRead(scene, session, access);
    }
    if (accesses.size() > mostShown) text(fmt::format("and {} more", accesses.size() - mostShown), palette().dim);
    for (std::size_t i = 0; const StepFetch& fetch : session.state().step.fetches) {
        if (i == mostShown) break;
        const std::string line =
            fmt::format("{} {} {}", callTextOf(fetch), fetch.writes ? "writes" : "gives", valueTextOf(fetch));
        text(line);
        markItem(fmt::format("step.fetch.{}", i++), line);
    }
}

bool isJustSet(const ThreadSession& session, const SourceVariable& variable, const Value& value) {
    const auto touches = [&](const Assignment& set) {
        return set.variable == &variable && set.offset < value.offset + value.bytes.size() &&
               value.offset < set.offset + set.bytes;
    };
    return session.frame() + 1 == session.state().frames.size() &&
           std::ranges::any_of(session.state().step.assignments, touches);
}

} // namespace

void VariablesView::drawWarp(const ProgramScene& scene, const ThreadSession& session, const VariablePick& pick) {
    constexpr std::uint32_t columns = 4;
    const auto* const answer = warps_.ask(
        {scene.program.debugger(), session.run(), pick}, [](const WarpKey& key, const std::stop_token& stop) {
            const TracedLaunch& launch = key.run->launch().facts.launch;
            return key.debugger->variable(launch.number, key.pick, threadNumberAt(launch, key.run->position()).block,
                                          stop);
        });
    if (!isAnswered(answer, "warp") || !ImGui::BeginTable("warp", columns, ImGuiTableFlags_SizingStretchSame)) return;
    const TracedLaunch& launch = session.run()->launch().facts.launch;
    const ThreadNumber own = threadNumberAt(launch, session.run()->position());
    const ThreadValues& values = *answer->value;
    const std::uint32_t first = own.thread / lanesInWarp * lanesInWarp;
    for (std::uint32_t thread = first; thread < std::min<std::size_t>(first + lanesInWarp, values.hasValue.size());
         ++thread) {
        ImGui::TableNextColumn();
        const Value value{"", pick.type, values.values.view().subspan(thread * pick.type->bytes, pick.type->bytes)};
        const std::string shown = values.hasValue[thread] != std::byte{0} ? textOf(*session.run(), value) : "-";
        if (ImGui::Selectable(asLabel(fmt::format("{:>2}: {}", thread - first, shown)).c_str(), thread == own.thread))
            scene.debugThread({.launch = launch.number,
                               .position = positionOf(launch, {own.block, thread}),
                               .opening = opening::AtProbe{pick.trigger, pick.nth}});
        markItem(fmt::format("warp.lane.{}", thread - first), shown);
    }
    ImGui::EndTable();
}

void VariablesView::drawValue(const ProgramScene& scene, const ThreadSession& session, const SourceVariable& variable,
                              const Value& value, const std::string& path) {
    constexpr std::size_t mostParts = 4096;
    const bool isCompound = value.type->isCompound();
    const std::string label = asLabel(value.name.empty() ? "(base)" : value.name);
    const ImGuiTreeNodeFlags flags = isCompound ? 0 : ImGuiTreeNodeFlags_Leaf | ImGuiTreeNodeFlags_NoTreePushOnOpen;
    const float start = ImGui::GetCursorPosX();
    const bool isUnfolded = ImGui::TreeNodeEx(fmt::format("{}##{}", label, value.offset).c_str(), flags) && isCompound;
    markItem("variable.name." + path);
    if (ImGui::IsItemVisible()) {
        const std::string shown = printable(textOf(*session.run(), value));
        ImGui::SameLine(std::max(start + em(7), ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x + em(0.5F)));
        text(shown, value.isNan()                         ? palette().error
                    : isJustSet(session, variable, value) ? palette().warning
                                                          : palette().text);
        markItem("variable." + path, shown);
    }
    if (!isCompound && value.hasValue() && value.bits == 0 && value.type->kind != ValueKind::Unknown) {
        Value number = value;
        number.name = path;
        const VariablePick pick = pickAt(*session.run(), session.state(), session.frame(), variable, number);
        if (ImGui::IsItemVisible()) {
            ImGui::SameLine(std::max(ImGui::GetContentRegionMax().x - em(5.4F),
                                     ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x + em(0.5F)));
            if (smallLink("picture", "variable.picture." + path)) {
                scene.pick.variable = {session.run()->sharedLaunch(), pick};
                scene.pick.tab = ProgramTab::Variable;
            }
            tooltip("Shows its value at this line in every thread of the launch");
            ImGui::SameLine();
            if (smallLink("warp", "variable.warp." + path)) warpPath_ = warpPath_ == path ? "" : path;
            tooltip("Shows its value in each lane of this warp");
        }
        if (warpPath_ == path) drawWarp(scene, session, pick);
    }
    if (!isUnfolded) return;
    for (std::size_t i = 0; i < std::min(value.partCount(), mostParts); ++i) {
        const Value part = value.part(i);
        drawValue(scene, session, variable, part, pathTo(path, part.name));
    }
    if (value.partCount() > mostParts) text(fmt::format("and {} more", value.partCount() - mostParts), palette().dim);
    ImGui::TreePop();
}

void VariablesView::draw(const ProgramScene& scene, ThreadSession& session) {
    drawCalls(scene, session);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.1F));
    ImGui::BeginChild("variables");
    drawEffects(scene, session);
    const std::vector<const LocalVariable*> locals = variablesIn(*session.run(), session.state(), session.frame());
    // The newest are the likeliest to matter.
    for (const LocalVariable* local : locals | std::views::reverse) {
        const FontScope mono(fonts().mono, 0.88F);
        // By its name, so that it stays unfolded in the next run.
        const auto hides = [&](const LocalVariable* other) {
            return other < local && other->variable->name == local->variable->name;
        };
        ImGui::PushID(static_cast<int>(std::ranges::count_if(locals, hides)));
        drawValue(scene, session, *local->variable, local->value(), local->variable->name);
        ImGui::PopID();
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();
}

} // namespace texelscope
