#include "compiler/front/messages.hpp"

#include <clang/AST/Decl.h>
#include <clang/Basic/Cuda.h>
#include <clang/Basic/DiagnosticSema.h>
#include <fmt/format.h>
#include <llvm/Support/Regex.h>

namespace texelscope::compiler {

namespace {

using Kind = Message::Kind;
using Target = clang::CUDAFunctionTarget;
namespace diag = clang::diag;

/// Clang's words, less what only the stand-in headers have.
std::string inUsersTerms(llvm::StringRef text) {
    static const llvm::Regex own("texelscope_rt::|; did you mean '[^']*texelscope[^']*'\\?");
    // Clang has built-in functions of some of CUDA's names, so macros give the stand-ins others.
    static const llvm::Regex renamed("texelscope_([a-z])");
    static const llvm::Regex requirement("^static assertion failed due to requirement '.*': ");
    std::string plain = requirement.sub("", text);
    while (own.match(plain)) plain = own.sub("", plain);
    return renamed.sub("__\\1", plain);
}

std::string nameIn(const clang::Diagnostic& given, unsigned index) {
    using Engine = clang::DiagnosticsEngine;
    switch (given.getArgKind(index)) {
    case Engine::ak_std_string: return given.getArgStdStr(index);
    case Engine::ak_c_string: return given.getArgCStr(index);
    case Engine::ak_identifierinfo:
        return given.getArgIdentifier(index) != nullptr ? given.getArgIdentifier(index)->getName().str() : "";
    case Engine::ak_declarationname:
        return clang::DeclarationName::getFromOpaqueInteger(given.getRawArg(index)).getAsString();
    case Engine::ak_nameddecl: return declarationIn(given, index)->getNameAsString();
    default: return "";
    }
}

Message callOfDeviceFunction(const Line& call, const std::string& name, const Line& declared) {
    if (declared.file.empty())
        return {Kind::Error, call, fmt::format("{} exists only in device code, and this is the host's", name),
                "Call it in a kernel, or in a function that is __device__ alone."};
    return {
        Kind::NeedsHost,
        call,
        fmt::format("{} is a device function, which the host cannot call; write __host__ __device__ before it", name),
        "",
        name,
        declared,
        fmt::format("{} is declared here", name)};
}

Message callOnWrongSide(const Diagnostic& error, std::int64_t callee, const Line& declared) {
    if (static_cast<Target>(callee) == Target::Global && !error.isAtLaunch)
        return {Kind::Error, error.line, fmt::format("{} is a kernel, which device code cannot call", error.name),
                "Make it __device__ in place of __global__."};
    if (static_cast<Target>(callee) == Target::Global)
        return notCovered(error.line, "a launch inside a kernel (dynamic parallelism)");
    return callOfDeviceFunction(error.line, error.name, declared);
}

const Diagnostic* noteOf(const Diagnostic& error, unsigned id) {
    const auto found = std::ranges::find(error.notes, id, &Diagnostic::id);
    return found != error.notes.end() ? &*found : nullptr;
}

/// The errors that are particular to CUDA.
std::optional<Message> cudaError(const Diagnostic& error) {
    const auto say = [&](std::string text, std::string advice) {
        return Message{Kind::Error, error.line, std::move(text), std::move(advice)};
    };
    const auto definedAlready = [&](std::string_view owner) {
        return say(fmt::format("{} already defines {}", owner, error.name),
                   "Remove this one, or give it another name.");
    };
    if (const Diagnostic* note = noteOf(error, diag::note_ovl_candidate_bad_target))
        return callOnWrongSide(error, note->choices.at(note->choices.size() - 2), note->line);
    switch (error.id) {
    case diag::err_ref_bad_target:
        return callOnWrongSide(error, error.choices.at(0), error.notes.empty() ? Line() : error.notes[0].line);
    case diag::err_global_call_not_config:
        return say(fmt::format("{} is a kernel, so it is launched and not called", error.name),
                   fmt::format("Write {}<<<blocks, threads>>>(arguments).", error.name));
    case diag::err_kern_call_not_global_function:
        return say(fmt::format("{} is no kernel, so it cannot be launched", error.name), "Write __global__ before it.");
    case diag::err_kern_type_not_void_return:
        return say("a kernel must return void", "Have it write its result through a pointer to device memory.");
    case diag::err_kern_is_nonstatic_method:
    case diag::warn_kern_is_method:
        return say(fmt::format("the kernel {} cannot be a member of a class", error.name),
                   "Move it outside, and pass it what it needs as arguments.");
    case diag::err_cuda_vla:
        return say("the size of an array in device code must be a constant",
                   "Use the largest size that can occur, or give the kernel a pointer to device memory.");
    case diag::err_shared_var_init:
        return say("a __shared__ variable can have no initial value",
                   "Let one thread set it, and then call __syncthreads().");
    case diag::err_dynamic_var_init:
        return say("a __device__ or __constant__ variable must start with a constant, and no constructor runs for it",
                   "Make the constructor empty or constexpr, or set the variable with cudaMemcpyToSymbol.");
    case diag::err_cuda_host_shared:
        return say("only device code can have a __shared__ variable",
                   "Write __global__ or __device__ before the function.");
    case diag::err_cuda_nonstatic_constdev:
        return say("a local variable cannot be __device__ or __constant__",
                   "Declare it outside all functions, or drop the word.");
    case diag::err_cuda_device_exceptions:
        return say("device code cannot throw or catch exceptions", "Return an error code, or use assert.");
    case diag::err_redefinition:
        if (error.notes.empty() || !error.notes[0].line.file.empty()) return std::nullopt;
        return definedAlready("CUDA or a library's header");
    case diag::err_cuda_ovl_target:
        if (!llvm::StringRef(error.text).contains("__global__")) return definedAlready("CUDA");
        return say(fmt::format("{} is declared both as a kernel and as an ordinary function", error.name),
                   "Write __global__ before each of its declarations.");
    default: return std::nullopt;
    }
}

Kind kindOf(unsigned id) {
    switch (id) {
    case diag::err_undeclared_var_use:
    case diag::err_undeclared_var_use_suggest:
    case diag::err_unknown_typename:
    case diag::err_unknown_typename_suggest:
    case diag::err_no_template:
    case diag::err_no_member:
    case diag::err_no_member_suggest: return Kind::UnknownName;
    default: return Kind::Error;
    }
}

Message plainError(const Diagnostic& error) {
    Message message{.kind = kindOf(error.id), .line = error.line, .text = error.text};
    // The stand-in headers say so in a static_assert.
    if (llvm::StringRef what = error.text; what.consume_front("not covered: "))
        return notCovered(error.line, what.str());
    if (llvm::StringRef(error.text).contains("non-scalar arg to printf")) {
        message.text = "a kernel's printf takes numbers and pointers, not a struct or a half";
        message.advice = "Pass each member by itself, or convert the value to float.";
    }
    if (message.kind == Kind::UnknownName) message.subject = error.name;
    // Clang says why a call does not fit only in a note on each function of that name.
    constexpr llvm::StringLiteral misfit = " not viable: ";
    const auto misfits = [&](const Diagnostic& note) { return llvm::StringRef(note.text).contains(misfit); };
    const bool hasOneReason = std::ranges::count_if(error.notes, misfits) == 1;
    for (const Diagnostic& note : error.notes) {
        const bool isReason = hasOneReason && misfits(note);
        if (isReason) message.text += ": " + llvm::StringRef(note.text).split(misfit).second.str();
        if (note.line.file.empty() || note.line == error.line || !message.relatedText.empty()) continue;
        message.related = note.line;
        message.relatedText = isReason ? "it is declared here" : note.text;
    }
    return message;
}

} // namespace

const clang::NamedDecl* declarationIn(const clang::Diagnostic& given, unsigned index) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang keeps each argument as a number
    return reinterpret_cast<const clang::NamedDecl*>(given.getRawArg(index));
}

Diagnostic::Diagnostic(const clang::Diagnostic& given, const UserFiles& files)
    : id(given.getID()), line(files.lineOf(given.getLocation())) {
    llvm::SmallString<128> formatted;
    given.FormatDiagnostic(formatted);
    text = inUsersTerms(formatted);
    if (given.getLocation().isValid()) {
        const llvm::StringRef from = files.sources().getCharacterData(given.getLocation());
        isAtLaunch = from.split(';').first.contains("<<<");
    }
    for (unsigned i = 0; i < given.getNumArgs(); ++i) {
        if (given.getArgKind(i) == clang::DiagnosticsEngine::ak_sint) choices.push_back(given.getArgSInt(i));
        if (given.getArgKind(i) == clang::DiagnosticsEngine::ak_uint)
            choices.push_back(static_cast<std::int64_t>(given.getArgUInt(i)));
        if (name.empty()) name = inUsersTerms(nameIn(given, i));
    }
}

std::optional<Message> wordDiagnostic(const Diagnostic& diagnostic, bool isError) {
    if (isError) {
        // An error in a library's template belongs to the user's line that led there.
        Diagnostic error = diagnostic;
        for (const Diagnostic& note : diagnostic.notes) {
            if (error.line.file.empty()) error.line = note.line;
        }
        const std::optional<Message> worded = cudaError(error);
        return worded ? *worded : plainError(error);
    }
    if (diagnostic.line.file.empty()) return std::nullopt;
    if (diagnostic.id == diag::warn_falloff_nonvoid && diagnostic.choices.at(1) == 0)
        return Message{Kind::NoReturn, diagnostic.line,
                       "this function has a result type but no return. A call of it can crash an optimized program. "
                       "Return a value, or make it void"};
    return std::nullopt;
}

Message notCovered(const Line& line, const std::string& what) {
    return {Kind::NotCovered, line, "the model does not cover " + what, "", what};
}

Message callOfHostFunction(const Line& call, const std::string& name, const Line& declared) {
    if (declared.file.empty())
        return {Kind::Error, call, fmt::format("{} is a host function, which device code cannot call", name),
                "Call it on the host and pass the result to the kernel, or write a __device__ function that does the "
                "same."};
    return {Kind::NeedsDevice,
            call,
            fmt::format("{} is a host function; write __device__ before it", name),
            "If the host calls it too, write __host__ __device__.",
            name,
            declared,
            fmt::format("{} is declared here", name)};
}

} // namespace texelscope::compiler
