#pragma once

#include "model/unit/anisotropy.hpp"
#include "model/unit/filter.hpp"
#include "model/unit/level_of_detail.hpp"
#include "model/unit/surface_reader.hpp"
#include "scenario/fetches/coordinates.hpp"

namespace texelscope {

/// The address mode that takes effect, which is not always the one asked for.
AddressMode effectiveAddressMode(const Scenario& scenario, std::size_t axis);

struct Tap {
    std::array<std::int64_t, 3> position{}; ///< before addressing
    std::array<std::int64_t, 3> texel{};    ///< x, y and slice after it
    std::size_t level = 0;
    double weight = 0; ///< in 256ths
    bool used = false;

    [[nodiscard]] bool isBorder() const {
        return texel[0] == borderIndex || texel[1] == borderIndex || texel[2] == borderIndex;
    }
};

/// The way from a fetch's arguments to the texels that it reads.
struct Footprint {
    std::array<double, 3> coordinate{}; ///< as the texture unit gets it; for a cubemap, on the face
    std::int64_t slice = 0;             ///< the layer or face, where z does not choose it
    std::optional<GradientLevel> gradient;
    std::vector<Probe> probes; ///< set where anisotropy spreads the fetch; the taps are then those of its middle
    LevelChoice level;
    std::array<std::array<AxisStep, 3>, 2> steps{}; ///< for each level read
    std::array<Tap, 16> taps{};                     ///< whole quads, x fastest
    std::size_t tapCount = 0;                       ///< 0 where nothing is read

    [[nodiscard]] std::span<const Tap> allTaps() const { return {taps.data(), tapCount}; }
};

struct FetchTrace {
    Footprint footprint;
    Words result{};
    std::array<double, 4> exact{};
};

/// The texture unit, for a scenario whose texture or surface object was created. It sees the texels after any writes.
class Sampler {
public:
    explicit Sampler(const Scenario& scenario);
    /// Over other texels than those that the scenario uploads.
    Sampler(const Scenario& scenario, Buffer memory);

    [[nodiscard]] Footprint footprint(const Point& point, Precision precision = Precision::Hardware) const;
    [[nodiscard]] Words fetch(const Point& point) const {
        return surface_ ? surface_->read(memory_, point) : resolve(footprint(point));
    }

    [[nodiscard]] Words resolve(const Footprint& footprint) const;

    /// The footprint of each probe of an anisotropic fetch.
    [[nodiscard]] std::vector<Footprint> probesOf(const Footprint& middle,
                                                  Precision precision = Precision::Hardware) const;

    /// The same interpolation in doubles, with no rounded fraction, weight or sum.
    [[nodiscard]] std::array<double, 4> exact(const Point& point) const;
    /// The sum of these taps in doubles.
    [[nodiscard]] std::array<double, 4> exactTaps(const Footprint& read) const;
    [[nodiscard]] FetchTrace trace(const Point& point) const;

    [[nodiscard]] std::uint32_t stored(const Tap& tap, std::size_t channel) const;
    [[nodiscard]] Axis axis(std::size_t level, std::size_t which) const;

    [[nodiscard]] const Scenario& scenario() const { return scenario_; }
    [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }
    [[nodiscard]] const TexelFormat& format() const { return format_; }
    [[nodiscard]] const ChannelCodec& codec(std::size_t channel) const { return codecs_[channel]; }
    [[nodiscard]] const Buffer& memory() const { return memory_; }
    [[nodiscard]] const Words& border() const { return border_; }
    [[nodiscard]] Geometry geometry() const { return geometry_; }

    /// How many axes are addressed.
    [[nodiscard]] std::size_t dimensions() const { return dimensions_; }
    [[nodiscard]] bool isCube() const { return info(geometry_).cube; }

    /// Whether results pass through the filter's arithmetic, even with all the weight on one texel.
    [[nodiscard]] bool filters() const { return filters_; }

private:
    [[nodiscard]] int fractionBits(const Extent& size, std::size_t which) const;
    [[nodiscard]] GradientLevel gradientLevel(const Point& point, const TexelStep& scale) const;
    [[nodiscard]] Footprint surfaceFootprint(const Point& point) const;
    void locate(const Point& point, Footprint& footprint, Precision precision) const;
    void addLevel(Footprint& footprint, std::size_t which, double share, Precision precision) const;
    void addLevels(Footprint& footprint, Precision precision) const;
    void joinFaces(std::span<Tap> quad, Precision precision) const;
    [[nodiscard]] Words resolveTaps(const Footprint& footprint) const;

    Scenario scenario_;
    Geometry geometry_;
    TexelFormat format_;
    std::vector<Level> levels_;
    Buffer memory_;
    std::array<ChannelCodec, 4> codecs_;
    std::optional<SurfaceReader> surface_; ///< for a surface function
    Words border_{};
    std::array<AddressMode, 3> modes_{};
    std::size_t dimensions_;
    bool gathers_;
    bool normalized_;
    bool blends_;
    bool filters_;
    std::optional<TexelStep> gradientScale_; ///< set where the function takes gradients
};

} // namespace texelscope
