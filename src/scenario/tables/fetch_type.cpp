#include "scenario/tables/fetch_type.hpp"

#include "base/enum_table.hpp"
#include "scenario/tables/format_table.hpp"

#include <algorithm>
#include <array>
#include <climits>

namespace texelscope {
namespace {

// clang-format off
/// Within a kind, the 32-bit types come first, and the fewest components first among those.
constexpr auto fetchTypes = std::to_array<FetchTypeInfo>({
    {FetchType::Float,   "float",   "float",          ChannelKind::Float,    1, ScalarType::Float32, "float1, float32"},
    {FetchType::Float2,  "float2",  "float2",         ChannelKind::Float,    2, ScalarType::Float32},
    {FetchType::Float4,  "float4",  "float4",         ChannelKind::Float,    4, ScalarType::Float32},
    {FetchType::Int,     "int",     "int",            ChannelKind::Signed,   1, ScalarType::Int32, "int1, signed, signed int, int32_t, std::int32_t, int32"},
    {FetchType::Int2,    "int2",    "int2",           ChannelKind::Signed,   2, ScalarType::Int32},
    {FetchType::Int4,    "int4",    "int4",           ChannelKind::Signed,   4, ScalarType::Int32},
    {FetchType::Uint,    "uint",    "unsigned int",   ChannelKind::Unsigned, 1, ScalarType::Uint32, "uint1, unsigned, uint32_t, std::uint32_t, uint32"},
    {FetchType::Uint2,   "uint2",   "uint2",          ChannelKind::Unsigned, 2, ScalarType::Uint32},
    {FetchType::Uint4,   "uint4",   "uint4",          ChannelKind::Unsigned, 4, ScalarType::Uint32},
    {FetchType::Char,    "char",    "signed char",    ChannelKind::Signed,   1, ScalarType::Int8, "char1, schar, int8_t, std::int8_t, int8"},
    {FetchType::Char2,   "char2",   "char2",          ChannelKind::Signed,   2, ScalarType::Int8},
    {FetchType::Char4,   "char4",   "char4",          ChannelKind::Signed,   4, ScalarType::Int8},
    {FetchType::Uchar,   "uchar",   "unsigned char",  ChannelKind::Unsigned, 1, ScalarType::Uint8, "uchar1, uint8_t, std::uint8_t, uint8"},
    {FetchType::Uchar2,  "uchar2",  "uchar2",         ChannelKind::Unsigned, 2, ScalarType::Uint8},
    {FetchType::Uchar4,  "uchar4",  "uchar4",         ChannelKind::Unsigned, 4, ScalarType::Uint8},
    {FetchType::Short,   "short",   "short",          ChannelKind::Signed,   1, ScalarType::Int16, "short1, short int, signed short, signed short int, int16_t, std::int16_t, int16"},
    {FetchType::Short2,  "short2",  "short2",         ChannelKind::Signed,   2, ScalarType::Int16},
    {FetchType::Short4,  "short4",  "short4",         ChannelKind::Signed,   4, ScalarType::Int16},
    {FetchType::Ushort,  "ushort",  "unsigned short", ChannelKind::Unsigned, 1, ScalarType::Uint16, "ushort1, unsigned short int, uint16_t, std::uint16_t, uint16"},
    {FetchType::Ushort2, "ushort2", "ushort2",        ChannelKind::Unsigned, 2, ScalarType::Uint16},
    {FetchType::Ushort4, "ushort4", "ushort4",        ChannelKind::Unsigned, 4, ScalarType::Uint16},
});
// clang-format on
static_assert(describesEveryValue(fetchTypes), "each value needs a row, in the same order");

} // namespace

template <> std::span<const Choice> choicesOf<FetchType>() {
    static constexpr auto choices = [] {
        std::array<Choice, fetchTypes.size()> list{};
        std::ranges::transform(fetchTypes, list.begin(), [](const FetchTypeInfo& type) {
            return Choice{type.key, type.cudaName, "", type.otherNames};
        });
        return list;
    }();
    return choices;
}

const FetchTypeInfo& info(FetchType type) { return rowOf(fetchTypes, type); }

std::size_t sizeOf(FetchType type) { return bytesOf(scalarOf(type)) * componentsOf(type); }

bool isNarrow(FetchType type) { return bytesOf(scalarOf(type)) < sizeof(std::uint32_t); }

std::uint32_t narrowed(FetchType type, std::uint32_t word) {
    const std::size_t lostBits = CHAR_BIT * (sizeof word - bytesOf(scalarOf(type)));
    const std::uint32_t atTop = word << lostBits;
    return kindOf(type) == ChannelKind::Signed
               ? static_cast<std::uint32_t>(static_cast<std::int32_t>(atTop) >> lostBits)
               : atTop >> lostBits;
}

FetchType typeHolding(ScalarType scalar, std::size_t components) {
    if (scalar == ScalarType::Float64) return fetchType(ChannelKind::Signed, 2 * components);
    const ScalarType bits = scalar == ScalarType::Float16 ? ScalarType::Uint16 : scalar;
    const auto suits = [&](const FetchTypeInfo& type) {
        return type.scalar == bits && type.components >= std::min<std::size_t>(components, 4);
    };
    return std::ranges::find_if(fetchTypes, suits)->id;
}

FetchType fetchType(ChannelKind kind, std::size_t components) {
    const ChannelKind returned = kind == ChannelKind::None ? ChannelKind::Float : kind;
    return std::ranges::find_if(fetchTypes,
                                [&](const FetchTypeInfo& type) {
                                    return type.kind == returned &&
                                           type.components >= std::min<std::size_t>(components, 4);
                                })
        ->id;
}

} // namespace texelscope
