#pragma once

#include "formats/scenarios/view.hpp"
#include "ui/platform/toolkit.hpp"
#include "ui/render/cell_shader.hpp"

#include <deque>
#include <variant>

namespace texelscope {

using ValueRange = std::array<float, 2>;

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
    std::optional<std::array<std::size_t, 2>> stride; ///< left out, the rows follow each other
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
    bool hidesAffected = false; ///< those cells have no value, so only their stripes are drawn
};

/// One slice of the samples, as a plane among the texels.
struct SampleCut {
    const TexelImage* samples = nullptr;
    std::array<std::size_t, 2> size{};
    std::size_t first = 0;
    ValueRange range{};
    Affine fromTexels; ///< to a column, a row, and the height over the plane
};

/// Texels as a body in space.
struct SpacePicture {
    enum class Kind : std::uint8_t { Volume, Layers, Cube };

    Kind kind{};
    const TexelImage* texels = nullptr;
    Extent size{};
    std::size_t first = 0;
    ValueRange range{};
    Display display;
    Affine rays;         ///< from a place on screen and a depth, all in pixels, to texels
    double diagonal = 0; ///< of its box, in pixels
    bool seesThrough = false;
    bool isMoving = false; ///< so it may be drawn coarsely
    std::optional<SampleCut> cut;
};

using AnyPicture = std::variant<Picture, SpacePicture>;

/// Draws pictures with their shaders, in their turn among Dear ImGui's own drawing.
class PictureRenderer {
public:
    PictureRenderer();
    PictureRenderer(const PictureRenderer&) = delete;
    PictureRenderer& operator=(const PictureRenderer&) = delete;
    ~PictureRenderer();

    void newFrame() { queued_.clear(); }
    void add(const AnyPicture& picture);

private:
    struct Queued {
        PictureRenderer* renderer;
        AnyPicture picture;
    };

    void begin(const CellShader& shader, const TexelImage& image, const TexelImage* other, const ValueRange& range,
               const Display& display) const;
    void prepare(const Picture& picture) const;
    void prepare(const SpacePicture& picture) const;

    CellShader flat_{"shaders/picture.frag"};
    std::optional<CellShader> space_; ///< compiled when it is first needed
    std::array<unsigned, 4> colourMaps_{};
    std::deque<Queued> queued_;
};

} // namespace texelscope
