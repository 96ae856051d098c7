#pragma once

#include "scenario/plan/call.hpp"
#include "scenario/tables/choices.hpp"
#include "scenario/values.hpp"

#include <optional>
#include <string>

namespace texelscope {

struct ComponentStatistics {
    double min = std::numeric_limits<double>::infinity(); ///< of the finite values
    double max = -std::numeric_limits<double>::infinity();
    std::size_t zeros = 0;
    std::size_t nonFinite = 0;

    void add(double value);
    void merge(const ComponentStatistics& other);
    bool operator==(const ComponentStatistics&) const = default;
};

struct Statistics {
    std::size_t samples = 0;
    std::vector<ComponentStatistics> components;

    [[nodiscard]] ComponentStatistics overall() const;
    [[nodiscard]] bool allZero() const;
    [[nodiscard]] bool allConstant() const;
    bool operator==(const Statistics&) const = default;
};

enum class Backend : std::uint8_t { Model, Cuda };

/// What a run gave. After a failed call the samples are what a program that ignored the error would get.
struct Outcome {
    Backend backend = Backend::Model;
    std::vector<Call> calls;
    Extent shape{};
    ChannelKind kind = ChannelKind::Float;
    std::size_t components = 1;
    Shared<std::uint32_t> words; ///< empty while the samples stay on the GPU
    Statistics statistics;
    std::size_t strayWrites = 0; ///< threads that got past the guard with no sample to write

    [[nodiscard]] const Call* firstFailure() const;
    [[nodiscard]] std::string status() const;
    [[nodiscard]] Words sample(std::size_t index) const;
};

/// Bit for bit, except that any NaN equals any NaN in a float result.
bool sameWord(ChannelKind kind, std::uint32_t a, std::uint32_t b);

/// Whether both failed at the same call with the same error, or neither did.
bool sameFailure(const Outcome& a, const Outcome& b);

/// How many samples are the same in both; none if their first failed calls differ.
std::size_t agreeingSamples(const Outcome& a, const Outcome& b);

} // namespace texelscope
