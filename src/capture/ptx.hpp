#pragma once

#include "trace/trace.hpp"

#include <map>

namespace texelscope {

/// PTX is the assembly language that nvcc compiles kernels to, and that most programs carry.
struct PtxInstruction {
    std::vector<std::string> opcode;                ///< its parts between the dots
    std::vector<std::vector<std::string>> operands; ///< a vector or an address has several words
    std::string guard;                              ///< the predicate that it runs under, if any
    bool guardIsNegated = false;
    bool writesFirstOperand = false;
    SourceLine line; ///< known only with -lineinfo

    [[nodiscard]] bool is(std::string_view name) const { return opcode[0] == name; }
    [[nodiscard]] bool has(std::string_view part) const { return std::ranges::find(opcode, part) != opcode.end(); }
    [[nodiscard]] bool usesHandle() const { return is("tex") || is("tld4") || is("suld") || is("sust"); }
};

struct PtxKernel {
    std::vector<std::string> parameters;
    std::vector<PtxInstruction> instructions;                 ///< none if it uses no texture or surface itself
    std::map<std::string, std::optional<std::size_t>> labels; ///< nothing for a name that stands twice
};

/// By mangled name. What cannot be read is left out.
std::map<std::string, PtxKernel> kernelsInPtx(std::string_view ptx);

} // namespace texelscope
