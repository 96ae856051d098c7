#pragma once

#include "scenario/tables/channel_kind.hpp"
#include "scenario/tables/function.hpp"

#include <cstdint>
#include <span>
#include <string_view>

namespace texelscope {

// Where CUDA has the same enumeration, the order here is CUDA's.
enum class ScalarType : std::uint8_t { Float16, Float32, Float64, Int8, Int16, Int32, Uint8, Uint16, Uint32 };
enum class Pattern : std::uint8_t { Ramp, Gradient, Checker, Card, Rings, Noise, Impulse, Slices, Zeros };
enum class ResourceType : std::uint8_t { Array, MipmappedArray, Linear, Pitch2D };
enum class AddressMode : std::uint8_t { Wrap, Clamp, Mirror, Border };
enum class FilterMode : std::uint8_t { Point, Linear };
enum class ReadMode : std::uint8_t { ElementType, NormalizedFloat };
enum class CopyMethod : std::uint8_t { Whole, PerSlice, Legacy, Rows, Flat };
// clang-format off
enum class FetchType : std::uint8_t {
    Float, Float2, Float4, Int, Int2, Int4, Uint, Uint2, Uint4,
    Char, Char2, Char4, Uchar, Uchar2, Uchar4, Short, Short2, Short4, Ushort, Ushort2, Ushort4
};
enum class SurfaceWrite : std::uint8_t {
    None, Surf1D, Surf2D, Surf3D, Surf1DLayered, Surf2DLayered, SurfCubemap, SurfCubemapLayered
};
// clang-format on
enum class BoundaryMode : std::uint8_t { Zero, Clamp, Trap };
enum class Guard : std::uint8_t { GreaterOrEqual, Greater };
enum class Lab : std::uint8_t { Texture, Table, Pitched, Shared };
enum class Element : std::uint8_t {
    Float,
    Double,
    Complex,
    Byte,
    Uchar3,
    Uchar4,
    Ushort,
    Int,
    Float2,
    Float3,
    Float4,
    Record
};
enum class TableMethod : std::uint8_t { Objects, Layered, Ldg };
enum class TableIndex : std::uint8_t { CompileTime, RunTime };
enum class Memory : std::uint8_t { Device, Host };
enum class HostLayout : std::uint8_t { Contiguous, RowPointers };
enum class Indexing : std::uint8_t { DoubleSubscript, Width, Pitch };
enum class PointerType : std::uint8_t { Float, Int, IntCast };

struct Choice {
    std::string_view key;      ///< as written in a scenario file
    std::string_view cudaName; ///< as written in CUDA source; also accepted in a file
    std::string_view help;
    std::string_view otherNames{}; ///< further spellings that a file may use, between commas

    /// Whether `text` is one of its names, in any letter case and with any spaces between the words.
    [[nodiscard]] bool isCalled(std::string_view text) const;
};

template <class Enum> std::span<const Choice> choicesOf();
template <> std::span<const Choice> choicesOf<Function>();
template <> std::span<const Choice> choicesOf<ScalarType>();
template <> std::span<const Choice> choicesOf<FetchType>();
template <> std::span<const Choice> choicesOf<SurfaceWrite>();
template <> std::span<const Choice> choicesOf<ChannelKind>();
template <> std::span<const Choice> choicesOf<Compression>();
template <> std::span<const Choice> choicesOf<Pattern>();
template <> std::span<const Choice> choicesOf<ResourceType>();
template <> std::span<const Choice> choicesOf<AddressMode>();
template <> std::span<const Choice> choicesOf<FilterMode>();
template <> std::span<const Choice> choicesOf<ReadMode>();
template <> std::span<const Choice> choicesOf<BoundaryMode>();
template <> std::span<const Choice> choicesOf<CopyMethod>();
template <> std::span<const Choice> choicesOf<Guard>();
template <> std::span<const Choice> choicesOf<Lab>();
template <> std::span<const Choice> choicesOf<Element>();
template <> std::span<const Choice> choicesOf<TableMethod>();
template <> std::span<const Choice> choicesOf<TableIndex>();
template <> std::span<const Choice> choicesOf<Memory>();
template <> std::span<const Choice> choicesOf<HostLayout>();
template <> std::span<const Choice> choicesOf<Indexing>();
template <> std::span<const Choice> choicesOf<PointerType>();

template <class Enum> std::string_view keyOf(Enum value) {
    return choicesOf<Enum>()[static_cast<std::size_t>(value)].key;
}
template <class Enum> std::string_view cudaNameOf(Enum value) {
    return choicesOf<Enum>()[static_cast<std::size_t>(value)].cudaName;
}

} // namespace texelscope
