#pragma once

#include <clang/AST/ASTContext.h>
#include <texelscope/compiled_code.h>

// What the emulator is told of a type in the source.

namespace texelscope::compiler {

bool hasTagCalled(clang::QualType type, llvm::StringRef name);

/// Of an array's elements, where it is an array.
texelscope_rt::TypeFacts factsOf(const clang::ASTContext& tree, clang::QualType given);
/// The bits of a texelscope_rt::ArgumentType.
std::uint64_t argumentTypeOf(const clang::ASTContext& tree, clang::QualType type);

} // namespace texelscope::compiler
