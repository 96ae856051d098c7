#pragma once

#include "compiler/front/source_files.hpp"
#include "compiler/front/user_files.hpp"

namespace clang {
class Diagnostic;
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace texelscope::compiler {

/// What nvcc or Visual Studio takes, and Clang does not. It learns of such places from Clang's errors, and the source
/// is then compiled again with them respelled. No line moves.
class Dialect {
public:
    explicit Dialect(const UserFiles& files) : files_(files) {}

    void considerError(const clang::Diagnostic& error, bool isInParameters);
    /// Windows ignores the letter case of a file's name, and parts it with backslashes.
    void considerMissingHeader(clang::SourceLocation written, llvm::StringRef name, clang::Preprocessor& preprocessor,
                               SourceFiles& disk);
    /// nvcc gives a function the sides of all its declarations, where Clang sees two functions.
    void joinSides(const clang::FunctionDecl& first, const clang::FunctionDecl& second);
    /// Visual Studio's formatter writes << < and >> >.
    void joinLaunchBrackets(clang::FileID file);

    [[nodiscard]] const std::set<Respelling>& respellings() const { return respellings_; }

private:
    void replace(clang::SourceLocation place, std::size_t length, std::string text);
    /// Of the first match in the line of `place`. The text may name its groups, as in \1.
    void replaceInLine(clang::SourceLocation place, llvm::StringRef pattern, llvm::StringRef text);
    void dropToken(clang::SourceLocation place);
    [[nodiscard]] llvm::StringRef textBefore(clang::SourceLocation place) const;
    [[nodiscard]] llvm::StringRef textFrom(clang::SourceLocation place) const;

    const UserFiles& files_;
    std::set<Respelling> respellings_;
};

} // namespace texelscope::compiler
