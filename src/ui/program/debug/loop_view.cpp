#include "ui/program/debug/loop_view.hpp"

#include "ui/widgets/panes.hpp"

namespace texelscope {

namespace {

const LoopTable::Row* rowOf(const LoopTable& table, std::uint64_t turn) {
    const std::uint64_t index = table.rows.empty() ? 0 : turn - table.rows[0].turn;
    return index < table.rows.size() ? &table.rows[index] : nullptr;
}

std::string cellText(const ThreadRun& run, const std::optional<Value>& value) {
    if (!value) return "";
    return value->type->kind == ValueKind::Float ? fmt::format("{:.6g}", value->number())
                                                 : printable(textOf(run, *value));
}

bool isInLoop(const ThreadState& state) {
    return std::ranges::any_of(state.frames, [](const Frame& frame) { return !frame.loops.empty(); });
}

} // namespace

std::optional<std::uint64_t> LoopView::chooseLoop(const ProgramScene& scene, const ThreadSession& session) {
    const ThreadRun& run = *session.run();
    const bool isNewThread = std::exchange(run_, session.run()) != session.run();
    ThreadState state = session.state();
    const bool isInside = isInLoop(state);
    if (!isInside && isNewThread) {
        // The loop that led up to this step is the likeliest to matter.
        std::optional<std::uint64_t> step = run.findBefore(state.step.number, isInLoop);
        if (!step) step = run.findFrom(state.step.number, isInLoop);
        loop_.reset();
        if (step) state = run.stateAt(*step);
    }
    std::vector<std::pair<Loop, std::uint64_t>> loops;
    for (std::size_t frame = 0; frame < state.frames.size(); ++frame) {
        for (const RunningLoop& loop : state.frames[frame].loops)
            loops.push_back({{frame, loop.probe, loop.firstStep}, loop.turn});
    }
    if (loops.empty()) return std::nullopt;
    auto chosen = std::ranges::find_if(loops, [&](const auto& loop) { return loop.first.probe == chosenProbe_; });
    if (chosen == loops.end()) --chosen;
    for (auto loop = loops.begin(); loops.size() > 1 && loop != loops.end(); ++loop) {
        const std::string label =
            fmt::format("line {}##loop{}", run.probes()[loop->first.probe].line.line, loop - loops.begin());
        sameLineIfFits(buttonWidth(label));
        if (button(label, loop == chosen)) chosenProbe_ = loop->first.probe;
        tooltip(fmt::format("Shows the loop at {}", scene.nameOf(run.probes()[loop->first.probe].line)));
    }
    loop_ = chosen->first;
    return isInside ? std::optional(chosen->second) : std::nullopt;
}

void LoopView::drawTable(const ProgramScene& scene, const ThreadSession& session, std::optional<std::uint64_t> turn,
                         ImVec2 size) {
    const LoopTable& table = *table_;
    const FontScope mono(fonts().mono, 0.86F);
    ImGui::BeginChild("turns", size, 0, unscrolled);
    ImGui::PushStyleVarY(ImGuiStyleVar_CellPadding, 1);
    const float rowHeight = ImGui::GetFontSize() + 2;
    const float scrollbar = ImGui::GetStyle().ScrollbarSize;
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const auto fitting = static_cast<std::size_t>(std::max((room.y - scrollbar) / rowHeight - 1, 1.0F));
    if (turn && std::exchange(followedTurn_, turn) != turn && (*turn < firstRow_ || *turn >= firstRow_ + fitting))
        firstRow_ = *turn - std::min<std::uint64_t>(*turn, fitting / 2);
    // The head and the lower scrollbar take the room of two rows.
    const auto extra =
        static_cast<std::size_t>(room.y / rowHeight) - std::min(fitting, static_cast<std::size_t>(room.y / rowHeight));
    scrollRows(table.turns + extra, rowHeight, firstRow_);
    if (ImGui::BeginTable(fmt::format("loop{}", table.columns.size()).c_str(),
                          static_cast<int>(table.columns.size()) + 1,
                          ImGuiTableFlags_ScrollX | ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_RowBg |
                              ImGuiTableFlags_BordersInnerV,
                          {room.x - scrollbar, room.y})) {
        ImGui::TableSetupScrollFreeze(1, 0);
        ImGui::TableNextColumn();
        text("turn", palette().dim);
        for (const LoopTable::Column& column : table.columns) {
            ImGui::TableNextColumn();
            ImGui::PushID(&column);
            if (ImGui::TextLink(asLabel(column.name).c_str())) plotted_ = plotted_ == column.name ? "" : column.name;
            ImGui::PopID();
            markItem("loop.column." + column.name);
            tooltip("Plots this column");
        }
        for (std::size_t number = firstRow_; number < std::min<std::size_t>(firstRow_ + fitting, table.turns);
             ++number) {
            const LoopTable::Row* const row = rowOf(table, number);
            ImGui::TableNextRow();
            ImGui::TableNextColumn();
            if (ImGui::Selectable(std::to_string(number).c_str(), number == turn,
                                  ImGuiSelectableFlags_SpanAllColumns) &&
                row != nullptr)
                ThreadSession::go(scene, row->lastStep);
            markItem(fmt::format("loop.turn.{}", number));
            for (std::size_t column = 0; row != nullptr && column < table.columns.size(); ++column) {
                if (!ImGui::TableNextColumn()) continue;
                const std::optional<Value> value = row->valueIn(table, column);
                const std::string shown = cellText(*session.run(), value);
                text(shown, value && value->isNan() ? palette().error : palette().text);
                markItem(fmt::format("loop.{}.{}", number, table.columns[column].name), shown);
            }
        }
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

void LoopView::drawPlot(const ProgramScene& scene, std::size_t column, std::optional<std::uint64_t> turn) const {
    std::vector<double> turns;
    std::vector<double> values;
    std::vector<std::uint64_t> steps;
    for (const LoopTable::Row& row : table_->spread) {
        const std::optional<Value> value = row.valueIn(*table_, column);
        if (!value) continue;
        turns.push_back(static_cast<double>(row.turn));
        values.push_back(value->number());
        steps.push_back(row.lastStep);
    }
    const FontScope small(fonts().text, 0.8F);
    if (!ImPlot::BeginPlot("##column", {-1, -1}, ImPlotFlags_CanvasOnly)) return;
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_AutoFit, ImPlotAxisFlags_AutoFit);
    ImPlot::SetNextLineStyle(palette().accent, 2);
    constexpr std::size_t mostWithMarkers = 40;
    if (turns.size() <= mostWithMarkers) ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, 2);
    ImPlot::PlotLine("##values", turns.data(), values.data(), static_cast<int>(turns.size()));
    if (turn) {
        const auto now = static_cast<double>(*turn);
        ImPlot::SetNextLineStyle(palette().warning);
        ImPlot::PlotInfLines("##now", &now, 1);
    }
    if (ImPlot::IsPlotHovered() && ImGui::IsMouseDown(ImGuiMouseButton_Left) && !turns.empty()) {
        const auto nearest = std::ranges::min_element(
            turns, {}, [x = ImPlot::GetPlotMousePos().x](double at) { return std::abs(at - x); });
        ThreadSession::go(scene, steps[static_cast<std::size_t>(nearest - turns.begin())]);
    }
    drawTag(ImPlot::GetPlotPos() + ImVec2(2, 2), {0, 0},
            printable(plotted_) + (table_->spread.size() < table_->turns
                                       ? fmt::format(", in {} of the turns", table_->spread.size())
                                       : ""));
    ImPlot::EndPlot();
    markItem("loop.plot", fmt::format("{} {}", plotted_, turns.size()));
}

void LoopView::draw(const ProgramScene& scene, const ThreadSession& session) {
    const std::optional<std::uint64_t> turn = chooseLoop(scene, session);
    if (!loop_) {
        paragraph("This thread runs no loop.", palette().dim);
        return;
    }
    if (shown_ && (shown_->run != session.run() || shown_->loop != *loop_)) {
        table_.reset();
        shown_.reset();
        firstRow_ = 0;
        followedTurn_.reset();
    }
    const Key key{session.run(), *loop_, (table_ ? firstRow_ : turn.value_or(0)) / LoopTable::rowsInPage};
    const auto* const answer = tables_.ask(key, [](const Key& asked, const std::stop_token& stop) {
        return std::make_shared<const LoopTable>(
            tableOf(*asked.run, asked.loop.frame, {asked.loop.probe, asked.loop.firstStep}, asked.page, stop));
    });
    if (answer != nullptr && answer->value) std::tie(table_, shown_) = std::pair(*answer->value, key);
    if (!table_) return;
    const std::string summary = fmt::format("{} of the loop at line {}", counted(table_->turns, "turn"),
                                            session.run()->probes()[loop_->probe].line.line);
    sameLineIfFits(ImGui::CalcTextSize(summary.c_str()).x);
    text(summary, palette().dim);
    markItem("loop.turns", std::to_string(table_->turns));
    const auto plotted = std::ranges::find(table_->columns, plotted_, &LoopTable::Column::name);
    const bool hasPlot = plotted != table_->columns.end();
    constexpr float tablesShare = 0.55F;
    drawTable(scene, session, turn, {ImGui::GetContentRegionAvail().x * (hasPlot ? tablesShare : 1), 0});
    if (!hasPlot) return;
    ImGui::SameLine();
    drawPlot(scene, static_cast<std::size_t>(plotted - table_->columns.begin()), turn);
}

} // namespace texelscope
