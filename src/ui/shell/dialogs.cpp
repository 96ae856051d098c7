#include "ui/shell/file_actions.hpp"
#include "ui/shell/panels.hpp"

namespace texelscope {

namespace {

void drawPrompt(Workbench& bench) {
    const Prompt prompt = bench.prompts.front();
    if (!ImGui::IsPopupOpen(prompt.title.c_str())) ImGui::OpenPopup(prompt.title.c_str());
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    if (!ImGui::BeginPopupModal(prompt.title.c_str(), nullptr,
                                ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove))
        return;
    ImGui::PushTextWrapPos(em(30));
    if (!prompt.text.empty()) text(prompt.text);
    ImGui::PopTextWrapPos();
    markItem("prompt", prompt.title + ": " + prompt.text);
    if (prompt.extra) prompt.extra(bench);
    ImGui::Spacing();
    const Action* answer = nullptr;
    for (const auto& option : prompt.answers) {
        const bool first = &option == prompt.answers.data();
        if (!first) ImGui::SameLine();
        if (button(option.first, first)) answer = &option.second;
        if (first) ImGui::SetItemDefaultFocus();
    }
    if (!ImGui::IsWindowAppearing() && answer == nullptr) {
        if (ImGui::IsKeyPressed(ImGuiKey_Enter, false) && !ImGui::GetIO().NavVisible && !prompt.extra)
            answer = &prompt.answers.front().second;
        if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) answer = &prompt.answers.back().second;
    }
    if (answer != nullptr) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    if (answer == nullptr) return;
    bench.prompts.pop_front();
    attempt(bench, *answer);
}

} // namespace

void drawDialogs(Workbench& bench) {
    if (bench.fileDialog) {
        if (bench.fileDialog->draw()) return;
        const std::function<void()> result = bench.fileDialog->takeResult();
        bench.fileDialog.reset();
        if (result) attempt(bench, [&](Workbench&) { result(); });
    } else if (!bench.prompts.empty()) {
        drawPrompt(bench);
    } else if (bench.galleryOpen) {
        drawGallery(bench);
    }
}

} // namespace texelscope
