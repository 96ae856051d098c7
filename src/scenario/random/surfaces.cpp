#include "scenario/random/surfaces.hpp"

#include "scenario/edits/edits.hpp"
#include "scenario/random/dice.hpp"
#include "scenario/surface/write_pass.hpp"

#include <cmath>

namespace texelscope {
namespace {

class SurfaceGenerator : Dice {
public:
    using Dice::Dice;

    Scenario make(std::size_t points) {
        chooseArray();
        const bool throughTexture = oneIn(3);
        if (throughTexture || oneIn(2)) chooseWrites();
        if (throughTexture) chooseTextureFetches(points);
        else chooseReads(points);
        return s_;
    }

private:
    void chooseArray() {
        using enum ScalarType;
        using enum Geometry;
        s_.data.type = pick({Float32, Float16, Uint8, Int8, Uint16, Int16, Int32, Uint32});
        s_.data.channels = pick({1, 2, 4});
        const GeometryInfo& geometry =
            info(pick({Array1D, Array2D, Array3D, Layered1D, Layered2D, Cubemap, LayeredCubemap}));
        const std::size_t width = 1 + below(oneIn(6) && !geometry.cube ? 300 : 18);
        s_.data.size = {width, geometry.hasRows ? 1 + below(9) : 0, geometry.hasSlices ? 1 + below(4) : 0};
        if (geometry.cube) s_.data.size = {width, width, facesPerCube * (geometry.layered ? 1 + below(3) : 1)};
        s_.resource = {.layered = geometry.layered, .cubemap = geometry.cube, .surfaceLoadStore = true};
        if (geometry.id == Array2D && oneIn(4)) s_.resource.surfaceLoadStore = false;
        else if (geometry.id == Array2D && oneIn(3))
            s_.resource = {.type = ResourceType::MipmappedArray, .surfaceLoadStore = true, .levels = 2};
        std::vector<double> values(hostLevels(s_).back().endTexel() * dataFormat(s_.data).channels);
        for (double& value : values) value = valueOf(s_.data.type);
        s_.data.values = Buffer(packScalars(s_.data.type, values));
    }

    double valueOf(ScalarType type) {
        if (kindOf(type) == ChannelKind::Float) return floatBetween(-100, 100);
        return std::floor(between(lowestOf(type), highestOf(type) + 1));
    }

    /// Trap mode is chosen only where a whole access fits in a row.
    BoundaryMode modeFor(FetchType type) {
        return sizeOf(type) <= surfaceShape(s_).rowBytes ? any<BoundaryMode>()
                                                         : pick({BoundaryMode::Zero, BoundaryMode::Clamp});
    }

    SurfacePlace placeFor(FetchType type, BoundaryMode mode) {
        const SurfaceShape shape = surfaceShape(s_);
        const Extent inside{shape.rowBytes / sizeOf(type), shape.rows, shape.slices};
        const std::size_t margin = mode == BoundaryMode::Trap ? 0 : 2;
        SurfacePlace place{};
        for (std::size_t axis = 0; axis < place.size(); ++axis)
            place[axis] =
                static_cast<std::int32_t>(below(inside[axis] + 2 * margin)) - static_cast<std::int32_t>(margin);
        place[0] *= static_cast<std::int32_t>(sizeOf(type));
        if (margin != 0 && oneIn(8)) {
            // Each is a multiple of the widest access.
            const std::int32_t far = pick({2048, 4096, 32768, 65536, -65536, 1 << 20, 1 << 30, -(1 << 30)});
            place[below(place.size())] += far;
        }
        return place;
    }

    void chooseWrites() {
        Surface& surface = s_.surface;
        surface.function = surfaceWriteFor(geometryOf(s_));
        if (oneIn(2)) surface.type = any<FetchType>();
        const FetchType type = writtenType(s_);
        const auto width = static_cast<int>(sizeOf(type));
        surface.boundaryMode = modeFor(type);
        surface.pattern = any<Pattern>();
        if (oneIn(2)) {
            std::vector<SurfacePlace> places(1 + below(200));
            for (SurfacePlace& place : places) place = placeFor(type, surface.boundaryMode);
            surface.points = Shared<SurfacePlace>(std::move(places));
            s_ = withWriteFunction(s_, surface.function);
        } else if (oneIn(2)) {
            surface.xStep = width * static_cast<int>(below(4));
            if (surface.boundaryMode != BoundaryMode::Trap) {
                surface.xOffset = width * (static_cast<int>(below(5)) - 2);
                surface.count = {1 + below(24), 1 + below(12), 1 + below(8)};
            }
        }
        if (oneIn(3)) return;
        std::vector<double> values(1 + below(97));
        for (double& value : values) value = valueOf(scalarOf(type));
        surface.values = Shared<double>(std::move(values));
    }

    void chooseReads(std::size_t count) {
        Fetch& fetch = s_.fetch;
        fetch.function = surfaceReadFor(geometryOf(s_));
        fetch.type = oneIn(3) ? texelType(s_) : any<FetchType>();
        fetch.boundaryMode = modeFor(fetch.type);
        std::vector<Point> points(count);
        for (Point& point : points) point = pointOf(fetch.function, placeFor(fetch.type, fetch.boundaryMode));
        fetch.points = Shared<Point>(std::move(points));
    }

    /// Unfiltered and at texel centres, since the other groups judge the texture unit.
    void chooseTextureFetches(std::size_t count) {
        s_.fetch.function = functionFor(geometryOf(s_), false);
        if (info(s_.data.type).normalizable && oneIn(2)) s_.texture.readMode = ReadMode::NormalizedFloat;
        s_.fetch.type = naturalFetchType(s_);
        s_.texture.normalizedCoords = hasMipLevels(s_);
        const Extent size = atLeastOne(s_.data.size);
        const auto arguments = argumentsOf(s_.fetch.function);
        std::vector<Point> points(count);
        for (Point& point : points) {
            for (std::size_t k = 0; k < arguments.size(); ++k) {
                if (arguments[k].role == Role::Direction) point[k] = floatBetween(-1, 1);
                else if (arguments[k].role == Role::Layer) point[k] = static_cast<double>(below(layerCount(s_)));
                else
                    point[k] = (static_cast<double>(below(size[k])) + 0.5) /
                               static_cast<double>(readsNormalized(s_) ? size[k] : 1);
            }
        }
        s_.fetch.points = Shared<Point>(std::move(points));
    }

    Scenario s_;
};

} // namespace

Scenario randomSurfaceScenario(std::uint64_t seed, std::size_t points) { return SurfaceGenerator(seed).make(points); }

} // namespace texelscope
