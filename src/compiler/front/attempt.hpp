#pragma once

#include "compiler/front/dialect.hpp"

#include <llvm/IR/Module.h>

namespace texelscope::compiler {

/// What one run of Clang over a source gives.
struct Attempt {
    const Job& job;
    SourceFiles& disk;
    llvm::LLVMContext& context;

    // Set once the precompiled header is read.
    std::optional<UserFiles> files;
    std::optional<Dialect> dialect;

    std::set<clang::FileID> readFiles; ///< the user's
    /// nvcc looks some names up only in a template that is used, and Eigen counts on that.
    bool wantsLateTemplates = false;
    Report report;
    std::unique_ptr<llvm::Module> module;
};

} // namespace texelscope::compiler
