#pragma once

#include "ui/render/picture.hpp"

#include <functional>

namespace texelscope {

/// A place in a view's own units, which are level 0's texels wherever that makes sense.
using World = std::array<double, 2>;

struct Camera {
    World centre{};
    double span = 0; ///< the width of world in view; 0 fits the content
    bool operator==(const Camera&) const = default;
};

/// A rectangle of cells placed in the world. `to` may lie before `from`.
struct Tile {
    World from{};
    World to{};
    std::array<std::size_t, 2> cells{1, 1};
    std::size_t first = 0; ///< the image's index of cell (0, 0)
    std::size_t slice = 0;
    std::size_t level = 0;
    std::string label;
    Extent axes{0, 1, 2}; ///< the texture's axes that run to the right, down, and through it
    std::optional<std::array<std::size_t, 2>> stride; ///< left out, the rows follow each other

    [[nodiscard]] World cellCorner(double x, double y) const;
    [[nodiscard]] World toCells(const World& place) const;
    [[nodiscard]] std::optional<std::array<std::size_t, 2>> cellAt(const World& place) const;
};

/// Black or white, for text on the colour that these values get.
ImU32 inkOn(const ImVec4& colour);
ImVec4 colourOfValues(const std::array<double, 4>& values, std::size_t channels, const ValueRange& range,
                      const Display& display);

/// Moves tiles, all at one place, into rows of `columns`.
void arrangeTiles(std::span<Tile> tiles, std::size_t columns);

/// How many columns fill an area of this shape best.
std::size_t bestColumns(std::span<const Tile> tiles, ImVec2 area);

struct CanvasOptions {
    World from{}; ///< what fitting shows
    World to{1, 1};
    bool strip = false; ///< rows are no length, so only x zooms
    bool leftButtonPans = true;
    bool rulers = true;
    bool hasHandles = false;
    World rulerUnit{1, 1}; ///< world to a unit of the rulers

    void include(std::span<const Tile> tiles);
};

/// A zoomable view. It takes the rest of the window's space, handles the mouse, and clips drawing while it lives.
class Canvas {
public:
    Canvas(const char* name, ImVec2 size, Camera& camera, const CanvasOptions& options);
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas();

    [[nodiscard]] ImVec2 toScreen(const World& place) const;
    [[nodiscard]] World toWorld(ImVec2 position) const;
    [[nodiscard]] ImRect cellRect(const Tile& tile, double x, double y) const;
    [[nodiscard]] const ImRect& area() const { return area_; }

    [[nodiscard]] std::optional<World> mouse() const;
    [[nodiscard]] bool clicked() const { return clicked_; }
    [[nodiscard]] bool leftHeld() const { return leftHeld_; }

    /// The values of one cell, by its index in the image.
    using CellValues = std::function<std::array<double, 4>(std::size_t)>;

    /// The picture, and when zoomed in far enough, its grid and any numbers. `hasValue` may leave some out.
    void drawTile(PictureRenderer& renderer, const Tile& tile, Picture picture, const CellValues& values,
                  const std::function<bool(std::size_t)>& hasValue = {}) const;

private:
    void handleInput(Camera& camera);
    void look(const Camera& camera);
    void drawCells(const Tile& tile, const Picture& picture, const CellValues& values,
                   const std::function<bool(std::size_t)>& hasValue) const;
    void drawRuler(std::size_t axis) const;

    CanvasOptions options_;
    ImRect outer_;
    ImRect area_;
    World centre_{};
    World pixelsPerUnit_{};
    bool hovered_ = false;
    bool clicked_ = false;
    bool leftHeld_ = false;
};

} // namespace texelscope
