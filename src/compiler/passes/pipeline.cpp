#include "compiler/passes/pipeline.hpp"

#include "compiler/code_generator.hpp"
#include "compiler/lockstep/lockstep.hpp"
#include "compiler/probes/probes.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

namespace texelscope::compiler {

namespace {

// The checks go in after this, so it must keep each access at its line and under its condition.
constexpr const char* inlining =
    "globaldce,coro-cond(coro-early,cgscc(coro-split),coro-cleanup),always-inline,cgscc(inline,function(sroa,early-cse,"
    "instsimplify,"
    "simplifycfg<no-speculate-blocks>)),function(lower-constant-intrinsics,adce),globaldce";
constexpr int deepestCallsWithLocals = 4;

bool processorHas(std::initializer_list<const char*> names) {
    static const llvm::StringMap<bool> features = llvm::sys::getHostCPUFeatures();
    return std::ranges::all_of(names, [](const char* name) { return features.lookup(name); });
}

bool isModernProcessor() { return processorHas({"fma", "avx2", "bmi2"}); }

/// For a warp in lockstep.
llvm::StringRef widestProcessor() {
    if (processorHas({"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"})) return "x86-64-v4";
    return isModernProcessor() ? "x86-64-v3" : "";
}

void forEachDefinition(llvm::Module& module, llvm::function_ref<void(llvm::Function&)> pass) {
    for (llvm::Function& function : module) {
        if (!function.isDeclaration()) pass(function);
    }
}

void setUpFunctions(llvm::Module& module, const Job& job) {
    forEachDefinition(module, [&](llvm::Function& function) {
        if (job.isDevice()) {
            function.removeFnAttr("target-features");
            // The host's code is for any x86-64, as with nvcc. Device code rounds and fuses in one instruction if it
            // can.
            function.addFnAttr("target-cpu", isModernProcessor() ? "x86-64-v3" : "x86-64");
        }
        // The emulator walks the stack to find the user's lines, and a full stack must reach its guard page.
        function.setUWTableKind(llvm::UWTableKind::Async);
        function.addFnAttr("disable-tail-calls", "true");
        function.addFnAttr("probe-stack", "inline-asm");
    });
}

void beginVariableChecks(llvm::Module& module, const Job& job) {
    forEachDefinition(module, [&](llvm::Function& function) {
        nameLocalVariables(function);
        checkSubscripts(function, job);
    });
}

void finishVariableChecks(llvm::Module& module, const Job& job) {
    forEachDefinition(module, [&](llvm::Function& function) {
        guardVariables(function, job);
        checkUnsetValues(function, job);
    });
    giveUnsetTheirPattern(module);
}

} // namespace

void lower(llvm::Module& module, const Job& job, Report& report) {
    const std::unique_ptr<llvm::TargetMachine> machine = machineFor(llvm::Triple(job.toolchain.triple()));
    module.setTargetTriple(machine->getTargetTriple());
    module.setDataLayout(machine->createDataLayout());
    Optimizer optimizer(*machine);
    zeroGapsInInitializers(module);
    forEachDefinition(module, markWholeAccesses);
    if (!job.isDevice()) {
        linkHostSide(module, job);
        if (job.options.namesMemory) nameHostMemory(module, job);
        beginVariableChecks(module, job);
        forEachDefinition(module, markKernelArguments);
        setUpFunctions(module, job);
        forEachDefinition(module, defineHostArithmetic);
        optimizer.run(module, inlining);
        forEachDefinition(module, checkHostAccesses);
        finishVariableChecks(module, job);
        forEachDefinition(module, padLocalArrays);
        speedUpHostLoops(module, optimizer);
        return;
    }
    moveToProcessor(module, job);
    redirectDeviceCalls(module);
    std::optional<Probes> probes;
    if (job.options.addsProbes) probes.emplace(module, job).addToSource();
    beginVariableChecks(module, job);
    forEachDefinition(module, defineGpuArithmetic);
    forEachDefinition(module, markUsedAtomics);
    std::vector<KernelEntry> kernels = addKernelEntries(module, job, report);
    setUpFunctions(module, job);
    optimizer.run(module, inlining);
    for (int depth = 0; depth < deepestCallsWithLocals && inlineUsesOfLocals(module); ++depth)
        optimizer.run(module, inlining);
    if (job.options.fuses) forEachDefinition(module, fuseMultiplications);
    forEachDefinition(module, forbidFusing);
    forEachDefinition(module, joinLanesAfterEachTurn);
    forEachDefinition(module, checkDeviceAccesses);
    if (probes) forEachDefinition(module, [&](llvm::Function& function) { probes->addToAccesses(function); });
    finishVariableChecks(module, job);
    if (probes) probes->finishTable();
    for (KernelEntry& kernel : kernels) kernel.lockstep = declareLockstep(kernel);
    registerWithEmulator(module, kernels, job, report);
    llvm::stripNonLineTableDebugInfo(module);
    std::vector<llvm::Function*> forThreads;
    forEachDefinition(module, [&](llvm::Function& function) { forThreads.push_back(&function); });
    defineLockstep(module, kernels, widestProcessor(), optimizer);
    for (llvm::Function* function : forThreads) {
        optimizer.run(*function, tidying);
        padLocalArrays(*function);
        giveNansGpuBits(*function);
        callProbesWhileOn(*function);
    }
}

} // namespace texelscope::compiler
