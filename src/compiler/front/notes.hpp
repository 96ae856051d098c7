#pragma once

#include <clang/AST/Attr.h>

namespace texelscope::compiler {

/// Whether one of the macros in specifiers.h has left this note on the declaration.
inline bool hasNote(const clang::Decl& declared, llvm::StringRef text) {
    return llvm::any_of(declared.specific_attrs<clang::AnnotateAttr>(),
                        [&](const clang::AnnotateAttr* note) { return note->getAnnotation() == text; });
}

} // namespace texelscope::compiler
