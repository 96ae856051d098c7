#include "compiler/module_parts.hpp"

#include "compiler/passes/passes.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

// A part takes about half a second, and each costs a copy of the module's declarations and debug information.
constexpr std::size_t instructionsInPart = 12000;
constexpr std::size_t mostParts = 8;

/// The others stay with the variables, in the first part.
bool canMove(const Function& function) {
    return !function.isDeclarationForLinker() &&
           (!function.hasComdat() || function.getComdat()->getUsers().size() == 1) &&
           none_of(function.users(), IsaPred<GlobalAlias, GlobalIFunc>) &&
           none_of(function, std::mem_fn(&BasicBlock::hasAddressTaken));
}

/// The time of the host's straight code goes into its checks, which are calls.
bool isRough(const Function& function, const Job& job) {
    return isVeryLong(function) || (!job.isDevice() && !hasLoop(function));
}

void shareLocalSymbols(Module& module, const Job& job) {
    for (GlobalValue& value : module.global_values()) {
        if (!value.hasLocalLinkage()) continue;
        value.setName(value.getName().str() + (job.isDevice() ? ".device." : ".host.") + job.fileId);
        value.setLinkage(GlobalValue::ExternalLinkage);
        value.setVisibility(GlobalValue::HiddenVisibility);
    }
}

} // namespace

std::vector<ModulePart> splitIfLarge(Module& module, const Job& job) {
    if (module.getInstructionCount() < 2 * instructionsInPart) return {};
    std::vector<const Function*> rough;
    std::vector<const Function*> others;
    std::size_t instructions = 0;
    for (const Function& function : make_filter_range(module, canMove))
        (isRough(function, job) ? rough : others).push_back(&function);
    for (const Function* function : others) instructions += function->getInstructionCount();
    const std::size_t optimizedParts = std::clamp<std::size_t>(instructions / instructionsInPart, 1, mostParts);

    std::vector<ModulePart> parts(optimizedParts);
    DenseMap<const GlobalValue*, std::size_t> partOf;
    std::size_t before = 0;
    for (const Function* function : others) {
        partOf[function] = before * optimizedParts / instructions;
        before += function->getInstructionCount();
    }
    for (const Function* function : rough) partOf[function] = optimizedParts;
    if (!rough.empty()) parts.push_back({.isRough = true});

    shareLocalSymbols(module, job);
    // The bitcode's reader fails on those of deleted kernels.
    if (NamedMDNode* const forGpu = module.getNamedMetadata("nvvm.annotations")) forGpu->eraseFromParent();
    for (std::size_t i = 0; i < parts.size(); ++i) {
        ValueToValueMapTy copies;
        const auto belongs = [&](const GlobalValue* value) { return partOf.lookup(value) == i; };
        raw_string_ostream stream(parts[i].bitcode);
        WriteBitcodeToFile(*CloneModule(module, copies, belongs), stream);
        module.setModuleInlineAsm("");
    }
    return parts;
}

} // namespace texelscope::compiler
