#pragma once

#include "scenario/fields/field_id.hpp"
#include "scenario/scenario.hpp"

namespace texelscope {

enum class FieldKind : std::uint8_t { Flag, Integer, Real, Choice, Text, Bulk };

/// Any field's value. Flags and choices are numbers too; no numbers means that an optional field is left out.
struct FieldValue {
    std::vector<double> numbers;
    std::string text;
};

/// The editor's sections, in its order.
enum class FieldGroup : std::uint8_t {
    Texture,
    Data,
    Resource,
    Fetch,
    Transform,
    Surface,
    Mipmaps,
    Upload,
    Launch,
    TableLab,
    PitchedLab,
    SharedLab,
    About
};

struct GroupInfo {
    FieldGroup id;
    const char* title;
    std::optional<Lab> lab; ///< the one lab that has this group
    bool folds = true;      ///< to a line that sums it up
};

struct Field;

constexpr double largestInt = std::numeric_limits<int>::max();

/// What a row of the table says only where its field is out of the ordinary.
struct FieldTraits {
    double min = 0; ///< for whole numbers
    double max = largestInt;
    bool spreads = false;               ///< in a file, one value stands for the whole list
    double fill = 0;                    ///< what the rest of a short list holds
    bool dropsFill = false;             ///< the list is written without that rest
    bool perArgument = false;           ///< it has a finite number for each argument of the fetch function
    bool core = false;                  ///< it is written even at its default, since people look for it
    std::string_view parts = "x y z w"; ///< the heading of each value
    bool compact = false;               ///< a checkbox that shares its row
    /// What the field amounts to when it is left out.
    std::optional<FieldValue (*)(const Scenario&)> automatic;
    /// Why the field has no effect here; empty if it has one.
    std::string_view (*unused)(const Scenario&) = [](const Scenario&) { return std::string_view(); };
    /// Whether the editor has a row for it.
    bool (*shown)(const Field&, const Scenario&) = [](const Field&, const Scenario&) { return true; };
    /// A list of any length, in a few words.
    std::optional<std::string (*)(const Scenario&)> summary;
    /// Such a list as TOML, unless the file writer spells it.
    std::string (*listToml)(const Scenario&) = nullptr;
};

/// One field, described once for the file reader and writer, the editor, capture, differences and the manual's tests.
struct Field : FieldTraits {
    FieldId id{};
    std::string_view key;
    FieldGroup group{};
    std::string_view label;
    std::string_view cudaName;
    std::string_view help;

    // These follow from the member's type.
    FieldKind kind = FieldKind::Bulk;
    std::size_t count = 1;
    bool optional = false;
    bool singlePrecision = false;
    std::span<const Choice> (*choices)() = [] { return std::span<const Choice>(); };
    FieldValue (*get)(const Scenario&) = nullptr; ///< null for bulk fields
    void (*set)(Scenario&, const FieldValue&) = nullptr;
    bool (*same)(const Scenario&, const Scenario&) = nullptr;

    [[nodiscard]] constexpr std::string_view name() const { return key.substr(key.rfind('.') + 1); }
    [[nodiscard]] constexpr std::string_view section() const {
        return name().size() == key.size() ? std::string_view() : key.substr(0, key.size() - name().size() - 1);
    }
    /// Its value, or the automatic one where it is left out.
    [[nodiscard]] FieldValue effective(const Scenario& scenario) const;
};

std::span<const Field> allFields();
const Field& info(FieldId id);
/// For keys that come from outside the program. Null where there is no such field.
const Field* findField(std::string_view key);

/// The table of a scenario's file that a field is in.
enum class Section : std::uint8_t {
    Top,
    Data,
    Channel,
    Resource,
    Upload,
    Surface,
    Texture,
    Fetch,
    Kernel,
    Table,
    Pitched,
    Shared
};
Section sectionOf(FieldId id);

std::span<const GroupInfo> allGroups();
const GroupInfo& info(FieldGroup group);

/// The value as TOML, or an empty string for one left out.
std::string formatField(const Field& field, const Scenario& scenario);

struct Difference {
    std::string_view key;
    std::string before;
    std::string after;
};
std::vector<Difference> differences(const Scenario& before, const Scenario& after);

} // namespace texelscope
