#pragma once

#include "scenario/tables/choices.hpp"

#include <random>
#include <vector>

namespace texelscope {

/// Random choices that are the same for the same seed on every machine.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    // The standard distributions differ between libraries, so the raw engine is used.
    std::size_t below(std::size_t count) { return engine_() % count; }
    bool oneIn(std::size_t count) { return below(count) == 0; }
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
    }
    float floatBetween(double low, double high) { return static_cast<float>(between(low, high)); }
    template <class T> T pick(std::initializer_list<T> options) { return options.begin()[below(options.size())]; }
    template <class Row, class Suits> const Row& pickFrom(std::span<const Row> table, Suits suits) {
        std::vector<const Row*> suitable;
        for (const Row& row : table) {
            if (suits(row)) suitable.push_back(&row);
        }
        return *suitable[below(suitable.size())];
    }
    template <class Enum> Enum any() { return static_cast<Enum>(below(choicesOf<Enum>().size())); }

    /// For another generator.
    std::uint64_t nextSeed() { return engine_(); }

private:
    std::mt19937_64 engine_;
};

} // namespace texelscope
