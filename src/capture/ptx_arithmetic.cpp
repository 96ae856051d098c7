#include "capture/ptx_arithmetic.hpp"

#include <bit>
#include <charconv>
#include <cmath>

namespace texelscope {

namespace {

using PtxBits = std::optional<std::uint64_t>;
using PtxInputs = std::span<const std::uint64_t>;

constexpr unsigned widestRegister = 64;

float floatIn(std::uint64_t bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }
std::uint64_t bitsOfFloat(float value) { return std::bit_cast<std::uint32_t>(value); }
std::int64_t signedIn(std::uint64_t bits) { return static_cast<std::int64_t>(bits); }
bool isSingle(const PtxType& type) { return type.kind == PtxType::Kind::Float && type.bits == 32; }

std::partial_ordering orderOf(const PtxType& type, std::uint64_t a, std::uint64_t b) {
    if (type.kind == PtxType::Kind::Float) return floatIn(a) <=> floatIn(b);
    if (type.kind == PtxType::Kind::Signed) return signedIn(type.fit(a)) <=> signedIn(type.fit(b));
    return type.fit(a) <=> type.fit(b);
}

PtxBits comparison(std::string_view relation, std::partial_ordering order) {
    if (order == std::partial_ordering::unordered) return std::nullopt;
    // A third letter only says what a NaN gives.
    relation = relation.substr(0, 2);
    if (relation == "eq") return std::is_eq(order);
    if (relation == "ne") return std::is_neq(order);
    if (relation == "lt" || relation == "lo") return std::is_lt(order);
    if (relation == "le" || relation == "ls") return std::is_lteq(order);
    if (relation == "gt" || relation == "hi") return std::is_gt(order);
    if (relation == "ge" || relation == "hs") return std::is_gteq(order);
    return std::nullopt;
}

PtxBits conversion(const PtxInstruction& instruction, const PtxType& to, const PtxType& from, std::uint64_t input) {
    const bool fromInteger = from.kind != PtxType::Kind::Float;
    const bool toInteger = to.kind != PtxType::Kind::Float;
    if (fromInteger && toInteger) return to.fit(from.fit(input));
    if (fromInteger && isSingle(to) && instruction.has("rn"))
        return bitsOfFloat(from.kind == PtxType::Kind::Signed ? static_cast<float>(signedIn(from.fit(input)))
                                                              : static_cast<float>(from.fit(input)));
    // Within this range no type of 32 bits or more saturates.
    constexpr float safeRange = 1e9F;
    const float value = floatIn(input);
    if (toInteger && to.bits >= 32 && instruction.has("rzi") && value >= 0 && value < safeRange)
        return static_cast<std::uint64_t>(value);
    return std::nullopt;
}

PtxBits floatResult(const PtxInstruction& instruction, PtxInputs in) {
    if (instruction.has("rz") || instruction.has("rm") || instruction.has("rp")) return std::nullopt;
    if (in.size() == 3 && instruction.is("fma"))
        return bitsOfFloat(std::fma(floatIn(in[0]), floatIn(in[1]), floatIn(in[2])));
    if (in.size() != 2) return std::nullopt;
    const float a = floatIn(in[0]);
    const float b = floatIn(in[1]);
    if (instruction.is("add")) return bitsOfFloat(a + b);
    if (instruction.is("sub")) return bitsOfFloat(a - b);
    if (instruction.is("mul")) return bitsOfFloat(a * b);
    if (instruction.is("div") && instruction.has("rn") && b != 0) return bitsOfFloat(a / b);
    return std::nullopt;
}

PtxBits quotient(const PtxInstruction& instruction, const PtxType& type, std::uint64_t a, std::uint64_t b) {
    if (b == 0 || signedIn(b) == -1) return std::nullopt;
    if (type.kind != PtxType::Kind::Signed) return instruction.is("div") ? a / b : a % b;
    return static_cast<std::uint64_t>(instruction.is("div") ? signedIn(a) / signedIn(b) : signedIn(a) % signedIn(b));
}

/// Before it is cut to the result's width.
PtxBits integerResult(const PtxInstruction& instruction, const PtxType& type, PtxInputs in) {
    const std::uint64_t a = type.fit(in[0]);
    if (instruction.is("not")) return ~a;
    if (instruction.is("neg")) return 0 - a;
    if (instruction.is("abs")) return signedIn(a) < 0 ? 0 - a : a;
    if (in.size() < 2) return std::nullopt;
    const std::uint64_t b = type.fit(in[1]);
    if (instruction.is("add")) return a + b;
    if (instruction.is("sub")) return a - b;
    if (instruction.is("and")) return a & b;
    if (instruction.is("or")) return a | b;
    if (instruction.is("xor")) return a ^ b;
    if (instruction.is("min")) return std::is_lt(orderOf(type, a, b)) ? a : b;
    if (instruction.is("max")) return std::is_lt(orderOf(type, a, b)) ? b : a;
    if (instruction.is("div") || instruction.is("rem")) return quotient(instruction, type, a, b);
    if (instruction.is("shl") && in[1] < type.bits) return a << in[1];
    if (instruction.is("shr") && in[1] < type.bits)
        return type.kind == PtxType::Kind::Signed ? static_cast<std::uint64_t>(signedIn(a) >> in[1]) : a >> in[1];
    if (instruction.has("hi"))
        return instruction.is("mul") && type.bits < widestRegister ? PtxBits(a * b >> type.bits) : std::nullopt;
    if (instruction.is("mul")) return a * b;
    if (instruction.is("mad") && in.size() == 3) return a * b + in[2];
    return std::nullopt;
}

} // namespace

std::uint64_t PtxType::fit(std::uint64_t value) const {
    const unsigned spare = widestRegister - bits;
    return kind == Kind::Signed ? static_cast<std::uint64_t>(signedIn(value << spare) >> spare)
                                : value << spare >> spare;
}

std::optional<PtxType> ptxType(std::string_view name) {
    if (name == "pred") return PtxType{.bits = 1};
    for (const unsigned bits : {8U, 16U, 32U, widestRegister}) {
        if (name.empty() || name.substr(1) != std::to_string(bits)) continue;
        if (name[0] == 'u' || name[0] == 'b') return PtxType{PtxType::Kind::Unsigned, bits};
        if (name[0] == 's') return PtxType{PtxType::Kind::Signed, bits};
        if (name[0] == 'f') return PtxType{PtxType::Kind::Float, bits};
    }
    return std::nullopt;
}

std::optional<std::uint64_t> ptxLiteral(std::string_view word) {
    const bool isNegative = word.starts_with('-');
    if (isNegative) word.remove_prefix(1);
    if (word.ends_with('U')) word.remove_suffix(1);
    // Floats are written as their bits, after 0f or 0d.
    const bool isHex = word.starts_with("0x") || word.starts_with("0f") || word.starts_with("0d");
    if (isHex) word.remove_prefix(2);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value, isHex ? 16 : 10);
    if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
    return isNegative ? 0 - value : value;
}

std::optional<std::uint64_t> ptxResult(const PtxInstruction& instruction, std::span<const std::uint64_t> inputs) {
    const std::vector<std::string>& opcode = instruction.opcode;
    const std::optional<PtxType> type = ptxType(opcode.back());
    if (!type || opcode.size() < 2 || inputs.empty() || instruction.has("sat") || instruction.has("relu") ||
        (type->kind == PtxType::Kind::Float && !isSingle(*type)))
        return std::nullopt;
    if (instruction.is("setp"))
        return inputs.size() == 2 ? comparison(opcode[1], orderOf(*type, inputs[0], inputs[1])) : std::nullopt;
    if (instruction.is("cvt")) {
        const std::optional<PtxType> to = ptxType(opcode[opcode.size() - 2]);
        return to ? conversion(instruction, *to, *type, inputs[0]) : std::nullopt;
    }
    if (isSingle(*type)) return floatResult(instruction, inputs);
    const PtxBits result = integerResult(instruction, *type, inputs);
    return result && !instruction.has("wide") ? type->fit(*result) : result;
}

} // namespace texelscope
