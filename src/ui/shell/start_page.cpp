#include "ui/shell/start_page.hpp"

#include "base/assets.hpp"
#include "base/text.hpp"
#include "ui/views/view_support.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/program/programs.hpp"

#include <cmath>

namespace texelscope {

namespace {

constexpr std::string_view presetMark = "preset:";

/// A large button with a line of explanation.
bool largeButton(const char* title, const char* help, float width, bool primary = false) {
    ImGui::PushStyleColor(ImGuiCol_Button, primary ? palette().accentFill : palette().control);
    const bool pressed = ImGui::Button(fmt::format("##{}", title).c_str(), {width, em(4.1F)});
    ImGui::PopStyleColor();
    markItem(title);
    const ImVec2 corner = ImGui::GetItemRectMin() + ImVec2(em(0.7F), em(0.4F));
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddText(fonts().bold, em(1.15F), corner, packed(palette().text), title);
    draw.AddText(fonts().text, em(0.9F), corner + ImVec2(0, em(1.4F)), packed(palette().text, 0.75F), help, nullptr,
                 width - em(1.4F));
    return pressed;
}

Shelf recentShelf(const Settings& settings) {
    Shelf shelf{"Your recent files"};
    for (const std::string& file : settings.recentFiles)
        shelf.entries.push_back({file, printable(std::filesystem::path(file).filename().string()), printable(file)});
    return shelf;
}

void drawExamplePrograms(Workspace& workspace) {
    ImGui::AlignTextToFramePadding();
    text("Or try a program with a mistake:", palette().dim);
    for (const Asset& program : assetsIn("programs/")) {
        const std::string name = std::filesystem::path(program.name).filename().string();
        sameLineIfFits(buttonWidth(name));
        if (button(name)) pasteProgram(workspace, std::string(asset(program.name)), name);
    }
}

} // namespace

void StartPage::open(const Workspace& workspace) {
    isOpen_ = true;
    behind_ = workspace.scenario();
    programBehind_ = workspace.program().get();
    // The user's files may have changed.
    std::erase_if(pictures_, [](const auto& entry) { return !entry.first.starts_with(presetMark); });
}

bool StartPage::staysOpen(const Workspace& workspace) {
    const Cues& cues = workspace.cues;
    isOpen_ = isOpen_ && !cues.newDocument && !cues.newPicture && workspace.program().get() == programBehind_ &&
              workspace.scenario() == behind_;
    if (!isOpen_) behind_ = {};
    return isOpen_;
}

void StartPage::drawFirstChoices(Workspace& workspace) {
    const float gap = em(0.6F);
    const float width = std::floor((ImGui::GetContentRegionAvail().x - 3 * gap) / 4);
    if (largeButton("Open your program", "A .cu file. It runs with no GPU, and shows where it read.", width, true))
        askToOpen(workspace);
    ImGui::SameLine(0, gap);
    if (largeButton("Drop an image", "Or a volume, anywhere on this window. Click to choose one.", width))
        askToImportData(workspace);
    ImGui::SameLine(0, gap);
    if (largeButton("Play with a texture", "Change the filter or an address mode, and see it at once.", width))
        openPreset(workspace, "welcome");
    ImGui::SameLine(0, gap);
    if (largeButton("Take a lesson", "Start with why a texture returns zeros. The Lessons menu has more.", width))
        openLesson(workspace, builtInLessons().front());
    ImGui::Spacing();
    drawExamplePrograms(workspace);
}

bool StartPage::drawCard(PictureRenderer& renderer, const GalleryEntry& entry, float width) {
    const float pictureHeight = em(5.2F);
    const bool clicked =
        ImGui::InvisibleButton(entry.name.c_str(), {width, pictureHeight + em(2.5F)}, ImGuiButtonFlags_EnableNav);
    const std::string name = entry.name.starts_with(presetMark) ? entry.name.substr(presetMark.size()) : entry.title;
    markItem("gallery." + name, entry.title);
    if (!ImGui::IsItemVisible()) return clicked;
    const ImRect card(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(
        card.Min, card.Max,
        packed(ImGui::IsItemHovered() ? palette().controlHover : ImLerp(palette().panel, palette().control, 0.6F)),
        em(0.3F));
    tooltip(entry.notes);
    const float margin = em(0.45F);
    const ImVec4 clip(card.Min.x, card.Min.y, card.Max.x, card.Max.y - em(0.3F));
    draw.AddText(fonts().text, em(0.88F), card.Min + ImVec2(margin, pictureHeight + em(0.3F)), packed(palette().text),
                 entry.title.c_str(), nullptr, width - 2 * margin, &clip);

    const auto found = pictures_.find(entry.name);
    if (found == pictures_.end()) {
        missing_.push_back(entry.name);
        return clicked;
    }
    const ImRect room(card.Min + ImVec2(margin, margin), {card.Max.x - margin, card.Min.y + pictureHeight});
    markArea("thumbnail." + name, found->second.draw(renderer, room, margin));
    if (found->second.empty()) {
        const FontScope mono(fonts().mono, 1.4F);
        drawTag(room.GetCenter(), {0.5F, 0.5F},
                name == entry.title ? std::filesystem::path(name).extension().string() : "no result", palette().dim);
    }
    return clicked;
}

void StartPage::drawShelf(Workspace& workspace, PictureRenderer& renderer, const Shelf& shelf) {
    const float gap = em(0.6F);
    const float room = ImGui::GetContentRegionAvail().x + gap;
    const auto columns = static_cast<std::size_t>(std::max(room / em(11), 1.0F));
    std::size_t shown = 0;
    for (const GalleryEntry& entry : shelf.entries) {
        if (lowerCase(shelf.topic + entry.name + entry.title + entry.notes).find(lowerCase(search_)) ==
            std::string::npos)
            continue;
        if (shown == 0) {
            ImGui::Dummy({0, em(0.2F)});
            heading(shelf.topic);
        }
        if (shown++ % columns != 0) ImGui::SameLine(0, gap);
        if (!drawCard(renderer, entry, std::floor(room / static_cast<float>(columns) - gap))) continue;
        if (entry.name.starts_with(presetMark)) openPreset(workspace, entry.name.substr(presetMark.size()));
        else openRecent(workspace, entry.name);
    }
}

void StartPage::makePictures() {
    const auto make = [this](const Names& names) {
        std::vector<Thumbnail> made;
        std::ranges::transform(names, std::back_inserter(made),
                               [&](const std::string& name) { return makeThumbnail(engine_, name); });
        return made;
    };
    if (const auto* answer = asked_.empty() ? nullptr : maker_.ask(asked_, make)) {
        for (std::size_t i = 0; i < asked_.size(); ++i) {
            pictures_[asked_[i]].show(answer->value ? (*answer->value)[i] : Thumbnail());
        }
        asked_.clear();
        maker_.forget();
    }
    std::erase_if(missing_, [&](const std::string& name) { return pictures_.contains(name); });
    if (asked_.empty() && !missing_.empty()) maker_.prepare(asked_ = missing_, make);
    missing_.clear();
}

void StartPage::draw(Workspace& workspace, PictureRenderer& renderer) {
    makePictures();
    {
        const FontScope large(fonts().bold, 1.5F);
        text("Texelscope");
    }
    ImGui::SameLine(ImGui::GetContentRegionAvail().x - em(16) - buttonWidth("Close"));
    ImGui::SetNextItemWidth(em(15.5F));
    ImGui::InputTextWithHint("##search", "Search the examples", &search_);
    markItem("gallery.search");
    const bool wasTyping = ImGui::IsItemDeactivated();
    ImGui::SameLine();
    const bool escapes =
        !wasTyping && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) && ImGui::IsKeyPressed(ImGuiKey_Escape, false);
    if (button("Close##start") || escapes) isOpen_ = false;
    ImGui::BeginChild("shelves", {0, 0}, ImGuiChildFlags_NavFlattened);
    if (search_.empty()) drawFirstChoices(workspace);
    drawShelf(workspace, renderer, recentShelf(workspace.settings));
    for (const Shelf& shelf : presetShelves()) drawShelf(workspace, renderer, shelf);
    ImGui::EndChild();
}

} // namespace texelscope
