#include "ui/shell/gallery.hpp"

#include "base/text.hpp"
#include "formats/scenario_reader.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/opening.hpp"

namespace texelscope {

namespace {

struct GalleryEntry {
    std::string name;
    std::string title;
    std::string notes;
    std::size_t shelf;
};

constexpr auto shelves = std::to_array<std::string_view>({"Things to try", "Mistakes to fix", "Labs"});

const std::vector<GalleryEntry>& galleryEntries() {
    static const std::vector<GalleryEntry> entries = [] {
        std::vector<GalleryEntry> all;
        for (const std::string& name : presetNames()) {
            const Scenario preset = loadPreset(name);
            all.push_back({name, preset.title, preset.notes,
                           name.starts_with("lab") ? 2U : static_cast<std::size_t>(name.starts_with("mistake"))});
        }
        return all;
    }();
    return entries;
}

} // namespace

void Gallery::draw(Workspace& workspace) {
    if (!open_) return;
    if (!ImGui::IsPopupOpen("Gallery")) ImGui::OpenPopup("Gallery");
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(ImMin({em(62), em(38)}, ImGui::GetIO().DisplaySize * 0.92F));
    if (!ImGui::BeginPopupModal("Gallery", &open_, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) return;
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##search", "Search", &search_);
    std::string chosen;
    if (ImGui::BeginTable("shelves", shelves.size(), ImGuiTableFlags_SizingStretchSame | ImGuiTableFlags_ScrollY)) {
        for (std::size_t shelf = 0; shelf < shelves.size(); ++shelf) {
            ImGui::TableNextColumn();
            heading(shelves[shelf]);
            for (const GalleryEntry& entry : galleryEntries()) {
                if (entry.shelf != shelf ||
                    lowerCase(entry.name + entry.title + entry.notes).find(lowerCase(search_)) == std::string::npos)
                    continue;
                if (ImGui::Selectable(entry.title.c_str())) chosen = entry.name;
                markItem("gallery." + entry.name);
                tooltip(entry.notes);
            }
        }
        ImGui::EndTable();
    }
    if (!chosen.empty() || ImGui::IsKeyPressed(ImGuiKey_Escape)) {
        open_ = false;
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
    if (!chosen.empty()) openPreset(workspace, chosen);
}

} // namespace texelscope
