#include "engine/routes.hpp"
#include "support/testing.hpp"

namespace texelscope::test {

TEST(ErrorStudy, HasTheLargestTheRmsAndAHistogram) {
    const std::array<double, 5> errors{0, 3, -4, 0, std::numeric_limits<double>::infinity()};
    const ErrorStudy study = studyErrors(errors.size(), [&](std::size_t i) { return std::pair(errors[i], 0.0); });
    EXPECT_EQ(study.differing, 3U);
    EXPECT_EQ(study.largest, 4);
    EXPECT_EQ(study.worst, 2U);
    EXPECT_EQ(study.rms, 2.5);
    EXPECT_EQ(study.histogram[0], 1);
    EXPECT_EQ(study.histogram[20], 2);
}

TEST(Gpu, EveryRouteMakesTheSameFetchesAndLoadsAreTheMostExact) {
    SKIP_WITHOUT_GPU();
    Engine engine(builtProgram("texelscope"));
    for (const char* shape :
         {"size = [37]}", "size = [37, 21]}", "size = [19, 13, 7]}", "size = [19, 13, 7]}\nresource.layered = true",
          "size = [37, 21]}\nresource.type = 'pitch2D'"}) {
        for (const char* format : {"type = 'float32', channels = 2", "type = 'float16', channels = 1",
                                   "type = 'uint8', channels = 4", "type = 'int16', channels = 1"}) {
            for (const char* addressing : {"addressMode = 'border', borderColor = 0.5",
                                           "normalizedCoords = true, addressMode = ['mirror', 'wrap', 'wrap']"}) {
                const bool isWhole = std::string_view(format).find("int") != std::string_view::npos;
                const std::string toml = fmt::format(
                    "data = {{pattern = 'noise', {}, {}\ntexture = {{filterMode = 'linear', readMode = '{}', {}}}",
                    format, shape, isWhole ? "normalizedFloat" : "elementType", addressing);
                Scenario scenario = withSomeTransform(parse(toml));
                if (geometryOf(scenario) == Geometry::Array1D) scenario.texture.addressMode[1] = AddressMode::Clamp;
                const std::vector<RouteResult> routes = compareRoutes(
                    engine.evaluate({.scenario = scenario, .backend = BackendChoice::Cuda, .inspect = true}));
                for (const RouteResult& route : routes) {
                    const bool isFlatRoute = &route < &routes[2];
                    EXPECT_EQ(route.whyNot.empty(), !isFlatRoute || scenario.data.size[2] == 0)
                        << toml << route.name << route.whyNot;
                    EXPECT_LT(route.error.largest, 0.03) << toml << route.name;
                }
                EXPECT_LT(routes.back().error.largest, 1e-4) << toml;
                EXPECT_GT(routes[3].error.largest, 1e-4) << toml;
            }
        }
    }
}

} // namespace texelscope::test
