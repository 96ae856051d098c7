#include "compiler/job.hpp"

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

/// The shared arguments name the language, the side and the system's folders. The debug information names the current
/// folder.
std::string recipeOf(const Job& job) {
    llvm::SmallString<128> folder;
    std::ignore = llvm::sys::fs::current_path(folder);
    return fmt::format("{} {} {}", Words{folder.c_str(), job.source.path, job.fileId}, job.options.flags,
                       sharedArguments(job));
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

std::optional<Report> restore(const CacheSlot& cache, const std::string& object) {
    const std::optional<CacheSlot::Result> kept = cache.load();
    if (!kept) return std::nullopt;
    const nlohmann::json parts = nlohmann::json::from_cbor(kept->bytes);
    if (!(std::ofstream(object, std::ios::binary) << parts.at("object").get<std::string_view>() << std::flush))
        return std::nullopt;
    return parts.at("report").get<Report>();
}

void keep(const CacheSlot& cache, const std::string& object, const Report& report, const Lookups& lookups) {
    const auto file = llvm::MemoryBuffer::getFile(object);
    if (!file) return;
    std::string bytes;
    nlohmann::json::to_cbor({{"object", (*file)->getBuffer().str()}, {"report", report}}, bytes);
    cache.save(bytes, lookups);
}

} // namespace

Report compile(const Job& job, const std::string& object) {
    const CacheSlot cache("objects", recipeOf(job), job.inputs);
    if (std::optional<Report> kept = restore(cache, object)) return std::move(*kept);

    const auto sources = llvm::makeIntrusiveRefCnt<SourceFiles>(job.inputs);
    llvm::LLVMContext context;
    Report report;
    const std::unique_ptr<llvm::Module> module = translate(job, sources, context, report);
    if (!module) return report;
    const bool isRepeatable = sources->isRepeatable() && !assemblyReadsFiles(*module);
    lower(*module, job, report);
    if (!report.hasErrors()) writeObject(*module, object, report);
    if (!report.hasErrors() && isRepeatable) keep(cache, object, report, sources->lookups());
    return report;
}

} // namespace texelscope::compiler
