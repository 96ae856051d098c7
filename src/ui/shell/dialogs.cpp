#include "ui/shell/dialogs.hpp"

#include "ui/widgets/widgets.hpp"
#include "workspace/files/saving.hpp"

namespace texelscope {
namespace {

bool beginDialog(const std::string& title) {
    if (!ImGui::IsPopupOpen(title.c_str())) ImGui::OpenPopup(title.c_str());
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    return ImGui::BeginPopupModal(title.c_str(), nullptr, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove);
}

/// Draws the buttons, and returns the one that was chosen. Escape chooses the last.
std::optional<std::size_t> endDialog(const std::vector<std::string>& labels, bool enterChoosesFirst) {
    ImGui::Spacing();
    std::optional<std::size_t> answer;
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (i > 0) ImGui::SameLine();
        if (button(labels[i], i == 0)) answer = i;
        if (i == 0) ImGui::SetItemDefaultFocus();
    }
    if (!ImGui::IsWindowAppearing() && !answer) {
        if (enterChoosesFirst && ImGui::IsKeyPressed(ImGuiKey_Enter, false) && !ImGui::GetIO().NavVisible) answer = 0;
        if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) answer = labels.size() - 1;
    }
    if (answer) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return answer;
}

void drawRawLayout(RawLayout& layout) {
    const auto types = choicesOf<ScalarType>();
    ImGui::PushItemWidth(em(12));
    if (ImGui::BeginCombo("Type", std::string(keyOf(layout.type)).c_str())) {
        for (std::size_t i = 0; i < types.size(); ++i) {
            if (ImGui::Selectable(std::string(types[i].key).c_str())) layout.type = static_cast<ScalarType>(i);
        }
        ImGui::EndCombo();
    }
    ImGui::SliderInt("Channels", &layout.channels, 1, 4, "%d", ImGuiSliderFlags_AlwaysClamp);
    ImGui::InputInt3("Width, height, depth", layout.size.data());
    ImGui::InputScalar("Header bytes", ImGuiDataType_U64, &layout.offset);
    ImGui::Checkbox("Big-endian", &layout.bigEndian);
    ImGui::PopItemWidth();
    text(layout.fit(), palette().dim);
}

std::optional<std::size_t> drawPrompt(const Prompt& prompt) {
    if (!beginDialog(prompt.title)) return std::nullopt;
    ImGui::PushTextWrapPos(em(30));
    text(prompt.text);
    ImGui::PopTextWrapPos();
    markItem("prompt", prompt.title + ": " + prompt.text);
    if (prompt.layout) drawRawLayout(*prompt.layout);
    std::vector<std::string> labels;
    labels.reserve(prompt.answers.size());
    for (const auto& [label, action] : prompt.answers) labels.push_back(label);
    return endDialog(labels, !prompt.layout);
}

} // namespace

void Dialogs::drawShortcuts() {
    if (!beginDialog("Shortcuts")) return;
    if (ImGui::BeginTable("shortcuts", 4, ImGuiTableFlags_SizingFixedFit)) {
        for (const auto& [keys, what] : shortcuts_) {
            ImGui::TableNextColumn();
            text(keys, palette().accent);
            ImGui::TableNextColumn();
            text(what);
        }
        ImGui::EndTable();
    }
    if (endDialog({"Close##shortcuts"}, false)) shortcuts_.clear();
}

void Dialogs::drawFigureChoice(Workspace& workspace) {
    if (!beginDialog("Export a figure")) return;
    std::size_t subject = figure_.isPlot ? 1 : 0;
    if (workspace.scenario().lab == Lab::Texture)
        segmented("figure", std::to_array<std::string_view>({"The pictures, as shown", "The plot"}), subject);
    figure_.isPlot = subject == 1 && workspace.scenario().lab == Lab::Texture;
    for (std::size_t axis = 0; axis < figure_.size.size(); ++axis) {
        ImGui::SetNextItemWidth(em(6));
        ImGui::InputInt(axis == 0 ? "pixels wide" : "pixels high", &figure_.size[axis], 0);
        markItem(axis == 0 ? "figure.width" : "figure.height");
        if (!ImGui::IsItemActive()) figure_.size[axis] = std::clamp(figure_.size[axis], smallestFigure, largestFigure);
    }
    const std::optional<std::size_t> answer = endDialog({"Save as...##figure", "Cancel"}, false);
    asksForFigure_ = !answer;
    if (answer != 0U) return;
    askForName(workspace, "Save the figure", {".png"},
               [this](Workspace&, const std::filesystem::path& path) { figure_.path = path; });
}

std::optional<Figure> Dialogs::takeFigure() {
    if (figure_.path.empty()) return std::nullopt;
    return Figure{figure_.isPlot, figure_.size, std::exchange(figure_.path, {})};
}

void Dialogs::openOwnFileDialog(Workspace& workspace) {
    files_.emplace(request_.title, request_.folder, request_.endings, request_.suggestedName,
                   [&workspace, chosen = request_.chosen](const Paths& paths) { chosen(workspace, paths); });
}

void Dialogs::awaitDesktop(Workspace& workspace) {
    if (!beginDialog(request_.title + "##desktop")) return;
    text("Choose in the desktop's file dialog.");
    const std::optional<DesktopDialog::Answer> answer = desktop_->poll();
    if (answer) ImGui::CloseCurrentPopup();
    if (!endDialog({"Cancel"}, false) && !answer) return;
    desktop_.reset();
    if (answer && answer->failed) openOwnFileDialog(workspace);
    if (!answer || answer->paths.empty()) return;
    Paths paths = answer->paths;
    const bool lacksEnding = !request_.suggestedName.empty() && !request_.endings.empty() && !paths[0].has_extension();
    if (lacksEnding) paths[0] += request_.endings[0];
    const Action use = [paths, chosen = request_.chosen](Workspace& w) { chosen(w, paths); };
    // The desktop asked only about the name that was typed.
    if (std::error_code ignored; lacksEnding && std::filesystem::exists(paths[0], ignored))
        workspace.dialogue.ask("That file exists", paths[0].string(), {{"Replace", use}});
    else attempt(workspace, use);
}

void Dialogs::draw(Workspace& workspace) {
    if (auto request = std::exchange(workspace.dialogue.fileRequest, std::nullopt)) {
        request_ = std::move(*request);
        desktop_ = usesDesktop ? DesktopDialog::start(request_) : nullptr;
        if (!desktop_) openOwnFileDialog(workspace);
    }
    if (desktop_) {
        awaitDesktop(workspace);
    } else if (files_) {
        if (files_->draw()) return;
        const std::function<void()> result = files_->takeResult();
        files_.reset();
        if (result) attempt(workspace, [&](Workspace&) { result(); });
    } else if (!workspace.dialogue.prompts.empty()) {
        if (const auto answer = drawPrompt(workspace.dialogue.prompts.front())) answerPrompt(workspace, *answer);
    } else if (!shortcuts_.empty()) {
        drawShortcuts();
    } else if (workspace.dialogue.explained) {
        explanation_.draw(workspace);
    } else if (workspace.dialogue.manualPlace) {
        manual_.draw(workspace.dialogue);
    } else if (asksForFigure_) {
        drawFigureChoice(workspace);
    }
}

} // namespace texelscope
