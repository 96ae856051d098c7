#pragma once

// The passes, in the order that pipeline.cpp runs them. Each has a file of its own.

#include "compiler/job.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace texelscope::compiler {

struct KernelEntry {
    llvm::Function* function = nullptr; ///< runs one thread with a launch's arguments
    std::string symbol;
    std::string name;
    Line line;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> parameters; ///< each one's offset and size
    std::uint64_t mostThreads = 0;
};

// On both sides, first.
void zeroGapsInInitializers(llvm::Module& module);

// On the device's side, before any optimization.
void moveToProcessor(llvm::Module& module, const Job& job);
void redirectDeviceCalls(llvm::Module& module);
void defineGpuArithmetic(llvm::Function& function);
void markWholeAccesses(llvm::Function& function);
std::vector<KernelEntry> addKernelEntries(llvm::Module& module, const Job& job, Report& report);

// After inlining.
void fuseMultiplications(llvm::Function& function);
void joinLanesAfterEachTurn(llvm::Function& function);
void checkDeviceAccesses(llvm::Function& function);
void padLocalArrays(llvm::Function& function); ///< on the host too
void registerWithEmulator(llvm::Module& module, const std::vector<KernelEntry>& kernels, const Job& job,
                          Report& report);

// After all optimization.
void giveNansGpuBits(llvm::Function& function);

// On the host's side, before and after inlining.
void linkHostSide(llvm::Module& module, const Job& job);
void defineHostArithmetic(llvm::Function& function);
void checkHostAccesses(llvm::Function& function);

/// Calls a function of compiled_code.h. Each such call keeps its own place, by which the emulator knows it.
llvm::CallInst* callEmulator(llvm::IRBuilder<>& builder, llvm::StringRef name,
                             llvm::ArrayRef<llvm::Value*> arguments = {}, llvm::Type* result = nullptr);

/// A function that is in no line of the source, though what it calls or inlines may be. The builder then points into
/// it.
llvm::Function& beginFunction(llvm::IRBuilder<>& builder, llvm::Module& module, const llvm::Twine& name,
                              llvm::ArrayRef<llvm::Type*> parameters = {});

// The device's side registers itself, then the host's, and then the program's own constructors run.
constexpr int devicePriority = 101;
constexpr int hostPriority = 102;

} // namespace texelscope::compiler
