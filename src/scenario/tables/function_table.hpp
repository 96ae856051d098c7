#pragma once

#include "scenario/tables/choices.hpp"
#include "scenario/tables/geometry.hpp"

#include <array>
#include <optional>
#include <string>

namespace texelscope {

/// What an argument of a fetch function means. Byte, Row and Slice are a surface's whole x, y and z or face.
enum class Role : std::uint8_t { X, Y, Z, Index, Layer, Lod, Direction, Gradient, Byte, Row, Slice };

struct Argument {
    Role role = Role::X;
    std::string_view name;
    std::size_t axis = 0; ///< of a gradient: the coordinate that changes
    std::size_t step = 0; ///< of a gradient: 0 for dPdx and 1 for dPdy

    [[nodiscard]] constexpr bool isInteger() const {
        return role == Role::Index || role == Role::Layer || role == Role::Byte || role == Role::Row ||
               role == Role::Slice;
    }
    /// A function's spatial arguments come first, so argument k runs along axis k.
    [[nodiscard]] constexpr bool isSpatial() const { return role == Role::X || role == Role::Y || role == Role::Z; }
};

/// One fetch function. The model, the rules, the editor, export, capture and verify all ask this.
struct FunctionInfo {
    Function id;
    std::string_view key;
    Geometry geometry;                        ///< what CUDA documents it for
    std::array<Argument, maxArguments> slots; ///< its arguments after the handle, and then unnamed ones
    std::string_view help;
    bool gathers = false;                         ///< it returns one channel of four texels, not four channels of one
    static constexpr std::string_view cudaName{}; ///< none apart from its key

    [[nodiscard]] constexpr std::span<const Argument> arguments() const {
        std::size_t count = 0;
        while (count < slots.size() && !slots[count].name.empty()) ++count;
        return std::span(slots).first(count);
    }
    /// Which argument has this role.
    [[nodiscard]] std::optional<std::size_t> position(Role role) const;
    [[nodiscard]] bool takes(Role role) const { return position(role).has_value(); }
    [[nodiscard]] bool takesLevel() const { return takes(Role::Lod); }
    [[nodiscard]] bool takesGradients() const { return takes(Role::Gradient); }
    [[nodiscard]] bool choosesLevel() const { return takesLevel() || takesGradients(); }
    [[nodiscard]] bool readsSurface() const { return slots[0].role == Role::Byte; }
    [[nodiscard]] std::string_view handleName() const { return readsSurface() ? "surf" : "tex"; }
    [[nodiscard]] bool takesIndex() const { return geometry == Geometry::Linear; }
};

const FunctionInfo& info(Function function);
std::span<const FunctionInfo> allFunctions();
inline std::span<const Argument> argumentsOf(Function function) { return info(function).arguments(); }

/// The function that CUDA documents for a geometry. It takes a level if one is wanted and there is such a function.
Function functionFor(Geometry geometry, bool withLevel);

/// The function for a geometry that chooses its level as `like` does, where there is one.
Function functionLike(Geometry geometry, const FunctionInfo& like);

/// What follows the handle in a call, given the text of each argument. Gradients are gathered into their vectors.
std::string argumentList(Function function, std::span<const std::string> texts);

/// The surface function for an array of this shape, or of the shape nearest to it.
Function surfaceReadFor(Geometry geometry);

/// Whether the hardware reads anything for this pair. Several undocumented pairs work by accident.
bool canRead(Function function, Geometry geometry);

} // namespace texelscope
