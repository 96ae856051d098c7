#pragma once

#include "model/unit/sampler.hpp"

namespace texelscope {

/// Where a fetch aims, in texels of level 0, before any address mode moves it.
struct Aim {
    double x = 0;
    double y = 0;
    std::int64_t slice = 0;
    bool isOutside = false;
};

/// For the fetches of one function and type, through one texture.
class AimFinder {
public:
    /// `sampler` is null where CUDA refused the texture, and must outlive this.
    AimFinder(const Scenario& scenario, const Sampler* sampler);

    [[nodiscard]] Aim aimOf(const Point& point) const;
    /// Likewise, along each of the three axes.
    [[nodiscard]] std::array<double, 3> placeOf(const Point& point) const;
    [[nodiscard]] Aim aimAt(const std::array<double, 3>& place) const;

private:
    std::span<const Argument> arguments_;
    const Sampler* sampler_;
    std::array<double, 3> sides_{};
    bool isNormalized_ = false;
    double accessBytes_ = 0;
    double texelBytes_ = 0;
};

/// Where a tap's texel lies, in bytes from the texture's first. `pitch` is 0 unless it has one.
std::size_t offsetOfTap(const Tap& tap, const StorageFormat& storage, std::span<const Level> levels, std::size_t pitch);

/// What some fetches come to.
struct Coverage {
    Shared<std::uint32_t> reads; ///< for each texel of each level: how many fetches gave it any weight
    std::uint64_t fetches = 0;
    std::uint64_t outside = 0;
    std::size_t unread = 0;
    std::array<double, 2> lowest{}; ///< of the aims, with the texture's own corners
    std::array<double, 2> highest{};
    /// Some of the aims. Any first few of each are an even share.
    Shared<Aim> dotsInside;
    Shared<Aim> dotsOutside;
};

class CoverageTally {
public:
    CoverageTally(const Scenario& scenario, const Sampler* sampler);

    void add(const Point& point);
    void merge(const CoverageTally& other);
    [[nodiscard]] Coverage finish() &&;

private:
    /// Those with the lowest ranks, which are spread evenly over the fetches.
    struct Dots {
        std::vector<std::pair<std::uint64_t, Aim>> ranked;
        std::uint64_t highestRank = ~std::uint64_t{0};

        void add(std::uint64_t rank, const Aim& aim);
        void trim();
    };
    /// The texels that every fetch in one part of one texel reads.
    struct KnownTexels {
        std::uint64_t key = 0;
        std::uint8_t count = 0;
        std::array<std::uint32_t, 8> texels{};
    };

    /// 0 where the fetch is too near to one that reads other texels.
    [[nodiscard]] std::uint64_t keyOf(const std::array<double, 3>& place) const;
    void findTexels(const Point& point);

    AimFinder aims_;
    const Sampler* sampler_;
    std::vector<Level> levels_;
    bool gathers_ = false;
    bool filters_ = false;
    bool isCube_ = false;
    std::vector<std::uint32_t> reads_;
    Coverage sums_;
    Dots inside_;
    Dots outside_;
    std::vector<KnownTexels> known_; ///< empty where the texels depend on more than the place
    std::vector<std::uint32_t> texels_;
};

} // namespace texelscope
