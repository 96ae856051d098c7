#include "compiler/job.hpp"

#include "compiler/front/front_end.hpp"
#include "compiler/passes/pipeline.hpp"

#include <llvm/IR/Module.h>

namespace texelscope::compiler {

Report compile(const Job& job, const std::string& object) {
    llvm::LLVMContext context;
    Report report;
    const std::unique_ptr<llvm::Module> module = translate(job, context, report);
    if (module) lower(*module, job, report);
    if (module && !report.hasErrors()) writeObject(*module, object, report);
    return report;
}

} // namespace texelscope::compiler
