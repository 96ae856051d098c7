#pragma once

#include "patch/code.hpp"

namespace texelscope::patching {

/// A statement that only changes one place, without its semicolon and without any `if` or `for` that governs it.
struct Assignment {
    Piece whole;
    Piece target;
    std::string_view sign;      ///< before the `=`, or of `++` and `--`; empty for a plain one
    std::optional<Piece> value; ///< empty for `++` and `--`
};

std::vector<Assignment> assignmentsIn(const Piece& statements);

/// An assignment that combines its target's old value with another.
struct Accumulation {
    Piece whole;                ///< with the `if` of `if (a > most) most = a`
    std::string_view operation; ///< a sign, "max" or "min". A subtraction adds the negative
    std::string operand;
};

std::optional<Accumulation> accumulationOf(const Assignment& assignment);

/// The bodies, with their braces, the innermost first.
std::vector<Piece> loopsAround(const Piece& piece);

} // namespace texelscope::patching
