#include "compiler/job.hpp"

#include "compiler/code_generator.hpp"
#include "compiler/front/arguments.hpp"
#include "compiler/front/cache.hpp"
#include "compiler/front/front_end.hpp"
#include "compiler/passes/pipeline.hpp"

#include <fmt/ranges.h>
#include <fstream>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace texelscope::compiler {

namespace {

struct Compiled {
    Report report;
    std::vector<std::string> objects; ///< their bytes
};

/// The shared arguments name the language, the side and the system's folders. The debug information names the current
/// folder.
std::string recipeOf(const Job& job) {
    llvm::SmallString<128> folder;
    std::ignore = llvm::sys::fs::current_path(folder);
    // Each of these changes one side alone, so the other's object can be used again.
    Words flags = job.options.flags;
    std::erase_if(flags, [&](const std::string& flag) {
        return flag.empty() || flag == (job.isDevice() ? namesFlag : probesFlag);
    });
    return fmt::format("{} {} {}", Words{folder.c_str(), job.source.path, job.fileId}, flags, sharedArguments(job));
}

/// The assembler reads such files by itself, so they are not among the lookups.
bool assemblyReadsFiles(const llvm::Module& module) {
    const auto reads = [](llvm::StringRef code) {
        return code.contains_insensitive(".incbin") || code.contains_insensitive(".include");
    };
    for (const llvm::Function& function : module) {
        for (const llvm::Instruction& instruction : llvm::instructions(function)) {
            const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
            if (call != nullptr && call->isInlineAsm() &&
                reads(llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString()))
                return true;
        }
    }
    return reads(module.getModuleInlineAsm());
}

Compiled compileOrRestore(const Job& job) {
    const CacheSlot cache("objects", recipeOf(job), job.inputs);
    if (const std::optional<CacheSlot::Result> kept = cache.load()) {
        const nlohmann::json parts = nlohmann::json::from_cbor(kept->bytes);
        return {parts.at("report"), parts.at("objects")};
    }

    const auto sources = llvm::makeIntrusiveRefCnt<SourceFiles>(job.inputs);
    llvm::LLVMContext context;
    Compiled compiled;
    Report& report = compiled.report;
    const std::unique_ptr<llvm::Module> module = translate(job, sources, context, report);
    if (!module) return compiled;
    const bool isRepeatable = sources->isRepeatable() && !assemblyReadsFiles(*module);
    lower(*module, job, report);
    if (!report.hasErrors()) compiled.objects = generateObjects(*module, job, report);
    if (report.hasErrors() || !isRepeatable) return compiled;
    std::string bytes;
    nlohmann::json::to_cbor({{"objects", compiled.objects}, {"report", report}}, bytes);
    cache.save(bytes, sources->lookups());
    return compiled;
}

} // namespace

Report compile(const Job& job, const std::string& stem, Words& objects) {
    Compiled compiled = compileOrRestore(job);
    for (const std::string& bytes : compiled.objects) {
        const std::string& path = objects.emplace_back(fmt::format("{}-{}.o", stem, objects.size()));
        if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush))
            compiled.report.failure = fmt::format("cannot write {}: {}", path, std::generic_category().message(errno));
    }
    return std::move(compiled.report);
}

} // namespace texelscope::compiler
