#pragma once

#include "base/background.hpp"
#include "ui/shell/topics.hpp"
#include "ui/views/thumbnail_view.hpp"
#include "workspace/workspace.hpp"

namespace texelscope {

/// The ways in, the user's recent files, and the presets by topic, each with its picture.
class StartPage {
public:
    StartPage(const std::filesystem::path& executable, Activity& activity)
        : engine_(executable), maker_(activity, Pace::Slow) {}

    void open(const Workspace& workspace);
    /// It closes by itself once anything else is opened.
    bool staysOpen(const Workspace& workspace);
    void draw(Workspace& workspace, PictureRenderer& renderer);

private:
    using Names = std::vector<std::string>;

    void drawFirstChoices(Workspace& workspace);
    void drawShelf(Workspace& workspace, PictureRenderer& renderer, const Shelf& shelf);
    bool drawCard(PictureRenderer& renderer, const GalleryEntry& entry, float width);
    void makePictures();

    bool isOpen_ = false;
    Scenario behind_;
    const ProgramDocument* programBehind_ = nullptr;
    std::string search_;
    std::map<std::string, ThumbnailView> pictures_;
    Names missing_; ///< of the cards in view
    Names asked_;
    Engine engine_;
    Background<Names, std::vector<Thumbnail>> maker_;
};

} // namespace texelscope
