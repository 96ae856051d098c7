#include "support/desk.hpp"
#include "workspace/scenario/editing.hpp"

#include <cmath>

namespace texelscope::test {
namespace {

constexpr std::array allShapes{Shape::Line, Shape::Plane, Shape::Volume, Shape::Layers};

Scenario deepVolume(std::string_view keys) {
    return parse(fmt::format("data.size = [8, 8, 32]\ntexture.addressMode = 'clamp'\n{}", keys));
}

std::vector<Vector3> texelsNamedBy(const Scenario& scenario) {
    const Coordinates coordinates(scenario);
    std::vector<Vector3> texels(coordinates.size());
    for (std::size_t i = 0; i < texels.size(); ++i) {
        const Point point = coordinates.at(i);
        texels[i] = {std::floor(point[0]), std::floor(point[1]), std::floor(point[2])};
    }
    return texels;
}

} // namespace

TEST(ShapeSwitch, EachFetchStaysInItsTexel) {
    for (const char* grid :
         {"count = [9, 7, 32]", "count = [9, 7, 16]", "from = [0, 0, 13]\nto = [8, 8, 13]\ncount = [9, 7, 1]",
          "from = [0, 0, 4.3]\nto = [8, 8, 16.3]\ncount = [9, 7, 4]"}) {
        for (const char* transform : {"", "rotate = 20", "tilt = [23, 11]", "shift = [0.01, 0.01, 0.62]"}) {
            SCOPED_TRACE(fmt::format("{}\n{}", grid, transform));
            const Scenario volume = deepVolume(fmt::format("[fetch.grid]\n{}\n[fetch.transform]\n{}", grid, transform));
            const Scenario layers = withShape(volume, Shape::Layers);
            EXPECT_EQ(texelsNamedBy(layers), texelsNamedBy(volume));
            EXPECT_EQ(texelsNamedBy(withShape(layers, Shape::Volume)), texelsNamedBy(volume));
        }
    }
}

TEST(ShapeSwitch, ALayerBecomesTheMiddleOfItsSlice) {
    for (const bool normalized : {false, true}) {
        const Scenario layers = deepVolume(fmt::format("texture.normalizedCoords = {}\nresource.layered = true\n"
                                                       "fetch.grid = {{from = [0, 0, 2], to = [1, 1, 2], count = 1}}",
                                                       normalized));
        EXPECT_EQ(Coordinates(withShape(layers, Shape::Volume)).at(0)[2], normalized ? 2.5 / 32 : 2.5);
    }
}

TEST(ShapeSwitch, GoingBackRestoresAllButOtherEdits) {
    Desk desk;
    Workspace& workspace = desk.workspace;
    for (const Scenario& start :
         {loadPreset("tilted-plane"), loadPreset("layers"), loadPreset("lab2-blended"), loadPreset("mipmaps"),
          loadPreset("cubemap"), withSomeTransform(loadPreset("welcome")), loadPreset("surface-write"),
          parse("data = {size = [2, 0, 2], values = [1, 2, 3, 4]}\nresource.layered = true"),
          deepVolume("texture.normalizedCoords = true\nfetch.points = [[0.1, 0.2, 0.77]]")}) {
        for (const Shape first : allShapes) {
            for (const Shape second : allShapes) {
                if (first == shapeOf(start)) continue;
                workspace.replace(ScenarioDocument(start));
                setShape(workspace, first);
                setField(workspace, FieldId::TextureAddressMode, {{2, 2, 2}});
                if (second != first) setShape(workspace, second);
                if (second != shapeOf(start)) setShape(workspace, shapeOf(start));
                Scenario wanted = start;
                wanted.texture.addressMode.fill(AddressMode{2});
                EXPECT_TRUE(workspace.scenario() == wanted) << start.title;
            }
        }
    }
}

TEST(ShapeSwitch, AnEditOfTheFetchesIsCarriedBack) {
    Desk desk("tilted-plane");
    setShape(desk.workspace, Shape::Layers);
    setTransform(desk.workspace, {.tilt = {40, 0}});
    setShape(desk.workspace, Shape::Volume);
    EXPECT_EQ(desk.workspace.scenario().fetch.transform, (Transform{.tilt = {40, 0}}));
    EXPECT_EQ(Coordinates(desk.workspace.scenario()).beforeTransform(0)[2], 3.5);
}

} // namespace texelscope::test
