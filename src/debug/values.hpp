#pragma once

#include "debug/probes.hpp"

namespace texelscope {

/// A variable, or a part of one. It points into bytes that someone else keeps.
struct Value {
    std::string name; ///< a part's is such as "x" or "[2]"
    const SourceType* type = nullptr;
    std::span<const std::byte> bytes;
    std::span<const std::byte> isSet; ///< a flag for each byte; empty if all are
    std::size_t offset = 0;           ///< in its variable
    std::uint32_t firstBit = 0;       ///< this and the next are for a bit-field
    std::uint32_t bits = 0;

    [[nodiscard]] bool hasValue() const;
    [[nodiscard]] std::size_t partCount() const;
    [[nodiscard]] Value part(std::size_t index) const;
    /// Of a number or a pointer. A signed one's sign fills all 64.
    [[nodiscard]] std::uint64_t word() const;
    [[nodiscard]] double number() const;
    [[nodiscard]] bool isNan() const;
};

/// Such as "p.x" or "a[2]".
std::string pathTo(const std::string& whole, const std::string& part);

/// The smallest part that holds all these bytes of it, named by its whole path.
Value partHolding(const Value& whole, std::size_t offset, std::size_t bytes);

/// Each number and pointer in it, named by its whole path.
void forEachScalar(const Value& whole, const std::function<void(const Value&)>& visit);

using PointerNamer = std::function<std::string(std::uint64_t address, std::size_t elementBytes)>;

/// A number has the fewest digits that read back the same. Of a long struct or array, only the start is given.
std::string textOf(const Value& value, const PointerNamer& namePointer);

/// For a picture of it. Empty for a pointer or a 64-bit integer.
std::optional<ScalarType> scalarTypeOf(const SourceType& type);
/// A type with no parts.
const SourceType& sourceTypeOf(ScalarType type);

} // namespace texelscope
