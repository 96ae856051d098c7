#pragma once

#include "scenario/random/dice.hpp"
#include "scenario/scenario.hpp"

namespace texelscope::test {

/// One way in which working programs use a texture. These follow practice, and know nothing of the rules.
/// An idiom whose fetches are exactly those of a mistake is left out, such as a 2 x 2 blur at every whole coordinate.
struct Idiom {
    std::string_view name;
    Scenario (*make)(Dice&);
};

std::span<const Idiom> imageIdioms();
std::span<const Idiom> computeIdioms();

struct SoundSetup {
    std::string_view idiom;
    Scenario scenario;
};

/// Successive seeds take the idioms in turn.
SoundSetup soundSetup(std::uint64_t seed);

// The idioms' common parts. All coordinates are given in texels, and are normalized where the texture wants that.

/// Mostly small, but also the sizes that real pictures have.
Extent someSize(Dice& dice, std::size_t dimensions);
std::size_t dimensionsOf(const Extent& size);

/// A texture of any type, resource and kind of coordinates that can be filtered and addressed so.
Scenario someTexture(Dice& dice, const Extent& size, FilterMode filter, AddressMode address);
/// The same in an array, with these flags.
Scenario someArray(Dice& dice, const Extent& size, FilterMode filter, AddressMode address, const Resource& resource);

/// The pixels of some of a kernel's threads: all, a row, a column or a block.
std::vector<Point> somePixels(Dice& dice, const Extent& size);

Scenario withTaps(Scenario scenario, std::vector<Point> taps);
/// `count` even steps along each axis, each sampled in its middle.
Scenario withSweep(Scenario scenario, Point from, Point to, const Extent& count);

inline Point asPoint(const Extent& size) {
    return {static_cast<double>(size[0]), static_cast<double>(size[1]), static_cast<double>(size[2])};
}

} // namespace texelscope::test
