#pragma once

#include "capture/ptx.hpp"

namespace texelscope {

/// A type such as s32, as the last part of an opcode names it.
struct PtxType {
    enum class Kind : std::uint8_t { Unsigned, Signed, Float };
    Kind kind = Kind::Unsigned;
    unsigned bits = 0;

    /// The value cut to this width, and widened again by its sign.
    [[nodiscard]] std::uint64_t fit(std::uint64_t value) const;
};

std::optional<PtxType> ptxType(std::string_view name);

/// The bits of a number that is written out in an instruction.
std::optional<std::uint64_t> ptxLiteral(std::string_view word);

/// What an instruction makes of its inputs' bits. It knows what guards are computed with, and gives nothing for the
/// rest.
std::optional<std::uint64_t> ptxResult(const PtxInstruction& instruction, std::span<const std::uint64_t> inputs);

} // namespace texelscope
