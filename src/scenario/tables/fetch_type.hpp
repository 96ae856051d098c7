#pragma once

#include "scenario/tables/choices.hpp"

namespace texelscope {

/// A fetch's template argument, or the type of a value written through a surface.
struct FetchTypeInfo {
    FetchType id;
    std::string_view key;
    std::string_view cudaName;
    ChannelKind kind;
    std::size_t components;
    ScalarType scalar; ///< of one component
    std::string_view otherNames{};
};

const FetchTypeInfo& info(FetchType type);
inline std::size_t componentsOf(FetchType type) { return info(type).components; }
inline ChannelKind kindOf(FetchType type) { return info(type).kind; }
inline ScalarType scalarOf(FetchType type) { return info(type).scalar; }
/// Its sizeof, which is also the width of a surface access.
std::size_t sizeOf(FetchType type);
/// Whether its components have fewer than the 32 bits that the texture unit returns.
bool isNarrow(FetchType type);
/// What a component of this type keeps of a 32-bit result, widened to a word again by its sign.
std::uint32_t narrowed(FetchType type, std::uint32_t word);

/// The type whose components have the very bits of such scalars. Halves travel as unsigned shorts.
FetchType typeHolding(ScalarType scalar, std::size_t components);
/// The narrowest type of 32-bit components that has room for this many.
FetchType fetchType(ChannelKind kind, std::size_t components);

} // namespace texelscope
