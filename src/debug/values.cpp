#include "debug/values.hpp"

#include "scenario/tables/scalar.hpp"

#include <cmath>
#include <fmt/format.h>
#include <ranges>

namespace texelscope {

namespace {

constexpr std::size_t bitsInByte = 8;

} // namespace

bool Value::hasValue() const {
    const auto isFlagged = [](std::byte flag) { return flag != std::byte{0}; };
    return isSet.empty() || (type->isCompound() ? std::ranges::any_of(isSet, isFlagged) : isFlagged(isSet[0]));
}

std::size_t Value::partCount() const {
    if (type->kind == ValueKind::Array) return type->element->bytes != 0 ? bytes.size() / type->element->bytes : 0;
    return type->members.size();
}

Value Value::part(std::size_t index) const {
    const SourceType::Member member =
        type->kind == ValueKind::Array
            ? SourceType::Member{fmt::format("[{}]", index), type->element, index * type->element->bytes * bitsInByte}
            : type->members[index];
    const std::size_t first = std::min<std::size_t>(member.firstBit / bitsInByte, bytes.size());
    const auto firstBitInByte = static_cast<std::uint32_t>(member.firstBit % bitsInByte);
    const std::size_t count =
        std::min(member.bits != 0 ? divideUp(firstBitInByte + member.bits, bitsInByte) : member.type->bytes,
                 bytes.size() - first);
    return {member.name,
            member.type,
            bytes.subspan(first, count),
            isSet.empty() ? isSet : isSet.subspan(first, count),
            offset + first,
            firstBitInByte,
            member.bits};
}

std::uint64_t Value::word() const {
    constexpr std::size_t wordBits = 64;
    std::uint64_t all = 0;
    const std::span used = bytes.first(std::min(bytes.size(), sizeof all));
    if (used.empty()) return 0;
    std::memcpy(&all, used.data(), used.size());
    const std::size_t unused = wordBits - (bits != 0 ? bits : used.size() * bitsInByte);
    all = all >> firstBit << unused;
    return type->kind == ValueKind::Signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(all) >> unused)
                                           : all >> unused;
}

double Value::number() const {
    if (type->kind == ValueKind::Float && bytes.size() == type->bytes)
        return loadScalar(*scalarTypeOf(*type), bytes.data(), 0);
    return type->kind == ValueKind::Signed ? static_cast<double>(static_cast<std::int64_t>(word()))
                                           : static_cast<double>(word());
}

bool Value::isNan() const { return type->kind == ValueKind::Float && hasValue() && std::isnan(number()); }

std::string pathTo(const std::string& whole, const std::string& part) {
    if (part.empty() || part.starts_with('[') || whole.empty()) return whole + part;
    return whole + (whole == "this" ? "->" : ".") + part;
}

Value partHolding(const Value& whole, std::size_t offset, std::size_t bytes) {
    const std::size_t count = whole.partCount();
    const bool isArray = whole.type->kind == ValueKind::Array && count != 0;
    const std::size_t first = isArray ? (offset - whole.offset) / whole.type->element->bytes : 0;
    for (std::size_t i = first; i < std::min(isArray ? first + 1 : count, count); ++i) {
        Value part = whole.part(i);
        if (part.bits != 0 || offset < part.offset || offset + bytes > part.offset + part.bytes.size()) continue;
        part.name = pathTo(whole.name, part.name);
        return partHolding(part, offset, bytes);
    }
    return whole;
}

void forEachScalar(const Value& whole, const std::function<void(const Value&)>& visit) {
    if (!whole.type->isCompound()) visit(whole);
    for (std::size_t i = 0; i < whole.partCount(); ++i) {
        Value part = whole.part(i);
        part.name = pathTo(whole.name, part.name);
        forEachScalar(part, visit);
    }
}

std::string textOf(const Value& value, const PointerNamer& namePointer) {
    constexpr std::size_t longest = 100;
    if (!value.hasValue()) return "unset";
    switch (value.type->kind) {
    case ValueKind::Signed: return std::to_string(static_cast<std::int64_t>(value.word()));
    case ValueKind::Unsigned: return std::to_string(value.word());
    case ValueKind::Bool: return value.word() != 0 ? "true" : "false";
    case ValueKind::Float: return formatScalar(*scalarTypeOf(*value.type), value.number());
    case ValueKind::Pointer: return namePointer(value.word(), value.type->element->bytes);
    case ValueKind::Unknown: {
        std::string digits = "0x";
        for (const std::byte byte : value.bytes | std::views::reverse)
            digits += fmt::format("{:02x}", std::to_integer<int>(byte));
        return digits;
    }
    default: break;
    }
    std::string text;
    for (std::size_t i = 0; i < value.partCount(); ++i) {
        if (text.size() > longest) return "{" + text + ", ...}";
        text += (i == 0 ? "" : ", ") + textOf(value.part(i), namePointer);
    }
    return "{" + text + "}";
}

std::optional<ScalarType> scalarTypeOf(const SourceType& type) {
    const auto bits = static_cast<int>(type.bytes * bitsInByte);
    switch (type.kind) {
    case ValueKind::Float: return scalarType(ChannelKind::Float, bits);
    case ValueKind::Signed: return scalarType(ChannelKind::Signed, bits);
    case ValueKind::Unsigned:
    case ValueKind::Bool: return scalarType(ChannelKind::Unsigned, bits);
    default: return std::nullopt;
    }
}

const SourceType& sourceTypeOf(ScalarType type) {
    static const auto all = [] {
        std::map<ScalarType, SourceType> types;
        for (std::size_t i = 0; i < choicesOf<ScalarType>().size(); ++i) {
            const auto scalar = static_cast<ScalarType>(i);
            const ChannelKind kind = info(scalar).kind;
            types[scalar] = {kind == ChannelKind::Float    ? ValueKind::Float
                             : kind == ChannelKind::Signed ? ValueKind::Signed
                                                           : ValueKind::Unsigned,
                             bytesOf(scalar)};
        }
        return types;
    }();
    return all.at(type);
}

} // namespace texelscope
