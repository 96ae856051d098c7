#pragma once

#include "compiler/front/user_files.hpp"

#include <clang/Basic/Diagnostic.h>

namespace clang {
class NamedDecl;
}

namespace texelscope::compiler {

/// One of Clang's diagnostics, in a form that outlasts it.
struct Diagnostic {
    Diagnostic(const clang::Diagnostic& given, const UserFiles& files);

    unsigned id;
    Line line;
    std::string text;
    std::string name;                  ///< the first that it mentions
    std::vector<std::int64_t> choices; ///< its arguments that are numbers, in order
    std::vector<Diagnostic> notes;
    bool isAtLaunch = false;
};

const clang::NamedDecl* declarationIn(const clang::Diagnostic& given, unsigned index);

/// In a beginner's words. Empty for a warning that explains no wrong result.
std::optional<Message> wordDiagnostic(const Diagnostic& diagnostic, bool isError);

Message notCovered(const Line& line, const std::string& what);

/// `declared` is empty for a function that is not the user's.
Message callOfHostFunction(const Line& call, const std::string& name, const Line& declared);

} // namespace texelscope::compiler
