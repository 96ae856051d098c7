#pragma once

#include "formats/data/decoders.hpp"

#include <bit>

namespace texelscope {

// What the decoders have in common.

/// No deflated stream grows by more than this.
constexpr std::size_t bestDeflateRatio = 1032;

/// Sizes the buffer for a header's claims, after checking them against the product's limits.
DecodedFile allocateImage(TexelFormat format, std::size_t width, std::size_t height, std::size_t depth = 0);

/// Refuses a file that holds less than its header promises.
void requireBytes(std::size_t needed, std::size_t present);

/// Cuts `count` bytes off the front, and refuses a file that ends before them.
std::string_view takeBytes(std::string_view& rest, std::size_t count);
std::uint8_t takeByte(std::string_view& rest);
/// Cuts off a line, and returns it without its end.
std::string_view takeLine(std::string_view& rest);
/// Cuts off the next word, passing over white space and # comments. Empty at the end.
std::string_view takeWord(std::string_view& rest);

/// A count in a text header. `what` names it in the refusal.
std::size_t headerCount(std::string_view word, std::string_view what);

/// Value `index` of a row in which each takes `bits` bits, the most significant first.
std::uint32_t packedValue(std::span<const std::byte> row, std::size_t index, std::size_t bits);

void toNativeOrder(std::span<std::byte> values, std::size_t valueBytes, std::endian stored);

/// Rewrites 64-bit integers as doubles, for the stated type to convert. Asks for a type where none is stated.
void widenIntegers(Bytes& bytes, ChannelKind kind, const DataLayout& stated);

/// Such as "a, b and c", in quotes and cut short where there are many.
std::string quotedNames(std::span<const std::string> names);

} // namespace texelscope
