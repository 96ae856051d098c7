#include "scenario/tables/format_table.hpp"

#include "scenario/compression/block.hpp"
#include "scenario/tables/choice_table.hpp"

#include <algorithm>
#include <cfloat>
#include <fmt/format.h>

namespace texelscope {
namespace {

// clang-format off
constexpr auto scalarTypes = [] {
    using enum ScalarType;
    using enum ChannelKind;
    return std::to_array<ScalarInfo>({
        // id     key        CUDA name         kind   bytes  lowest     highest   inTextures normalizable
        {Float16, "float16", "half",           Float,    2, -65504,    65504,      true,  false, "16-bit floats"},
        {Float32, "float32", "float",          Float,    4, -FLT_MAX,  FLT_MAX,    true,  false, "32-bit floats"},
        {Float64, "float64", "double",         Float,    8, -DBL_MAX,  DBL_MAX,    false, false, "Doubles. There is no double texel: they travel as int2"},
        {Int8,    "int8",    "signed char",    Signed,   1, INT8_MIN,  INT8_MAX,   true,  true,  "-128 to 127"},
        {Int16,   "int16",   "short",          Signed,   2, INT16_MIN, INT16_MAX,  true,  true,  "-32768 to 32767"},
        {Int32,   "int32",   "int",            Signed,   4, INT32_MIN, INT32_MAX,  true,  false, "32-bit signed integers"},
        {Uint8,   "uint8",   "unsigned char",  Unsigned, 1, 0,         UINT8_MAX,  true,  true,  "0 to 255"},
        {Uint16,  "uint16",  "unsigned short", Unsigned, 2, 0,         UINT16_MAX, true,  true,  "0 to 65535"},
        {Uint32,  "uint32",  "unsigned int",   Unsigned, 4, 0,         UINT32_MAX, true,  false, "32-bit unsigned integers"},
    });
}();

// clang-format on
static_assert(describesEveryValue(scalarTypes), "each value needs a row, in the same order");

ScalarType narrowType(std::size_t bits, bool isSigned) {
    if (bits == 8) return isSigned ? ScalarType::Int8 : ScalarType::Uint8;
    return isSigned ? ScalarType::Int16 : ScalarType::Uint16;
}

StorageFormat storageOfKind(const KindInfo& kind) {
    if (kind.family == KindFamily::Blocks) return storageFormat(kind.compression);
    if (kind.family == KindFamily::TenBits)
        return {.texel = {ScalarType::Uint16, 4}, .blockBytes = sizeof(std::uint32_t), .family = kind.family};
    const auto channels = static_cast<std::size_t>(std::ranges::count(kind.bits, kind.bits[0]));
    return {.texel = {narrowType(static_cast<std::size_t>(kind.bits[0]), kind.isSigned), channels},
            .family = kind.family};
}

} // namespace

template <> std::span<const Choice> choicesOf<ScalarType>() { return choicesIn<scalarTypes>(); }

const ScalarInfo& info(ScalarType type) { return rowOf(scalarTypes, type); }

std::optional<ScalarType> scalarType(ChannelKind kind, int bits) {
    const auto found = std::ranges::find_if(scalarTypes, [&](const ScalarInfo& type) {
        return type.kind == kind && static_cast<int>(type.bytes) * 8 == bits;
    });
    return found == scalarTypes.end() ? std::nullopt : std::optional(found->id);
}

std::optional<StorageFormat> storageFormat(const ChannelFormat& channel) {
    if (const KindInfo& kind = info(channel.kind); kind.family != KindFamily::Plain)
        return channel.bits == kind.bits ? std::optional(storageOfKind(kind)) : std::nullopt;
    const auto type = scalarType(channel.kind, channel.bits[0]);
    if (!type || !info(*type).inTextures) return std::nullopt;
    for (const std::size_t channels : {1U, 2U, 4U}) {
        if (channelFormat({*type, channels}) == channel) return StorageFormat{{*type, channels}};
    }
    return std::nullopt;
}

StorageFormat storageFormat(Compression compression) {
    const CompressionInfo& blocks = info(compression);
    // No texel has three channels, so BC6H is decoded with its alpha of 1.
    const TexelFormat texel = blocks.isFloat
                                  ? TexelFormat{ScalarType::Float16, 4}
                                  : TexelFormat{narrowType(blocks.decodedBits, blocks.isSigned), blocks.channels};
    return {texel, compressedSide, blocks.blockBytes, KindFamily::Blocks, compression};
}

std::string describe(const StorageFormat& storage) {
    if (storage.family == KindFamily::Blocks) return fmt::format("{} blocks", keyOf(storage.compression));
    return storage.family == KindFamily::TenBits ? "10:10:10:2 bits" : describe(storage.texel);
}

ChannelFormat channelFormat(TexelFormat format) {
    ChannelFormat channel{.kind = kindOf(format.type)};
    std::fill_n(channel.bits.begin(), std::min<std::size_t>(format.channels, 4),
                static_cast<int>(bytesOf(format.type)) * 8);
    return channel;
}

std::string describe(TexelFormat format) {
    return format.channels == 1 ? std::string(keyOf(format.type))
                                : fmt::format("{} x {}", format.channels, keyOf(format.type));
}

} // namespace texelscope
