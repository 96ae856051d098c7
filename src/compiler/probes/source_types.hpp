#pragma once

// The source's types, as the debug information has them.

#include "compiler/probe_table.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <texelscope/abi.h>

namespace texelscope::compiler {

/// Less its typedefs and qualifiers. Null for void.
const llvm::DIType* bareType(const llvm::DIType* type);
/// Null unless it is a pointer or a reference to an object.
const llvm::DIType* pointeeOf(const llvm::DIType* type);
bool isReference(const llvm::DIType* type);
std::uint64_t bytesOfType(const llvm::DIType* type);
TypeKind kindOfType(const llvm::DIType* type);

/// A number or a pointer within a larger type.
struct Scalar {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    TypeKind kind{};
    const llvm::DIType* type = nullptr;
    std::string path; ///< such as ".size[1]". It ends at a class of the standard library
};

/// In order, and with none that overlaps an earlier one. It stops once it has more than `most`.
std::vector<Scalar> scalarsOf(const llvm::DIType* type, std::size_t most);

/// Of the elements that an array of this type has, or of the type itself.
texelscope_rt::TypeFacts elementFactsOf(const llvm::DIType* type);

/// Of an array of arrays, and else 0.
std::uint64_t rowBytesOf(const llvm::DIType* type);

/// Fills a table's list of types.
class TypeList {
public:
    explicit TypeList(std::vector<ProbedType>& types) : types_(types) {}

    std::uint32_t indexOf(const llvm::DIType* type);
    std::uint32_t indexOf(TypeKind kind, std::uint64_t bytes);
    std::uint32_t arrayOf(std::uint32_t element, std::uint64_t length);

private:
    std::uint32_t add(ProbedType type);

    std::vector<ProbedType>& types_;
    llvm::DenseMap<const llvm::DIType*, std::uint32_t> known_;
    std::map<std::pair<TypeKind, std::uint64_t>, std::uint32_t> numbers_;
};

} // namespace texelscope::compiler
