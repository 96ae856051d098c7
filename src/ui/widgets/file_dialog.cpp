#include "ui/widgets/file_dialog.hpp"

#include "base/text.hpp"
#include "ui/widgets/widgets.hpp"

namespace texelscope {

FileDialog::FileDialog(std::string title, const std::filesystem::path& folder, std::vector<std::string> endings,
                       std::string suggestedName, std::function<void(const Paths&)> chosen)
    : title_(std::move(title)), endings_(std::move(endings)), saving_(!suggestedName.empty()),
      name_(std::move(suggestedName)), chosen_(std::move(chosen)) {
    enter(folder.empty() ? "." : folder);
}

void FileDialog::enter(const std::filesystem::path& folder) {
    std::error_code error;
    folder_ = std::filesystem::weakly_canonical(std::filesystem::absolute(folder, error), error);
    entries_ = {{"..", true}};
    for (const auto& entry : std::filesystem::directory_iterator(folder_, error)) {
        std::error_code ignored;
        const std::string name = entry.path().filename().string();
        const bool wanted = endings_.empty() ||
                            std::ranges::find(endings_, lowerCase(entry.path().extension().string())) != endings_.end();
        if (!name.starts_with('.') && (wanted || entry.is_directory(ignored)))
            entries_.push_back({name, entry.is_directory(ignored)});
    }
    std::ranges::sort(entries_.begin() + 1, entries_.end(), {},
                      [](const Entry& entry) { return std::pair(!entry.folder, lowerCase(entry.name)); });
    problem_ = error ? error.message() : "";
}

bool FileDialog::drawList() {
    bool opened = false;
    ImGui::BeginChild("entries", {0, -2.4F * ImGui::GetFrameHeightWithSpacing()}, ImGuiChildFlags_Borders);
    for (Entry& entry : entries_) {
        ImGui::PushStyleColor(ImGuiCol_Text, entry.folder ? palette().accent : palette().text);
        const bool clicked = ImGui::Selectable(asLabel(entry.name + (entry.folder ? "/" : "")).c_str(), entry.selected,
                                               ImGuiSelectableFlags_AllowDoubleClick);
        ImGui::PopStyleColor();
        markItem("dialog." + entry.name);
        if (clicked && entry.folder) {
            enter(folder_ / entry.name);
            break;
        }
        if (!clicked) continue;
        const bool adds = ImGui::GetIO().KeyCtrl && !saving_;
        for (Entry& other : entries_)
            other.selected = &other == &entry ? !adds || !other.selected : adds && other.selected;
        name_ = entry.name;
        opened = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    }
    ImGui::EndChild();
    return opened;
}

void FileDialog::accept() {
    const char* home = std::getenv("HOME");
    std::filesystem::path path =
        name_.starts_with("~/") && home != nullptr ? std::filesystem::path(home) / name_.substr(2) : folder_ / name_;
    std::error_code error;
    if (std::filesystem::is_directory(path, error) && (saving_ || !name_.empty())) {
        enter(path);
        name_.clear();
        return;
    }
    if (saving_ && !path.has_extension() && !endings_.empty()) path += endings_[0];
    if (saving_ && std::filesystem::exists(path, error) && std::exchange(replacing_, path) != path) {
        problem_ = "That file exists. Save again to replace it.";
        return;
    }
    Paths paths;
    for (const Entry& entry : entries_) {
        if (entry.selected) paths.push_back(folder_ / entry.name);
    }
    if (paths.size() < 2) paths = {path};
    result_ = [chosen = chosen_, paths] { chosen(paths); };
}

bool FileDialog::draw() {
    if (!ImGui::IsPopupOpen(title_.c_str())) ImGui::OpenPopup(title_.c_str());
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(ImMin({em(38), em(28)}, ImGui::GetIO().DisplaySize * 0.9F));
    if (!ImGui::BeginPopupModal(title_.c_str(), nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove))
        return true;
    paragraph(folder_.string(), palette().dim);
    bool accepted = drawList();
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    const bool entered = ImGui::InputTextWithHint(
        "##name", "A name or a path", &name_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    markItem("dialog.name", name_);
    if (entered) ImGui::SetKeyboardFocusHere(-1);
    accepted = button(saving_ ? "Save##dialog" : "Open##dialog", true) || accepted || entered;
    ImGui::SameLine();
    const bool cancelled = button("Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape);
    ImGui::SameLine();
    if (!problem_.empty()) text(problem_, palette().warning);
    else if (!saving_) text("Ctrl+click stacks files. With no name, opens this folder.", palette().dim);
    if (accepted) accept();
    const bool done = cancelled || result_;
    if (done) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return !done;
}

} // namespace texelscope
