#include "program/rewriter.hpp"

#include "program/declarations.hpp"
#include "program/launch_syntax.hpp"

#include <fmt/format.h>

namespace texelscope {

namespace {

bool isSpecifier(const Tokens& tokens, std::size_t index) {
    return tokens.isOneOf(index, {"__global__", "__device__", "__host__", "__shared__", "__constant__", "__managed__",
                                  "__noinline__", "__launch_bounds__"});
}

class Rewriter {
public:
    Rewriter(std::string_view source, const RewriteOptions& options)
        : tokens_(source, options.ownHeaders), options_(options) {}

    Rewritten run() {
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            if (tokens_.partner(i) > i) scopes_.push_back(scopeOpenedBy(tokens_, i));
            else if (tokens_.partner(i) < i) scopes_.pop_back();
            else if (i >= handledUntil_ && isSpecifier(tokens_, i)) rewriteDeclaration(i);
            else if (tokens_.isOneOf(i, {"texture", "surface"})) rewriteReference(i);
            else if (i < deviceCodeUntil_) rewriteDeviceCode(i);
            rewriteLaunch(tokens_, i);
            rewriteLaunchCall(tokens_, i);
        }
        return {tokens_.edited(), tokens_.userFiles()};
    }

private:
    [[nodiscard]] bool has(const Declaration& declaration, std::string_view word) const {
        return declaration.find(tokens_, word).has_value();
    }

    void eraseWord(const Declaration& declaration, std::string_view word) {
        if (const auto found = declaration.find(tokens_, word)) tokens_.replace(*found, "");
    }

    void rewriteDeclaration(std::size_t specifier) {
        const Declaration declaration = declarationAround(tokens_, specifier);
        handledUntil_ = declaration.headEnd;
        for (std::size_t i = specifier; i < declaration.headEnd; ++i) {
            if (isSpecifier(tokens_, i)) tokens_.erase(i, isAnnotation(tokens_, i) ? tokens_.partner(i + 1) : i);
        }
        const bool isLambda = tokens_[specifier - 1] == "]" && tokens_[specifier - 2] != "]";
        if (declaration.body && !isLambda) rewriteFunction(declaration, specifier);
        // nvcc ignores these words on a member or a parameter.
        const bool canHoldVariables = scopes_.back() == Scope::Namespace || scopes_.back() == Scope::Block;
        if (declaration.names.empty() || isLambda || !canHoldVariables || has(declaration, "typedef")) return;
        if (has(declaration, "__shared__")) rewriteShared(declaration);
        else if (has(declaration, "__device__") || has(declaration, "__constant__") || has(declaration, "__managed__"))
            rewriteVariable(declaration, specifier);
    }

    void rewriteFunction(const Declaration& function, std::size_t specifier) {
        const bool isKernel = has(function, "__global__");
        if (!isKernel && !has(function, "__device__")) return;
        deviceCodeUntil_ = std::max(deviceCodeUntil_, tokens_.partner(*function.body));
        // A function that must be inlined takes on its caller's attributes, and may not have others.
        const bool canHaveAttribute =
            !has(function, "__host__") && !has(function, "always_inline") && !has(function, "friend");
        if (isKernel) rewriteKernel(function);
        else if (canHaveAttribute) tokens_.replace(specifier, options_.deviceAttribute);
    }

    /// The body becomes a lambda that holds the arguments, and the function launches that.
    void rewriteKernel(const Declaration& kernel) {
        std::string bounds = "0";
        if (const auto word = kernel.find(tokens_, "__launch_bounds__"); word && isAnnotation(tokens_, *word))
            bounds = "::texelscope_rt::launchBounds" + tokens_.joined(*word + 1, tokens_.partner(*word + 1));
        std::string captures = "=";
        for (std::size_t i = *kernel.parameters + 1; i < tokens_.partner(*kernel.parameters);
             i = std::max(i, tokens_.partner(i)) + 1) {
            if (tokens_[i] == "&" && tokens_.is(i + 1, Token::Kind::Word) && tokens_.isOneOf(i + 2, {",", ")"}))
                captures += fmt::format(", &{}", tokens_[i + 1]);
        }
        if (!has(kernel, "void") && !has(kernel, "template") && !has(kernel, "auto"))
            tokens_.append(*kernel.body, R"( static_assert(false, "a kernel must return void");)");
        const std::size_t end = tokens_.partner(*kernel.body);
        tokens_.append(*kernel.body, fmt::format(" ::texelscope_rt::launch(__func__, {}, [{}]() {} -> void {{", bounds,
                                                 captures, options_.lambdaSpecifiers));
        tokens_.prepend(end, "texelscopeReachEnd(); }); ");
        kernelUntil_ = end;
    }

    /// Each name becomes a reference to memory of the runtime's. The declaration stays as a typedef, so that its
    /// declarators need not be understood.
    void rewriteShared(const Declaration& declaration) {
        const bool isDynamic = has(declaration, "extern");
        eraseWord(declaration, "extern");
        eraseWord(declaration, "static");
        tokens_.replace(*declaration.find(tokens_, "__shared__"), "typedef");
        for (std::size_t i = declaration.first; i < declaration.last; ++i) {
            if (tokens_.isOneOf(i, {"alignas", "__attribute__"})) tokens_.erase(i, tokens_.partner(i + 1));
        }
        for (const std::size_t name : declaration.names) {
            const std::string type = fmt::format("texelscope_type_{}", name);
            tokens_.replace(name, type);
            const bool isRepeated = isDynamic && scopes_.size() == 1 && !dynamicNames_.insert(tokens_[name]).second;
            if (isRepeated) continue;
            const std::string memory = isDynamic ? fmt::format("dynamicShared<{}>()", type)
                                                 : fmt::format("sharedVariable<{}>(\"{}\")", type, tokens_[name]);
            tokens_.append(declaration.last, fmt::format(" static thread_local {}& {} = ::texelscope_rt::{};", type,
                                                         tokens_[name], memory));
        }
    }

    /// Tells the runtime where the variable lies, so that it can tell it from the host's.
    void rewriteVariable(const Declaration& declaration, std::optional<std::size_t> specifier) {
        if (has(declaration, "constexpr") || (has(declaration, "extern") && tokens_[declaration.first + 1] != "\"C\""))
            return;
        const bool inBlock = scopes_.back() == Scope::Block;
        const std::string_view holder = inBlock ? "static thread_local const int" : "static const int";
        if (has(declaration, "template")) {
            tokens_.append(declaration.last, fmt::format(" {} texelscope_known_{} = texelscopeTrustGlobals();", holder,
                                                         declaration.last));
            return;
        }
        // As with nvcc, each file has its own. The alignment leaves a gap, in which an overrun shows.
        const bool staysAsDeclared = (options_.sharesVariables && !inBlock) || has(declaration, "static") ||
                                     has(declaration, "extern") || has(declaration, "inline");
        if (specifier)
            tokens_.replace(*specifier,
                            fmt::format("{}__attribute__((aligned(512)))", staysAsDeclared ? "" : "static "));
        // A function's own static variable has no specifier, and the host may run that function too.
        const bool hostMayUse = !specifier || has(declaration, "__managed__") || has(declaration, "const");
        std::string_view kind = hostMayUse ? "Managed" : "Device";
        if (!hostMayUse && has(declaration, "__constant__"))
            kind = tokens_.joined(declaration.first, declaration.last).find_first_of("={") == std::string::npos
                       ? "UnsetConstant"
                       : "Constant";
        for (const std::size_t name : declaration.names) {
            tokens_.append(declaration.last,
                           fmt::format(" {0} texelscope_known_{1} = texelscopeAddVariable(\"{2}\", &{2}, sizeof({2}), "
                                       "::texelscope_rt::VariableKind::{3});",
                                       holder, name, tokens_[name], kind));
        }
    }

    void rewriteReference(std::size_t index) {
        if (tokens_.isOneOf(index - 1, {"struct", "class", "using"}) && tokens_[index + 1] != "<")
            ownTemplates_.insert(tokens_[index]);
        const std::size_t closer = tokens_.anglePartner(index + 1);
        const bool isType =
            tokens_[index + 1] == "<" && closer > index + 1 && !tokens_.is(index + 2, Token::Kind::Number) &&
            (tokens_.is(closer + 1, Token::Kind::Word) || tokens_.isOneOf(closer + 1, {"&", "*", ";", ",", ")"}));
        if (!isType || tokens_.isOneOf(index - 1, {".", "->", "::"}) || ownTemplates_.contains(tokens_[index])) return;
        // Each file has its own references, even where a header declares them.
        const bool definesOne = scopes_.back() == Scope::Namespace && statementStart(tokens_, index) == index &&
                                tokens_.isOneOf(closer + 2, {";", ",", "("});
        tokens_.replace(index, fmt::format("{}texelscope_{}", definesOne && !options_.sharesVariables ? "static " : "",
                                           tokens_[index]));
    }

    void rewriteDeviceCode(std::size_t index) {
        if (index < kernelUntil_ && tokens_.isOneOf(index, {"__func__", "__FUNCTION__"}))
            tokens_.replace(index, "texelscopeKernelName()");
        if (tokens_.isOneOf(index, {"asm", "__asm", "__asm__"})) rewriteAssembly(index);
        if (tokens_[index] != "static" || index < handledUntil_ || scopes_.back() != Scope::Block) return;
        const Declaration declaration = declarationAround(tokens_, index);
        for (std::size_t i = declaration.first; i < declaration.headEnd; ++i) {
            if (isSpecifier(tokens_, i)) return;
        }
        if (!declaration.names.empty()) rewriteVariable(declaration, std::nullopt);
    }

    /// It is named only if it runs, since headers hold much that never does.
    void rewriteAssembly(std::size_t index) {
        const std::size_t opener = index + (tokens_.isOneOf(index + 1, {"volatile", "__volatile__"}) ? 2 : 1);
        if (tokens_[opener] != "(") return;
        const bool isEmpty = tokens_[opener + 1] == "\"\"" && !tokens_.is(opener + 2, Token::Kind::Quoted);
        tokens_.erase(index, tokens_.partner(opener));
        tokens_.replace(index, isEmpty ? "(void)0" : "texelscopeNotCovered(\"inline PTX\")");
    }

    Tokens tokens_;
    const RewriteOptions& options_;
    std::vector<Scope> scopes_{Scope::Namespace};
    std::size_t handledUntil_ = 0;
    std::size_t deviceCodeUntil_ = 0;
    std::size_t kernelUntil_ = 0;
    std::set<std::string_view> dynamicNames_;
    std::set<std::string_view> ownTemplates_;
};

} // namespace

Rewritten rewriteCuda(std::string_view preprocessed, const RewriteOptions& options) {
    return Rewriter(preprocessed, options).run();
}

bool namesOthersVariables(std::string_view preprocessed, std::string_view ownHeaders) {
    const Tokens tokens(preprocessed, ownHeaders);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] == "extern" && tokens.isOneOf(i + 1, {"texture", "surface"})) return true;
        if (!tokens.isOneOf(i, {"__device__", "__constant__", "__managed__"})) continue;
        const Declaration declaration = declarationAround(tokens, i);
        if (!declaration.names.empty() && declaration.find(tokens, "extern") && !declaration.find(tokens, "__shared__"))
            return true;
    }
    return false;
}

} // namespace texelscope
