#pragma once

#include "ui/platform/toolkit.hpp"
#include "ui/render/texel_image.hpp"

#include <deque>

namespace texelscope {

enum class ColourMap : std::uint8_t { Viridis, Plasma, Grey, Diverging };

/// The colour of `t`, from 0 to 1.
ImVec4 mapColour(ColourMap map, float t);

/// How values become colours. Changing it re-runs nothing.
struct Display {
    int solo = -1;
    ColourMap map = ColourMap::Viridis;
    std::optional<std::array<float, 2>> manualRange;
    bool markZero = false;
    bool markNan = true;
    bool markInfinity = true;
    bool shadeAffected = true;
};

/// One rectangle of cells to draw.
struct Picture {
    const TexelImage* image = nullptr;
    const TexelImage* subtracted = nullptr;
    std::array<std::size_t, 2> size{1, 1};
    std::size_t first = 0;
    std::size_t end = std::numeric_limits<int>::max();
    std::array<double, 2> origin{};   ///< on screen, of cell (0, 0)
    std::array<double, 2> cellSize{}; ///< in pixels; negative where the picture is flipped
    std::array<float, 2> range{0, 1};
    Display display;
    std::array<std::optional<AddressMode>, 2> outside;
    std::array<float, 4> border{};

    const TexelImage* affected = nullptr;
    bool affectedByCell = false;
    bool sliceAffected = false;
};

/// Draws pictures with the picture shader, in their turn among Dear ImGui's own drawing.
class PictureRenderer {
public:
    PictureRenderer();
    PictureRenderer(const PictureRenderer&) = delete;
    PictureRenderer& operator=(const PictureRenderer&) = delete;
    ~PictureRenderer();

    void newFrame() { queued_.clear(); }
    void add(const Picture& picture);

private:
    struct Queued {
        PictureRenderer* renderer;
        Picture picture;
    };

    void draw(const Picture& picture, const ImVec4& clip) const;

    unsigned program_ = 0;
    std::array<unsigned, 4> colourMaps_{};
    std::deque<Queued> queued_;
};

} // namespace texelscope
