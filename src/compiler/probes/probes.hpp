#pragma once

// A build for the debugger has probes in its device code: calls that tell the emulator of each line, value and access,
// and that cost one test while they are off. They start as stand-ins, which change nothing that the optimizer decides,
// so that every value is the one that a plain build gives.

#include "compiler/passes/accesses.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/probes/source_types.hpp"

#include <texelscope/probes.h>

namespace texelscope::compiler {

using texelscope_rt::ProbeKind;

/// Takes a probe's index and its two numbers, as integers of 32, 64 and 64 bits.
constexpr llvm::StringLiteral probeStandIn = "probe.";
inline bool isProbe(const llvm::Instruction& instruction) { return calleeOf(instruction).starts_with(probeStandIn); }

/// Marks a load that the source does not have.
constexpr llvm::StringLiteral addedLoad = "texelscope.added";

/// The probes of one module, and their table.
class Probes {
public:
    Probes(llvm::Module& module, const Job& job) : module_(module), job_(job) {}

    // In the order that pipeline.cpp calls them.
    /// Before any other change to the source's functions.
    void addToSource();
    /// After inlining and fusing.
    void addToAccesses(llvm::Function& function);
    /// Makes the probes known as the program loads. Their stand-ins then take a probe's address for its index.
    void finishTable();

    // For adding them.
    /// With `place.file`, `line`, `column` and `scope` from the location, which may be null.
    void add(llvm::IRBuilder<>& builder, ProbeKind kind, const llvm::DILocation* location, ProbedPlace place = {},
             llvm::Value* first = nullptr, llvm::Value* second = nullptr);
    /// A probe of a value that stays only if inlining shows `pointer` to lead to a local variable.
    void addIfLocal(llvm::IRBuilder<>& builder, llvm::Value* pointer, const llvm::DILocation* location,
                    const ProbedPlace& place, llvm::Value* offset, llvm::Value* value);
    /// A variable in it is shown only as it is set.
    std::uint32_t addEmptyScope();
    [[nodiscard]] bool isUsers(const llvm::DIFile* file);
    std::uint32_t scopeOf(const llvm::DIScope* scope);
    std::uint32_t addVariable(ProbedVariable variable);
    std::uint32_t addFunction(llvm::StringRef name);
    TypeList& types() { return types_; }

private:
    void addGlobalVariables();
    std::optional<std::uint32_t> fileOf(const llvm::DIFile* file);

    llvm::Module& module_;
    const Job& job_;
    ProbeTable table_;
    TypeList types_{table_.types};
    std::vector<texelscope_rt::Probe> probes_;
    llvm::DenseSet<std::uint64_t> onlyIfLocal_;
    llvm::DenseMap<const llvm::DIFile*, std::optional<std::uint32_t>> files_;
    llvm::DenseMap<const llvm::DIScope*, std::uint32_t> scopes_;
};

// For one of the user's functions.
void addValueProbes(llvm::Function& function, Probes& probes);
void addFlowProbes(llvm::Function& function, Probes& probes);

/// What a function works out only for its probes.
llvm::DenseSet<const llvm::Value*> neededOnlyByProbes(const llvm::Function& function);

// Once the table is finished.
ProbeKind kindOfProbe(const llvm::Instruction& probe);
/// A warp in lockstep tells only of lines, values and writes.
void dropStepProbes(llvm::Function& function);
llvm::Value* isProbeOn(llvm::IRBuilder<>& builder, llvm::Value* probe);
void callProbesWhileOn(llvm::Function& function);

/// On the host's side, before any other change.
void nameHostMemory(llvm::Module& module, const Job& job);

} // namespace texelscope::compiler
