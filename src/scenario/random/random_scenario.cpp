#include "scenario/random/random_scenario.hpp"

#include "scenario/fetches/coordinates.hpp"
#include "scenario/random/channel_kinds.hpp"
#include "scenario/random/copies.hpp"
#include "scenario/random/dice.hpp"
#include "scenario/random/surfaces.hpp"

#include <cmath>
#include <magic_enum/magic_enum.hpp>

namespace texelscope {

namespace {

// clang-format off
enum class ScenarioGroup : std::uint8_t {
    Validity, Point, Linear1D, Linear2D, Linear3D, Wide, Srgb, WrongFunction, WrongType, Extremes,
    Gather, Cubemap, Mipmap, Upload, Level, Gradient, Gradient3D, Anisotropic, Surface, BlockCompressed,
    NormalizedFormat
};
// clang-format on
constexpr auto groupNames =
    std::to_array<std::string_view>({"validity",         "point",       "linear-1d", "linear-2d",
                                     "linear-3d",        "wide",        "srgb",      "wrong-function",
                                     "wrong-type",       "extremes",    "gather",    "cubemap",
                                     "mipmap",           "upload",      "level",     "gradient",
                                     "gradient-3d",      "anisotropic", "surface",   "block-compressed",
                                     "normalized-format"});
static_assert(groupNames.size() == magic_enum::enum_count<ScenarioGroup>(),
              "each group needs a name, in the same order");

class Generator : Dice {
    using Group = ScenarioGroup;

public:
    Generator(ScenarioGroup group, std::uint64_t seed) : Dice(seed), group_(group) {}

    Scenario make(std::size_t points) {
        chooseFormat();
        chooseResource(chooseGeometry());
        chooseTexture();
        s_.fetch.function = naturalFunction(s_);
        if (s_.resource.type == ResourceType::MipmappedArray && oneIn(8))
            s_.fetch.function = functionFor(geometryOf(s_), false);
        if (takesGradients()) s_.fetch.function = functionLike(geometryOf(s_), info(Function::Tex1DGrad));
        if (group_ == Group::Gather)
            s_.fetch.function = std::ranges::find(allFunctions(), true, &FunctionInfo::gathers)->id;
        // A surface function that does not suit its array might fault.
        if (group_ == Group::WrongFunction)
            s_.fetch.function = pickFrom(allFunctions(), [](const FunctionInfo& f) { return !f.readsSurface(); }).id;
        if (info(s_.fetch.function).gathers) s_.fetch.component = static_cast<int>(below(4));
        s_.fetch.type = group_ == Group::WrongType ? any<FetchType>() : naturalFetchType(s_);
        chooseAnisotropy();
        if (group_ == Group::Point && resultKind(s_) != ChannelKind::Float && oneIn(2))
            s_.fetch.type = typeHolding(s_.data.type, dataFormat(s_.data).channels);
        if (group_ == Group::WrongType) s_.kernel.square = isNarrow(s_.fetch.type) && oneIn(4);
        if (group_ == Group::Validity) spoil();
        if (group_ == Group::Upload) chooseUpload();
        chooseValues();
        choosePoints(group_ == Group::Validity ? std::min<std::size_t>(points, 8) : points);
        return s_;
    }

private:
    [[nodiscard]] bool mustFilter() const {
        return group_ == Group::Linear1D || group_ == Group::Linear2D || group_ == Group::Linear3D;
    }

    [[nodiscard]] bool isAboutGradients() const { return group_ == Group::Gradient || group_ == Group::Gradient3D; }
    [[nodiscard]] bool takesGradients() const { return isAboutGradients() || group_ == Group::Anisotropic; }
    [[nodiscard]] bool hasLevels() const {
        return group_ == Group::Mipmap || group_ == Group::Level || takesGradients();
    }

    void chooseFormat() {
        using enum ScalarType;
        const bool floatResult = mustFilter() || !oneIn(4);
        s_.data.type = floatResult ? pick({Float32, Float32, Float16, Uint8, Int8, Uint16, Int16})
                                   : pick({Uint8, Int8, Uint16, Int16, Int32, Uint32});
        if (group_ == Group::Srgb) s_.data.type = Uint8;
        s_.data.channels = pick({1, 2, 4});
        if (floatResult && kindOf(s_.data.type) != ChannelKind::Float) s_.texture.readMode = ReadMode::NormalizedFloat;
    }

    Geometry chooseGeometry() {
        using enum Geometry;
        if (group_ == Group::Linear1D) return pick({Array1D, Layered1D});
        if (group_ == Group::Linear2D) return pick({Array2D, Pitched, Layered2D});
        if (group_ == Group::Linear3D) return Array3D;
        if (group_ == Group::Gather) return Array2D;
        if (group_ == Group::Cubemap) return pick({Cubemap, LayeredCubemap});
        if (group_ == Group::Level) return pick({Layered1D, Layered2D, Cubemap, LayeredCubemap});
        if (group_ == Group::Gradient) return pick({Array1D, Array2D, Layered1D, Layered2D});
        if (group_ == Group::Gradient3D) return pick({Array3D, Cubemap, LayeredCubemap});
        if (group_ == Group::Anisotropic) return pick({Array2D, Array2D, Layered2D, Cubemap});
        if (group_ == Group::Mipmap)
            return pickFrom(allFunctions(), [](const FunctionInfo& f) { return f.takesLevel(); }).geometry;
        if (group_ == Group::Upload)
            return pick({Linear, Pitched, Pitched, Array1D, Array2D, Array2D, Array3D, Layered1D, Layered2D});
        // A wide cube would be as tall as it is wide.
        return pickFrom(allGeometries(), [&](const GeometryInfo& g) { return group_ != Group::Wide || !g.cube; }).id;
    }

    void chooseResource(Geometry geometry) {
        using enum Geometry;
        Resource& resource = s_.resource;
        Extent& size = s_.data.size;
        const std::size_t most = hasLevels() ? 24 : 12;
        size = {1 + below(most), 1 + below(most), 1 + below(most / 2)};
        if (!info(geometry).hasRows) size[1] = 0;
        if (!info(geometry).hasSlices) size[2] = 0;
        resource.layered = info(geometry).layered;
        resource.cubemap = info(geometry).cube;
        resource.textureGather = group_ == Group::Gather;
        if (resource.cubemap)
            size = {size[0], size[0], resource.layered ? facesPerCube * (1 + below(3)) : facesPerCube};
        if (geometry == Linear) resource.type = ResourceType::Linear;
        if (geometry == Pitched) resource.type = ResourceType::Pitch2D;
        if (isArray(resource) && (hasLevels() || (!mustFilter() && oneIn(6)))) {
            resource.type = ResourceType::MipmappedArray;
            resource.levels = 1 + static_cast<int>(below(5));
        }
        if (group_ != Group::Wide) return;
        for (std::size_t& side : size) side = std::min<std::size_t>(side, 3);
        const std::size_t axis = geometry == Array3D ? below(3) : below(size[1] != 0 ? 2 : 1);
        const bool plain = !info(geometry).hasSlices && resource.type != ResourceType::MipmappedArray;
        const double widest = plain ? 16.99 - static_cast<double>(axis) * 1.01 : 14 + (geometry == Array3D ? 0 : 1);
        size[axis] = static_cast<std::size_t>(std::exp2(between(8, widest)));
    }

    void chooseTexture() {
        Texture& texture = s_.texture;
        const bool floats = resultKind(s_) == ChannelKind::Float;
        for (AddressMode& mode : texture.addressMode) mode = any<AddressMode>();
        if (mustFilter() || (floats && group_ != Group::Point && !oneIn(3))) texture.filterMode = FilterMode::Linear;
        texture.normalizedCoords = hasLevels() ? !oneIn(8) : oneIn(2);
        texture.sRGB = group_ == Group::Srgb || oneIn(12);
        texture.seamlessCubemap = s_.resource.cubemap && oneIn(2);
        if (!oneIn(3)) {
            for (Real& color : texture.borderColor)
                color = group_ == Group::Extremes && oneIn(3) ? extreme() : floatBetween(-1.2, 1.2);
        }
        if (s_.resource.type != ResourceType::MipmappedArray && !oneIn(6)) return;
        texture.mipmapFilterMode = any<FilterMode>();
        texture.disableTrilinearOptimization = oneIn(2);
        texture.maxMipmapLevelClamp = oneIn(3) ? floatBetween(-0.5, 4) : 16;
        if (oneIn(3)) texture.minMipmapLevelClamp = floatBetween(-0.5, 2.5);
        if (oneIn(2)) texture.mipmapLevelBias = floatBetween(-2, 2);
        if (oneIn(4)) texture.maxAnisotropy = static_cast<int>(below(20));
    }

    /// The model is only close where anisotropy spreads a fetch, so those fetches have a group of their own.
    void chooseAnisotropy() {
        if (group_ == Group::Anisotropic) s_.texture.maxAnisotropy = 2 + static_cast<int>(below(16));
        else if (spreadsFetches(s_)) s_.texture.maxAnisotropy = 0;
    }

    void spoil() {
        Resource& resource = s_.resource;
        if (oneIn(5))
            s_.channel.bits = pick<std::array<int, 4>>(
                {{10}, {64}, {8, 8, 8}, {16, 8}, {0, 32}, {32, 0, 32}, {}, {-8}, {8}, {16, 16}, {32, 32, 32, 32}});
        if (oneIn(6)) s_.channel.kind = any<ChannelKind>();
        if (oneIn(20)) s_.channel.assigned = false;
        if (oneIn(3)) s_.texture.readMode = any<ReadMode>();
        if (oneIn(3)) s_.texture.filterMode = any<FilterMode>();
        if (oneIn(3)) s_.texture.mipmapFilterMode = any<FilterMode>();
        if (oneIn(4)) resource.offsetInBytes = std::size_t{4} << below(9);
        if (oneIn(3)) resource.pitchInBytes = 16 * (1 + below(16));
        for (bool* flag : {&resource.layered, &resource.cubemap, &resource.textureGather, &s_.texture.seamlessCubemap})
            *flag = *flag != oneIn(12);
        if (oneIn(12) && s_.data.size[2] == 0)
            s_.data.size[below(s_.data.size[1] != 0 ? 2 : 1)] = pick<std::size_t>({32768, 32769, 65001, 65537, 131073});
    }

    void chooseUpload() {
        chooseCopies(s_, *this);
        s_.kernel.square = oneIn(3);
        s_.kernel.guard = any<Guard>();
        if (oneIn(3)) s_.kernel.block = {1 + below(80), 1 + below(20), 1};
        if (oneIn(3)) s_.kernel.grid = {1 + below(4), 1, 1};
    }

    float extreme() {
        constexpr float infinity = std::numeric_limits<float>::infinity();
        const float value = pick({std::numeric_limits<float>::quiet_NaN(), infinity, 0.0F, 1e-40F, 1e-38F, 1e-9F, 3e-6F,
                                  65504.0F, 70000.25F, 16777216.0F, 3e9F, 1e30F, 3e38F});
        return oneIn(2) ? value : -value;
    }

    void chooseValues() {
        const ScalarType type = s_.data.type;
        const Level last = hostLevels(s_).back();
        std::vector<double> values(last.endTexel() * dataFormat(s_.data).channels);
        const double spread = pick({0.0, 2.0, 12.0});
        for (double& value : values) {
            if (kindOf(type) != ChannelKind::Float) {
                value =
                    oneIn(12) ? pick({lowestOf(type), 0.0, highestOf(type)}) : between(lowestOf(type), highestOf(type));
            } else if (group_ == Group::Extremes && oneIn(4)) {
                value = extreme();
            } else {
                const double significand = between(-2, 2);
                value = oneIn(20) ? 0 : std::ldexp(significand, static_cast<int>(between(-spread, spread)));
            }
        }
        s_.data.values = Buffer(packScalars(type, values));
    }

    double spatial(double size) {
        double texels = oneIn(3) ? between(-2 * size, 3 * size) : between(-1, size + 1);
        if (oneIn(4)) {
            const double steps = pick({1.0, 2.0, 256.0, 512.0});
            texels = std::round(texels * steps) / steps;
        }
        return readsNormalized(s_) ? texels / size : texels;
    }

    double gradient(const Argument& argument) {
        if (oneIn(8)) return 0;
        const double texels = between(-1, 1) * std::exp2(std::floor(between(-2, 4)));
        return (oneIn(8) ? std::round(texels) : texels) / texelsPerGradient(s_, argument.axis);
    }

    double argument(const Argument& argument, const Extent& size) {
        if (!argument.isInteger() && (group_ == Group::Extremes ? oneIn(4) : isAboutGradients() && oneIn(100)))
            return extreme();
        switch (argument.role) {
        case Role::Index: return std::floor(between(-2, static_cast<double>(size[0]) + 2));
        case Role::Layer: return std::floor(between(-1, static_cast<double>(layerCount(s_)) + 1));
        case Role::Lod: return oneIn(4) ? std::floor(between(0, 8)) / 2 : between(-1, 5);
        case Role::Gradient: return gradient(argument);
        case Role::Direction: return oneIn(8) ? std::floor(between(-2, 3)) / 2 : between(-1, 1);
        default: return spatial(static_cast<double>(size[static_cast<std::size_t>(argument.role)]));
        }
    }

    void choosePoints(std::size_t count) {
        const Extent size = textureLevels(s_)[0].size;
        const auto arguments = argumentsOf(s_.fetch.function);
        std::vector<Point> points(count);
        for (Point& point : points) {
            for (std::size_t k = 0; k < arguments.size(); ++k)
                point[k] = static_cast<float>(argument(arguments[k], size));
        }
        s_.fetch.points = Shared<Point>(std::move(points));
    }

    ScenarioGroup group_;
    Scenario s_;
};

} // namespace

std::span<const std::string_view> scenarioGroups() { return groupNames; }

Scenario randomScenario(std::string_view group, std::uint64_t seed, std::size_t points) {
    const auto id = static_cast<ScenarioGroup>(std::ranges::find(groupNames, group) - groupNames.begin());
    if (id == ScenarioGroup::Surface) return randomSurfaceScenario(seed, points);
    if (id == ScenarioGroup::BlockCompressed) return randomCompressedScenario(seed, points);
    if (id == ScenarioGroup::NormalizedFormat) return randomNormalizedScenario(seed, points);
    return Generator(id, seed).make(points);
}

} // namespace texelscope
