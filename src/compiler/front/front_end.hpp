#pragma once

#include "compiler/front/source_files.hpp"
#include "compiler/job.hpp"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace texelscope::compiler {

/// One side of a source as Clang generates it, with the marks for the passes. Null if the report has errors.
std::unique_ptr<llvm::Module> translate(const Job& job, const llvm::IntrusiveRefCntPtr<SourceFiles>& sources,
                                        llvm::LLVMContext& context, Report& report);

} // namespace texelscope::compiler
