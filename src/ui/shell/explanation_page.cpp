#include "ui/shell/explanation_page.hpp"

#include "ui/widgets/syntax.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/files/opening.hpp"

namespace texelscope {
namespace {

void drawPageSection(std::string_view title, const std::string& content) {
    heading(title);
    paragraph(content);
    markItem(fmt::format("page.{}", title), content);
    ImGui::Spacing();
}

void drawPageExample(const char* title, const std::string& code, const ImVec4& colour) {
    {
        const FontScope bold(fonts().bold);
        text(title, colour);
    }
    ImGui::PushStyleColor(ImGuiCol_ChildBg, palette().canvas);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.1F));
    ImGui::BeginChild(title, {0, 0},
                      ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_AlwaysUseWindowPadding |
                          ImGuiChildFlags_NavFlattened,
                      ImGuiWindowFlags_HorizontalScrollbar);
    codeText(code);
    ImGui::EndChild();
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    markItem(fmt::format("page.{}", title), code);
    ImGui::Spacing();
}

void drawRelatedPages(const Explanation& page, Dialogue& dialogue) {
    text("Related:", palette().dim);
    for (const FindingId id : page.related) {
        const std::string key(keyOf(id));
        sameLineIfFits(buttonWidth(key));
        if (ImGui::TextLink(key.c_str())) dialogue.explained = id;
        markItem("page.related." + key);
    }
}

void drawPageBody(const Explanation& page, Dialogue& dialogue) {
    // Each page has a child of its own, so that it starts at its top.
    ImGui::BeginChild(std::string(keyOf(page.id)).c_str(), {0, -ImGui::GetFrameHeightWithSpacing()},
                      ImGuiChildFlags_NavFlattened);
    {
        const FontScope large(fonts().bold, 1.2F);
        paragraph(page.title);
    }
    markItem("page", std::string(keyOf(page.id)));
    ImGui::Spacing();
    drawPageSection("What happens", page.what);
    drawPageSection("Why", page.why);
    drawPageSection("What to do", page.cure);
    drawPageExample("Wrong", page.wrong, palette().error);
    drawPageExample("Right", page.right, palette().good);
    drawRelatedPages(page, dialogue);
    ImGui::EndChild();
}

} // namespace

void ExplanationPage::draw(Workspace& workspace) {
    Dialogue& dialogue = workspace.dialogue;
    if (!dialogue.explained) return;
    if (!page_ || page_->id != *dialogue.explained) page_ = explain(*dialogue.explained);
    const Explanation& page = *page_;

    if (!ImGui::IsPopupOpen("Explanation")) ImGui::OpenPopup("Explanation");
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(ImMin({em(48), em(36)}, ImGui::GetIO().DisplaySize * 0.92F));
    if (!ImGui::BeginPopupModal("Explanation", nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) return;
    drawPageBody(page, dialogue);
    const bool closed = button("Close", true) || ImGui::IsKeyPressed(ImGuiKey_Escape, false);
    ImGui::SetItemDefaultFocus();
    ImGui::SameLine();
    if (button("Copy the right example")) ImGui::SetClipboardText(page.right.c_str());
    bool opened = false;
    if (!page.preset.empty()) {
        ImGui::SameLine();
        opened = button("See it happen");
        tooltip(fmt::format("Opens preset:{}", page.preset));
    }
    ImGui::SameLine();
    text(fmt::format("texelscope explain {}", keyOf(page.id)), palette().dim);
    if (closed || opened) {
        dialogue.explained.reset();
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
    if (opened) openPreset(workspace, std::string(page.preset));
}

} // namespace texelscope
