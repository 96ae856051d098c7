#include "ui/shell/manual_window.hpp"

#include "ui/widgets/rich_text.hpp"
#include "ui/widgets/syntax.hpp"

namespace texelscope {

namespace {

std::optional<std::string> drawManualTable(const ManualBlock& table) {
    std::optional<std::string> clicked;
    const std::size_t columns = table.rows.at(0).size();
    if (!ImGui::BeginTable("table", static_cast<int>(columns),
                           ImGuiTableFlags_BordersInnerH | ImGuiTableFlags_SizingStretchProp))
        return clicked;
    for (std::size_t column = 0; column < columns; ++column) {
        std::size_t longest = 0;
        for (const std::vector<std::string>& row : table.rows)
            longest = std::max(longest, column < row.size() ? row[column].size() : 0);
        ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch,
                                static_cast<float>(std::clamp<std::size_t>(longest, 10, 60)));
    }
    for (const std::vector<std::string>& row : table.rows) {
        ImGui::TableNextRow();
        for (std::size_t column = 0; column < std::min(columns, row.size()); ++column) {
            ImGui::TableNextColumn();
            if (auto link =
                    drawRichText(readInline(row[column]), &row == table.rows.data() ? palette().dim : palette().text))
                clicked = link;
        }
    }
    ImGui::EndTable();
    return clicked;
}

/// Returns the link that was clicked.
std::optional<std::string> drawManualBlock(const ManualBlock& block) {
    using Kind = ManualBlock::Kind;
    if (block.kind == Kind::Table) return drawManualTable(block);
    if (block.kind == Kind::Code) {
        ImGui::BeginChild("code", {0, 0}, ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_Borders,
                          ImGuiWindowFlags_HorizontalScrollbar);
        codeText(block.text);
        ImGui::EndChild();
        return std::nullopt;
    }
    if (block.kind == Kind::Paragraph || block.kind == Kind::Item) return drawRichText(readInline(block.text));
    const FontScope bold(fonts().bold, block.kind == Kind::Title ? 1.5F : 1.15F);
    drawRichText(readInline(block.text));
    markItem("manual." + anchorOf(block.text));
    return std::nullopt;
}

} // namespace

void ManualWindow::drawContents(Dialogue& dialogue) {
    static const auto titles = [] {
        std::vector<std::pair<std::string, std::string>> all;
        for (const std::string& page : manualPages()) all.emplace_back(page, readManualPage(page).at(0).text);
        return all;
    }();
    for (const auto& [page, title] : titles) {
        if (ImGui::Selectable(title.c_str(), page == page_, ImGuiSelectableFlags_NoAutoClosePopups))
            dialogue.manualPlace = page;
        markItem("manual." + page);
    }
}

void ManualWindow::drawPage(Dialogue& dialogue) {
    const std::size_t mark = place_.find('#');
    const std::string anchor = mark == std::string::npos ? "" : place_.substr(mark + 1);
    if (framesToScroll_ > 0) ImGui::SetScrollY(0);
    for (const ManualBlock& block : blocks_) {
        if (framesToScroll_ > 0 && block.kind == ManualBlock::Kind::Heading && anchorOf(block.text) == anchor)
            ImGui::SetScrollY(ImGui::GetCursorPosY());
        ImGui::PushID(&block);
        const std::optional<std::string> link = drawManualBlock(block);
        ImGui::PopID();
        ImGui::Spacing();
        if (link && link->starts_with('#')) dialogue.manualPlace = page_ + *link;
        else if (link && !readManualPage(link->substr(0, link->find('#'))).empty()) dialogue.manualPlace = link;
        else if (link) dialogue.status = "That link leads out of the manual: " + *link;
    }
    // Room for a heading near the page's end to reach the top.
    if (!anchor.empty()) ImGui::Dummy({0, ImGui::GetWindowHeight() - em(6)});
    framesToScroll_ = std::max(framesToScroll_ - 1, 0);
}

void ManualWindow::draw(Dialogue& dialogue) {
    if (dialogue.manualPlace != place_) {
        place_ = dialogue.manualPlace.value();
        page_ = place_.substr(0, place_.find('#'));
        blocks_ = readManualPage(page_);
        framesToScroll_ = 2;
    }
    if (!ImGui::IsPopupOpen("Manual")) ImGui::OpenPopup("Manual");
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(ImMin({em(66), em(50)}, ImGui::GetIO().DisplaySize * 0.94F));
    if (!ImGui::BeginPopupModal("Manual", nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) return;
    const float foot = -ImGui::GetFrameHeightWithSpacing();
    ImGui::BeginChild("contents", {em(14), foot});
    drawContents(dialogue);
    ImGui::EndChild();
    ImGui::SameLine();
    ImGui::BeginChild("page", {0, foot}, ImGuiChildFlags_AlwaysUseWindowPadding);
    drawPage(dialogue);
    ImGui::EndChild();
    markItem("manual", page_);
    if (button("Close##manual", true) || ImGui::IsKeyPressed(ImGuiKey_Escape, false)) {
        dialogue.manualPlace.reset();
        place_.clear();
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

} // namespace texelscope
