#pragma once

#include "compiler/options.hpp"

#include <clang/Frontend/CompilerInstance.h>

namespace texelscope::compiler {

/// One run of Clang's front end, ready for an action. `messages` must outlive it.
std::unique_ptr<clang::CompilerInstance> makeInstance(const Words& arguments, const std::string& file,
                                                      llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                                      clang::DiagnosticConsumer& messages);

} // namespace texelscope::compiler
