#include "compiler/front/leading_headers.hpp"

#include <clang/Lex/Lexer.h>
#include <llvm/Support/Regex.h>

namespace texelscope::compiler {

namespace fs = std::filesystem;

namespace {

struct Directive {
    llvm::StringRef name;
    llvm::StringRef word; ///< the one that follows, if any
    llvm::StringRef rest; ///< of the file, after the name
};

/// Those that a text starts with. One with no name stands for whatever else follows them.
std::vector<Directive> leadingDirectives(llvm::StringRef text) {
    clang::LangOptions language;
    language.LineComment = true;
    clang::Lexer lexer({}, language, text.begin(), text.begin(), text.end());
    clang::Token token;
    const auto nextWord = [&] {
        lexer.LexFromRawLexer(token);
        return token.is(clang::tok::raw_identifier) && !token.isAtStartOfLine() ? token.getRawIdentifier() : "";
    };
    std::vector<Directive> directives;
    for (lexer.LexFromRawLexer(token); token.is(clang::tok::hash);) {
        Directive& directive = directives.emplace_back(Directive{nextWord()});
        directive.rest = std::string_view(lexer.getBufferLocation(), text.end());
        if (directive.name.empty()) return directives;
        directive.word = nextWord();
        while (token.isNot(clang::tok::eof) && !token.isAtStartOfLine()) lexer.LexFromRawLexer(token);
    }
    if (token.isNot(clang::tok::eof)) directives.emplace_back();
    return directives;
}

/// Any other macro may be meant for the headers that follow, as NDEBUG is.
bool startsWithGuard(std::span<const Directive> directives) {
    static const llvm::Regex guard("_(H|CUH|HPP|INCLUDED)_*$", llvm::Regex::IgnoreCase);
    return directives.size() > 2 && directives[0].name == "ifndef" && directives[1].name == "define" &&
           directives[0].word == directives[1].word && guard.match(directives[0].word);
}

class HeaderGatherer {
public:
    HeaderGatherer(const Job& job, SourceFiles& sources) : job_(job), sources_(sources) {}

    /// Returns whether the file has nothing but includes that could be followed.
    bool follow(const fs::path& file) {
        constexpr std::size_t mostFiles = 32;
        if (!followed_.insert(file).second) return true;
        if (followed_.size() > mostFiles) return false;
        const std::vector<Directive> directives = leadingDirectives(*sources_.textOf(file));
        const bool isGuarded = startsWithGuard(directives);
        return std::ranges::all_of(std::span(directives).subspan(isGuarded ? 2 : 0), [&](const Directive& directive) {
            if (directive.name == "include") return include(directive.rest.ltrim(" \t"), file.parent_path());
            return (directive.name == "pragma" && directive.word == "once") || (isGuarded && directive.name == "endif");
        });
    }

    std::set<std::string> headers;

private:
    bool include(llvm::StringRef written, const fs::path& ownFolder) {
        if (!written.starts_with("<") && !written.starts_with("\"")) return false;
        const std::string name = written.slice(1, written.find_first_of(">\"\n", 1)).str();
        const auto holdsIt = [&](const fs::path& folder) { return sources_.textOf(folder / name) != nullptr; };
        if (written[0] == '"' && holdsIt(ownFolder)) return follow(ownFolder / name);
        if (holdsIt(job_.toolchain.standInHeaders())) return true;
        const Words& usersFolders = job_.options.includeFolders;
        if (const auto folder = std::ranges::find_if(usersFolders, holdsIt); folder != usersFolders.end())
            return follow(fs::path(*folder) / name);
        if (std::ranges::any_of(job_.options.systemFolders, holdsIt) ||
            std::ranges::none_of(job_.toolchain.systemFolders(job_.source.language), holdsIt))
            return false;
        if (name.find_first_of("./") == std::string::npos || name == "bits/stdc++.h") headers.insert(name);
        return true;
    }

    const Job& job_;
    SourceFiles& sources_;
    std::set<fs::path> followed_;
};

} // namespace

std::set<std::string> leadingStandardHeaders(const Job& job, SourceFiles& sources) {
    HeaderGatherer gatherer(job, sources);
    gatherer.follow(job.source.path);
    return gatherer.headers;
}

} // namespace texelscope::compiler
