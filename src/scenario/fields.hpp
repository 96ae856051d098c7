#pragma once

#include "scenario/scenario.hpp"

#include <functional>

namespace texelscope {

enum class FieldKind : std::uint8_t { Flag, Integer, Real, Choice, Text, Bulk };

/// Any field's value. Flags and choices are numbers too; no numbers means that an optional field is left out.
struct FieldValue {
    std::vector<double> numbers;
    std::string text;
};

/// One field, described once for the file reader and writer, the editor, comparisons and the manual's tests.
struct Field {
    std::string_view key; ///< "texture.filterMode"
    std::string_view label;
    std::string_view cudaName;
    std::string_view help;
    FieldKind kind = FieldKind::Bulk;
    std::size_t count = 1;
    bool optional = false;
    bool singlePrecision = false;
    std::span<const Choice> choices;
    double min = 0;
    double max = 0;
    std::function<FieldValue(const Scenario&)> get; ///< unset for bulk fields
    std::function<void(Scenario&, const FieldValue&)> set;
    std::function<bool(const Scenario&, const Scenario&)> same;

    [[nodiscard]] std::string_view section() const;
    [[nodiscard]] std::string_view name() const;
};

std::span<const Field> allFields();
const Field* findField(std::string_view key);
const Field& fieldOf(std::string_view key);

/// The value as TOML, or an empty string for one left out.
std::string formatField(const Field& field, const Scenario& scenario);

struct Difference {
    std::string_view key;
    std::string before;
    std::string after;
};
std::vector<Difference> differences(const Scenario& before, const Scenario& after);

} // namespace texelscope
