#pragma once

// The passes, in the order that pipeline.cpp runs them. Each has a file of its own.

#include "compiler/job.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace texelscope::compiler {

class Optimizer;

/// LLVM's passes for device code that has its checks.
constexpr const char* tidying = "instcombine<no-verify-fixpoint>,loop-mssa(licm),simplifycfg";

/// The time to optimize a function grows with the square of its length. At this one it is a few seconds.
constexpr unsigned mostInstructionsToOptimize = 30000;
inline bool isVeryLong(const llvm::Function& function) {
    return function.getInstructionCount() > mostInstructionsToOptimize;
}
bool hasLoop(const llvm::Function& function);

struct KernelParameter {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    std::string name;
    std::uint64_t type = 0; ///< the bits of a texelscope_rt::ArgumentType
    llvm::WeakVH value;     ///< null once the optimizer has found it unused
};

struct KernelEntry {
    llvm::Function* function = nullptr; ///< runs one thread with a launch's arguments
    std::string symbol;
    std::string name;
    Line line;
    std::vector<KernelParameter> parameters;
    std::uint64_t mostThreads = 0;
    llvm::Function* lockstep = nullptr; ///< runs a warp

    [[nodiscard]] std::uint64_t parameterBytes() const {
        return parameters.empty() ? 0 : parameters.back().offset + parameters.back().bytes;
    }
};

// On both sides, first.
void zeroGapsInInitializers(llvm::Module& module);
void nameLocalVariables(llvm::Function& function);
void checkSubscripts(llvm::Function& function, const Job& job);
void markWholeAccesses(llvm::Function& function);

// On the device's side, before any optimization.
void moveToProcessor(llvm::Module& module, const Job& job);
void redirectDeviceCalls(llvm::Module& module);
void defineGpuArithmetic(llvm::Function& function);
void markUsedAtomics(llvm::Function& function);
std::vector<KernelEntry> addKernelEntries(llvm::Module& module, const Job& job, Report& report);

// After inlining.
/// Marks the calls that are given a local variable, so that its checks reach into them. Returns whether there are any.
bool inlineUsesOfLocals(llvm::Module& module);
void fuseMultiplications(llvm::Function& function);
/// So that the code generator fuses no more, which it would do otherwise in each form of a kernel.
void forbidFusing(llvm::Function& function);
void joinLanesAfterEachTurn(llvm::Function& function);
void checkDeviceAccesses(llvm::Function& function);
void padLocalArrays(llvm::Function& function); ///< on the host too
void registerWithEmulator(llvm::Module& module, const std::vector<KernelEntry>& kernels, const Job& job,
                          Report& report);

// On both sides, once the accesses have their checks.
void guardVariables(llvm::Function& function, const Job& job);
void checkUnsetValues(llvm::Function& function, const Job& job);
void giveUnsetTheirPattern(llvm::Module& module);

// After all optimization.
void giveNansGpuBits(llvm::Function& function);

// On the host's side, before and after inlining.
void linkHostSide(llvm::Module& module, const Job& job);
void defineHostArithmetic(llvm::Function& function);
void markKernelArguments(llvm::Function& function);
void checkHostAccesses(llvm::Function& function);
void speedUpHostLoops(llvm::Module& module, Optimizer& optimizer);

/// Calls a function of compiled_code.h. Each such call keeps its own place, by which the emulator knows it.
llvm::CallInst* callEmulator(llvm::IRBuilder<>& builder, llvm::StringRef name,
                             llvm::ArrayRef<llvm::Value*> arguments = {}, llvm::Type* result = nullptr);

/// In bytes. It does not count as a use of the variable.
llvm::Value* offsetIn(llvm::IRBuilder<>& builder, llvm::Value* pointer, llvm::Value* variable);
/// Whether so many bytes at an offset lie within a size.
llvm::Value* fitsIn(llvm::IRBuilder<>& builder, llvm::Value* offset, llvm::Value* bytes, std::uint64_t size);

/// A function that is in no line of the source, though what it calls or inlines may be. The builder then points into
/// it.
llvm::Function& beginFunction(llvm::IRBuilder<>& builder, llvm::Module& module, const llvm::Twine& name,
                              llvm::ArrayRef<llvm::Type*> parameters = {});

// The device's side registers itself, then the host's, and then the program's own constructors run.
constexpr int devicePriority = 101;
constexpr int hostPriority = 102;

} // namespace texelscope::compiler
