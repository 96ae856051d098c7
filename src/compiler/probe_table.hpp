#pragma once

// What one file's probes mean. The compiler puts this into the program, and the debugger reads it. Each list is named
// by indexes in the others.

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace texelscope::compiler {

enum class TypeKind : std::uint8_t { Unknown, Signed, Unsigned, Float, Bool, Pointer, Record, Array };

struct ProbedMember {
    std::string name; ///< empty for a base class, or a union with no name
    std::uint32_t type = 0;
    std::uint64_t firstBit = 0;
    std::uint32_t bits = 0; ///< 0 unless it is a bit-field
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbedMember, name, type, firstBit, bits)

struct ProbedType {
    TypeKind kind = TypeKind::Unknown;
    std::uint64_t bytes = 0;
    std::uint32_t element = 0; ///< of an array, or what a pointer points to
    std::vector<ProbedMember> members;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbedType, kind, bytes, element, members)

struct ProbedVariable {
    std::string name;
    std::uint32_t type = 0;  ///< for a reference, of what it refers to
    std::uint32_t scope = 0; ///< 0 for a __shared__ or a global one
    bool isResult = false;   ///< it stands for what its function returns
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbedVariable, name, type, scope, isResult)

struct ProbedPlace {
    enum class Subject : std::uint8_t { None, Function, Variable, Access };

    std::uint32_t file = 0;
    std::uint32_t line = 0; ///< 0 outside the user's files
    std::uint32_t column = 0;
    std::uint32_t scope = 0;
    Subject subjectKind = Subject::None;
    std::uint32_t subject = 0; ///< among the functions, the variables, or for an access the types
    std::uint32_t bytes = 0;   ///< of a value; 0 for a whole large variable
    bool mayBeSame = false;    ///< a value is looked at again after a call, which need not have changed it
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbedPlace, file, line, column, scope, subjectKind, subject, bytes, mayBeSame)

struct ProbeTable {
    std::vector<std::vector<char>> files; ///< JSON has no text that is not Unicode
    std::vector<std::string> functions;
    std::vector<std::uint32_t> outerScopes{0}; ///< for each scope; 0 lies around all
    std::vector<ProbedType> types{{}};
    std::vector<ProbedVariable> variables;
    std::vector<ProbedPlace> probes;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProbeTable, files, functions, outerScopes, types, variables, probes)

} // namespace texelscope::compiler
