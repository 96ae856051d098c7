#include "compiler/front/instance.hpp"

#include <clang/Frontend/CompilerInvocation.h>

namespace texelscope::compiler {

std::unique_ptr<clang::CompilerInstance> makeInstance(const Words& arguments, const std::string& file,
                                                      llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                                      clang::DiagnosticConsumer& messages) {
    std::vector<const char*> words;
    for (const std::string& word : arguments) words.push_back(word.c_str());
    words.push_back(file.c_str());
    auto invocation = std::make_shared<clang::CompilerInvocation>();
    clang::DiagnosticOptions options;
    clang::DiagnosticsEngine diagnostics(new clang::DiagnosticIDs, options, &messages, false);
    clang::CompilerInvocation::CreateFromArgs(*invocation, words, diagnostics);
    // With this, Clang lets device code name the host's functions and variables. side_checks.cpp then judges those uses
    // by nvcc's rules, which are not Clang's.
    invocation->getLangOpts().HIPStdPar = invocation->getLangOpts().CUDA;
    invocation->getDiagnosticOpts().ShowCarets = false;

    auto instance = std::make_unique<clang::CompilerInstance>(std::move(invocation));
    instance->createDiagnostics(*files, &messages, false);
    instance->createFileManager(std::move(files));
    return instance;
}

} // namespace texelscope::compiler
