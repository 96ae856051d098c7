#include "compiler/front/dialect.hpp"

#include "compiler/front/messages.hpp"

#include <clang/AST/Decl.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Regex.h>

namespace texelscope::compiler {

namespace fs = std::filesystem;
namespace diag = clang::diag;
using clang::SourceLocation;

namespace {

/// The path below `folder` as the disk spells it; empty if there is no such file.
fs::path spelledOnDisk(SourceFiles& disk, fs::path folder, const fs::path& wanted) {
    fs::path spelled;
    for (fs::path part : wanted) {
        if (!disk.exists((folder / part).string())) {
            for (const std::string& name : disk.namesIn(folder)) {
                if (llvm::StringRef(name).equals_insensitive(part.native())) part = name;
            }
        }
        folder /= part;
        spelled /= part;
    }
    return disk.textOf(folder) != nullptr ? spelled : fs::path();
}

std::vector<clang::Token> rawTokensOf(const clang::SourceManager& sources, clang::FileID file) {
    clang::LangOptions language;
    language.LineComment = language.RawStringLiterals = true;
    clang::Lexer lexer(file, sources.getBufferOrFake(file), sources, language);
    std::vector<clang::Token> tokens(1);
    while (!lexer.LexFromRawLexer(tokens.back())) tokens.emplace_back();
    return tokens;
}

bool isInLaunchBrackets(llvm::StringRef textBefore) {
    const llvm::StringRef settings = textBefore.rsplit("<<<").second;
    return textBefore.contains("<<<") && !settings.contains(">>>");
}

} // namespace

llvm::StringRef Dialect::textBefore(SourceLocation place) const {
    const auto [file, offset] = files_.sources().getDecomposedLoc(place);
    return files_.sources().getBufferData(file).take_front(offset);
}

llvm::StringRef Dialect::textFrom(SourceLocation place) const {
    const auto [file, offset] = files_.sources().getDecomposedLoc(place);
    return files_.sources().getBufferData(file).drop_front(offset);
}

void Dialect::replace(SourceLocation place, std::size_t length, std::string text) {
    if (place.isMacroID() || !files_.holds(place)) return;
    respellings_.insert({files_.fileOf(place)->getName().str(), textBefore(place).size(), length, std::move(text)});
}

void Dialect::replaceInLine(SourceLocation place, llvm::StringRef pattern, llvm::StringRef text) {
    const llvm::StringRef before = textBefore(place);
    const SourceLocation start =
        place.getLocWithOffset(-static_cast<int>(before.size() - (before.find_last_of("\r\n") + 1)));
    const llvm::StringRef line =
        textFrom(start).take_until([](char letter) { return letter == '\n' || letter == '\r'; });
    const llvm::Regex form(pattern);
    if (llvm::SmallVector<llvm::StringRef> found; form.match(line, &found))
        replace(start.getLocWithOffset(static_cast<int>(found[0].data() - line.data())), found[0].size(),
                form.sub(text, found[0]));
}

void Dialect::dropToken(SourceLocation place) {
    replace(place, clang::Lexer::MeasureTokenLength(place, files_.sources(), clang::LangOptions()), "");
}

void Dialect::considerError(const clang::Diagnostic& error, bool isInParameters) {
    if (!files_.holds(error.getLocation())) return;
    const clang::SourceManager& sources = files_.sources();
    const SourceLocation spelled = sources.getSpellingLoc(error.getLocation());
    const SourceLocation place = files_.holds(spelled) ? spelled : sources.getFileLoc(error.getLocation());
    switch (error.getID()) {
    case diag::err_main_returns_nonint: replaceInLine(place, "void", "int"); break;
    case diag::err_missing_type_specifier:
        if (textFrom(place).starts_with("main")) replace(place, 0, "int ");
        break;
    case diag::ext_return_missing_expr:
    case diag::warn_return_missing_expr:
        if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declarationIn(error, 0));
            function != nullptr && function->isMain())
            replace(place, std::strlen("return"), "return 0");
        break;
    case diag::err_member_extra_qualification:
        for (const clang::FixItHint& hint : error.getFixItHints()) {
            const SourceLocation first = hint.RemoveRange.getBegin();
            if (first.isFileID()) replace(first, textBefore(place).size() - textBefore(first).size(), "");
        }
        break;
    case diag::err_typecheck_invalid_restrict_not_pointer:
    case diag::err_typecheck_invalid_restrict_not_pointer_noarg:
        if (textFrom(place).starts_with("__restrict")) dropToken(place);
        break;
    case diag::err_cuda_nonstatic_constdev:
    case diag::err_cuda_host_shared:
        if (isInParameters) dropToken(place);
        else if (error.getID() == diag::err_cuda_nonstatic_constdev)
            replaceInLine(place, "__device__([^;(]*__shared__)", R"(\1)");
        break;
    // nvcc makes it an ordinary shared variable.
    case diag::err_cuda_extern_shared: replaceInLine(place, "extern", ""); break;
    case diag::err_shared_var_init:
        if (textFrom(place).split(';').first.find_first_of("={") == llvm::StringRef::npos)
            replaceInLine(place, "(static +)?(__device__ +)?__shared__", "TEXELSCOPE_UNBUILT_SHARED");
        break;
    case diag::err_expected_expression:
        if (textFrom(place).starts_with("{") && isInLaunchBrackets(textBefore(place))) replace(place, 0, "dim3");
        break;
    case diag::err_variable_object_no_init:
        replaceInLine(place, R"(([[:alnum:]_]+)( *\[[^=;]*) *= *\{[{0.f }]*\} *;)",
                      R"(\1\2; __builtin_memset(\1, 0, sizeof \1);)");
        break;
    case diag::err_pragma_loop_precedes_nonloop:
        if (const std::size_t pragma = textBefore(place).rfind("#pragma"); pragma != llvm::StringRef::npos)
            replace(place.getLocWithOffset(-static_cast<int>(textBefore(place).size() - pragma)), 1, "//");
        break;
    default: break;
    }
}

void Dialect::considerMissingHeader(SourceLocation written, llvm::StringRef name, clang::Preprocessor& preprocessor,
                                    SourceFiles& disk) {
    if (written.isMacroID() || !files_.holds(written)) return;
    std::string wanted = name.str();
    std::ranges::replace(wanted, '\\', '/');
    std::vector<fs::path> folders{files_.fileOf(written)->getDir().getName().str()};
    for (const clang::DirectoryLookup& folder : preprocessor.getHeaderSearchInfo().search_dir_range())
        folders.emplace_back(folder.getName().str());
    for (const fs::path& folder : folders) {
        const std::string spelled = spelledOnDisk(disk, folder, wanted).string();
        if (spelled.empty()) continue;
        if (spelled != name || textFrom(written).starts_with("<"))
            replace(written, name.size() + 2, '"' + spelled + '"');
        return;
    }
}

void Dialect::joinSides(const clang::FunctionDecl& first, const clang::FunctionDecl& second) {
    for (const clang::FunctionDecl* function : {&first, &second})
        replace(files_.sources().getExpansionLoc(function->getInnerLocStart()), 0, "__host__ __device__ ");
}

void Dialect::joinLaunchBrackets(clang::FileID file) {
    const std::vector<clang::Token> tokens = rawTokensOf(files_.sources(), file);
    bool isInLaunch = false;
    for (std::size_t i = 1, end = 0; i < tokens.size(); i = std::max(i + 1, end)) {
        const auto isBracket = [&](const clang::Token& token) {
            return isInLaunch ? token.isOneOf(clang::tok::greater, clang::tok::greatergreater)
                              : token.isOneOf(clang::tok::less, clang::tok::lessless);
        };
        std::size_t count = 0;
        for (end = i; end < tokens.size() && isBracket(tokens[end]); ++end) count += tokens[end].getLength();
        const bool namesOperator =
            tokens[i - 1].is(clang::tok::raw_identifier) && tokens[i - 1].getRawIdentifier() == "operator";
        if (count != 3 || namesOperator) continue;
        const llvm::StringRef written =
            textBefore(tokens[end - 1].getEndLoc()).drop_front(textBefore(tokens[i].getLocation()).size());
        // The blanks stay, since they may hold a line break.
        std::string blanks = written.str();
        std::erase(blanks, written[0]);
        if (!blanks.empty()) replace(tokens[i].getLocation(), written.size(), std::string(3, written[0]) + blanks);
        isInLaunch = !isInLaunch;
    }
}

} // namespace texelscope::compiler
