#pragma once

#include "base/background.hpp"
#include "debug/value_picture.hpp"
#include "ui/views/display_choices.hpp"
#include "ui/views/scene.hpp"

#include <list>

namespace texelscope {

struct Workspace;

/// Shows a program's numbers with the playground's canvas, colours, slices, 3D view and histogram. Several pictures of
/// one shape stand side by side, and zoom together.
class PictureViewer {
public:
    struct Shown {
        std::string title; ///< empty for a picture that is alone
        ValuePicturePtr picture;
        bool isDifference = false; ///< so it has its own colours, around zero. The others share theirs
    };

    /// Its landmarks start with `name`.
    PictureViewer(std::string name, Activity& activity) : name_(std::move(name)), histograms_(activity, Pace::Slow) {}

    /// Continues the line. The first picture is the one that is exported, as `fileName`.
    void drawToolbar(std::span<const Shown> pictures, Workspace& workspace, const std::string& fileName);
    /// Takes the rest of the window. Returns the cell that was clicked. `describe` adds to the tag of a hovered cell.
    std::optional<std::size_t> draw(std::span<const Shown> pictures, PictureRenderer& renderer,
                                    std::optional<std::size_t> marked,
                                    const std::function<std::string(std::size_t)>& describe = {});

    [[nodiscard]] std::optional<std::size_t> soloChannel() const {
        return display_.solo >= 0 ? std::optional(static_cast<std::size_t>(display_.solo)) : std::nullopt;
    }
    /// Turns to the cell's slice, and brings it into view.
    void reveal(const ValuePicture& picture, std::size_t cell);
    /// For other numbers. Only the user's tastes stay.
    void startOver();

private:
    struct Uploaded {
        ValuePicturePtr picture;
        TexelImage values;
        TexelImage isMissing;
        std::string failure;
    };

    const Uploaded& uploaded(const ValuePicturePtr& picture, std::span<const Shown> wanted);
    [[nodiscard]] ValueRange rangeFor(const Shown& shown, std::span<const Shown> all) const;
    [[nodiscard]] Display displayFor(const Shown& shown) const;
    [[nodiscard]] Extent axesOf(const ValuePicture& picture) const;
    [[nodiscard]] std::vector<Tile> tilesOf(const ValuePicture& picture, ImVec2 area) const;
    void drawSliceChoices(const ValuePicture& picture);
    void drawVolume(const Shown& shown, std::span<const Shown> all, PictureRenderer& renderer);
    std::optional<std::size_t> drawFlat(const Shown& shown, std::span<const Shown> all, PictureRenderer& renderer,
                                        std::optional<std::size_t> marked,
                                        const std::function<std::string(std::size_t)>& describe);
    void drawHistogram(const ValuePicturePtr& picture);

    std::string name_;
    Display display_;
    Camera camera_;
    Pose pose_;
    std::size_t plane_ = 0; ///< xy, xz or yz
    std::size_t slice_ = 0;
    bool showsAllSlices_ = false;
    bool showsVolume_ = false;
    bool seesThrough_ = true;
    bool showsHistogram_ = false;
    std::list<Uploaded> uploads_;
    Background<ValuePicturePtr, Histograms> histograms_;
};

} // namespace texelscope
