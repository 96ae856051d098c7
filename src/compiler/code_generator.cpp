#include "compiler/code_generator.hpp"

#include "compiler/module_parts.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Parallel.h>
#include <llvm/Support/TargetSelect.h>

namespace texelscope::compiler {

namespace {

/// Such as a mistake in the host's inline assembly.
void noteProblem(const llvm::DiagnosticInfo* problem, void* report) {
    if (problem->getSeverity() != llvm::DS_Error) return;
    llvm::raw_string_ostream text(static_cast<Report*>(report)->messages.emplace_back().text);
    llvm::DiagnosticPrinterRawOStream printer(text);
    problem->print(printer);
}

/// The time to select a block's instructions and registers grows with the square of its length.
void splitLongBlocks(llvm::Function& function) {
    constexpr std::size_t longest = 1000;
    std::vector<llvm::Instruction*> starts;
    for (llvm::BasicBlock& block : function) {
        std::size_t length = 0;
        for (llvm::Instruction& instruction : llvm::make_range(block.getFirstInsertionPt(), block.end())) {
            // A variable outside the first block would be allocated as the function runs.
            if (llvm::isa<llvm::AllocaInst>(instruction) && block.isEntryBlock()) starts.clear();
            if (++length % longest == 0) starts.push_back(&instruction);
        }
    }
    // A block whose address is taken is not joined to the one before it again.
    for (llvm::Instruction* start : llvm::reverse(starts))
        llvm::BlockAddress::get(start->getParent()->splitBasicBlock(start));
}

/// LLVM leaves this to the passes that also move and merge blocks, which are switched off.
class DropJumpsToNextBlock : public llvm::MachineFunctionPass {
public:
    DropJumpsToNextBlock() : MachineFunctionPass(identity) {}

    bool runOnMachineFunction(llvm::MachineFunction& function) override {
        for (llvm::MachineBasicBlock& block : function) {
            const auto last = block.getLastNonDebugInstr();
            if (last != block.end() && last->isUnconditionalBranch() && last->getOperand(0).isMBB() &&
                block.isLayoutSuccessor(last->getOperand(0).getMBB()))
                last->eraseFromParent();
        }
        return true;
    }

private:
    static inline char identity = 0;
};

std::string objectOf(llvm::Module& module, const Job& job, llvm::CodeGenOptLevel level, Report& report) {
    if (job.isDevice()) llvm::for_each(module, splitLongBlocks);
    const std::unique_ptr<llvm::TargetMachine> machine = machineFor(module.getTargetTriple(), level);
    module.getContext().setDiagnosticHandlerCallBack(noteProblem, &report);
    llvm::SmallString<0> bytes;
    llvm::raw_svector_ostream stream(bytes);
    llvm::legacy::PassManager passes;
    // The manager owns each of these.
    llvm::TargetPassConfig* const config = machine->createPassConfig(passes);
    auto* const code = new llvm::MachineModuleInfoWrapperPass(machine.get());
    config->setDisableVerify(true);
    passes.add(config);
    passes.add(code);
    config->addISelPasses();
    config->addMachinePasses();
    config->setInitialized();
    passes.add(new DropJumpsToNextBlock);
    machine->addAsmPrinter(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile, code->getMMI().getContext());
    passes.add(llvm::createFreeMachineFunctionPass());
    passes.run(module);
    return std::string(bytes);
}

} // namespace

void prepareCodeGenerator() {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    // Each line keeps its own code. And the emulator brings a warp's lanes together by the order of their code, which
    // must therefore be the source's.
    const std::array flags{"texelscope", "-disable-block-placement", "-disable-branch-fold", "-disable-tail-duplicate",
                           "-disable-early-taildup", "-simplifycfg-hoist-common=false",
                           "-simplifycfg-hoist-cond-stores=false", "-simplifycfg-merge-cond-stores=false",
                           // These two only save time.
                           "-disable-auto-upgrade-debug-info", "-experimental-debug-variable-locations=false"};
    llvm::cl::ParseCommandLineOptions(flags.size(), flags.data());
}

std::unique_ptr<llvm::TargetMachine> machineFor(const llvm::Triple& triple, llvm::CodeGenOptLevel level) {
    std::string ignored;
    llvm::TargetOptions options;
    options.UseInitArray = true;
    options.TrapUnreachable = true;
    options.AllowFPOpFusion = llvm::FPOpFusion::Strict;
    return std::unique_ptr<llvm::TargetMachine>(
        llvm::TargetRegistry::lookupTarget(triple, ignored)
            ->createTargetMachine(triple, "x86-64", "", options, llvm::Reloc::PIC_, llvm::CodeModel::Small, level));
}

std::vector<std::string> generateObjects(llvm::Module& module, const Job& job, Report& report) {
    std::string flaws;
    if (llvm::raw_string_ostream stream(flaws); llvm::verifyModule(module, &stream)) {
        report.failure = "the compiler has a fault of its own: " + flaws;
        return {};
    }
    const std::vector<ModulePart> parts = splitIfLarge(module, job);
    if (parts.empty()) return {objectOf(module, job, llvm::CodeGenOptLevel::Less, report)};

    std::vector<std::string> objects(parts.size());
    std::vector<Report> reports(parts.size());
    llvm::parallelFor(0, parts.size(), [&](std::size_t i) {
        llvm::LLVMContext context;
        const std::unique_ptr<llvm::Module> part =
            llvm::cantFail(llvm::parseBitcodeFile({parts[i].bitcode, module.getModuleIdentifier()}, context));
        objects[i] = objectOf(*part, job, parts[i].isRough ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Less,
                              reports[i]);
    });
    for (Report& own : reports) report.add(std::move(own));
    return objects;
}

} // namespace texelscope::compiler
