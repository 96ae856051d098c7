// Writes the function that makes a file's kernels and variables known to the emulator as the program loads. Each worker
// has its own shared memory, so a __shared__ variable becomes an offset that the emulator chooses:
//
//     @tile                          ->   texelscope_sharedMemory + load @tile.offset

#include "compiler/passes/lines.hpp"
#include "compiler/passes/marks.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/probes/source_types.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <texelscope/compiled_code.h>

namespace texelscope::compiler {

using namespace llvm;
using texelscope_rt::VariableKind;

namespace {

constexpr std::uint64_t mostSharedBytes = 48 << 10;
constexpr std::uint64_t mostConstantBytes = 64 << 10;

std::uint64_t bytesOf(const GlobalVariable& variable) {
    return variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

const DIGlobalVariable* declarationOf(const GlobalVariable& variable) {
    SmallVector<DIGlobalVariableExpression*> found;
    variable.getDebugInfo(found);
    return found.empty() ? nullptr : found[0]->getVariable();
}

/// The functions and variables that a kernel may come to. It looks through vtables and other tables too.
SetVector<const Constant*> reachedFrom(const Function& entry) {
    SetVector<const Constant*> reached;
    reached.insert(&entry);
    const auto addOperands = [&](const User& user) {
        for (const Value* operand : user.operand_values()) {
            if (isa<Constant>(operand) && !isa<ConstantData>(operand)) reached.insert(cast<Constant>(operand));
        }
    };
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
    for (std::size_t i = 0; i < reached.size(); ++i) {
        if (const auto* const function = dyn_cast<Function>(reached[i])) for_each(instructions(*function), addOperands);
        else addOperands(*reached[i]);
    }
    return reached;
}

std::uint64_t staticSharedBytes(const Module& module, const SetVector<const Constant*>& reached) {
    constexpr std::uint64_t dynamicAlignment = 16;
    std::uint64_t bytes = 0;
    bool hasDynamic = false;
    for (const GlobalVariable& variable : module.globals()) {
        if (!variable.hasAttribute(marks::shared)) continue;
        if (variable.isDeclaration()) hasDynamic = true;
        else if (reached.contains(&variable))
            bytes = alignTo(bytes, variable.getAlign().valueOrOne()) + bytesOf(variable);
    }
    return hasDynamic ? alignTo(bytes, dynamicAlignment) : bytes;
}

/// Empty for what the compiler made itself, and for constants that no call can name.
std::optional<VariableKind> kindOf(const GlobalVariable& variable) {
    if (variable.isDeclaration() || variable.isConstant() || declarationOf(variable) == nullptr) return std::nullopt;
    if (variable.hasAttribute(marks::managed)) return VariableKind::Managed;
    if (!variable.hasAttribute(marks::constant)) return VariableKind::Device;
    return variable.hasAttribute(marks::uninitialized) ? VariableKind::UnsetConstant : VariableKind::Constant;
}

class Registration {
public:
    Registration(Module& module, const Job& job, Report& report)
        : module_(module), job_(job), report_(report), builder_(module.getContext()),
          function_(beginFunction(builder_, module, "texelscope.register")) {
        file_ = callEmulator(builder_, "texelscopeAddFile", {}, builder_.getPtrTy());
        auto* const link = new GlobalVariable(module, builder_.getPtrTy(), false, GlobalValue::ExternalLinkage,
                                              Constant::getNullValue(builder_.getPtrTy()),
                                              marks::symbolInFile(job.fileId, marks::fileLink));
        link->setVisibility(GlobalValue::HiddenVisibility);
        builder_.CreateStore(file_, link);
    }

    void addAll(const std::vector<KernelEntry>& kernels) {
        const auto variables = to_vector(make_pointer_range(module_.globals()));
        for (const GlobalVariable* variable : variables) countConstant(*variable);
        for (const KernelEntry& kernel : kernels) add(kernel);
        for (GlobalVariable* variable : variables) {
            if (variable->hasAttribute(marks::shared)) addShared(*variable);
            else if (const std::optional<VariableKind> kind = kindOf(*variable)) add(*variable, *kind);
        }
        builder_.CreateRetVoid();
        appendToGlobalCtors(module_, &function_, devicePriority);
    }

private:
    Constant* text(StringRef letters) { return builder_.CreateGlobalString(letters); }
    GlobalVariable* constantHolding(Constant* value) {
        return new GlobalVariable(module_, value->getType(), true, GlobalValue::PrivateLinkage, value);
    }

    /// The emulator takes its caller's line for the variable's.
    void moveTo(const DIGlobalVariable& declared) {
        LLVMContext& context = module_.getContext();
        DISubprogram* const own = function_.getSubprogram();
        // Only an inlined function keeps a file of its own in the table of lines.
        DISubprogram* const inlined =
            DIBuilder(module_, true, own->getUnit())
                .createFunction(own->getUnit(), declared.getName(), "", declared.getFile(), declared.getLine(),
                                own->getType(), 0, DINode::FlagZero, DISubprogram::SPFlagDefinition);
        builder_.SetCurrentDebugLocation(
            DILocation::get(context, declared.getLine(), 0, inlined, DILocation::get(context, 0, 0, own)));
    }

    void countConstant(const GlobalVariable& variable) {
        if (!variable.hasAttribute(marks::constant) || variable.isDeclaration()) return;
        const bool wasOver = constantBytes_ > mostConstantBytes;
        constantBytes_ = alignTo(constantBytes_, variable.getAlign().valueOrOne()) + bytesOf(variable);
        if (wasOver || constantBytes_ <= mostConstantBytes) return;
        report_.messages.push_back(
            {Message::Kind::Error, lineOf(declarationOf(variable), job_.toolchain),
             fmt::format("the __constant__ variables take {} bytes with this one, and a file's may take {}",
                         constantBytes_, mostConstantBytes),
             "Make the largest __device__, or keep it in memory from cudaMalloc."});
    }

    void add(const KernelEntry& kernel) {
        const SetVector<const Constant*> reached = reachedFrom(*kernel.function);
        const std::uint64_t sharedBytes = staticSharedBytes(module_, reached);
        const bool hasBarrier = reached.contains(module_.getFunction("texelscopeBarrier"));
        if (sharedBytes > mostSharedBytes)
            report_.messages.push_back(
                {Message::Kind::Error, kernel.line,
                 fmt::format("the __shared__ variables of {} take {} bytes, and a kernel's may take {}", kernel.name,
                             sharedBytes, mostSharedBytes),
                 "Make them smaller. Only dynamic shared memory can be larger, after cudaFuncSetAttribute."});
        // As texelscope_rt::Parameter and texelscope_rt::Kernel have them.
        SmallVector<Constant*> parameters;
        for (const KernelParameter& parameter : kernel.parameters)
            append_range(parameters,
                         ArrayRef<Constant*>{builder_.getInt64(parameter.offset), builder_.getInt64(parameter.bytes),
                                             text(parameter.name), builder_.getInt64(parameter.type),
                                             builder_.getInt64(parameter.value != nullptr ? 1 : 0)});
        Constant* const described =
            ConstantStruct::getAnon({text(kernel.symbol), text(kernel.name), kernel.function,
                                     constantHolding(ConstantStruct::getAnon(module_.getContext(), parameters)),
                                     builder_.getInt64(kernel.parameters.size()), builder_.getInt64(sharedBytes),
                                     builder_.getInt64(constantBytes_), builder_.getInt64(kernel.mostThreads),
                                     kernel.lockstep, builder_.getInt64(hasBarrier ? 1 : 0)});
        callEmulator(builder_, "texelscopeAddKernel", {file_, constantHolding(described)});
    }

    void add(GlobalVariable& variable, VariableKind kind) {
        // The gap shows an overrun, and a texture may lie at the start.
        constexpr std::uint64_t gapBytes = 512;
        const DIGlobalVariable& declared = *declarationOf(variable);
        StringRef symbol = variable.getName();
        symbol.consume_front(marks::deviceSymbolPrefix);
        moveTo(declared);
        callEmulator(builder_, "texelscopeAddVariable",
                     {file_, text(symbol), text(declared.getName()), &variable, builder_.getInt64(bytesOf(variable)),
                      builder_.getInt32(static_cast<std::uint32_t>(kind)),
                      builder_.getInt32(variable.getInitializer()->isNullValue() ? 1 : 0),
                      builder_.getInt32(variable.hasAttribute(marks::readOnly) ? 1 : 0),
                      builder_.getInt32(std::bit_cast<std::uint32_t>(elementFactsOf(declared.getType()))),
                      builder_.getInt64(rowBytesOf(declared.getType()))});
        variable.replaceInitializer(ConstantStruct::getAnon(
            {variable.getInitializer(), Constant::getNullValue(ArrayType::get(builder_.getInt8Ty(), gapBytes))}));
        variable.setAlignment(std::max(Align(gapBytes), variable.getAlign().valueOrOne()));
        if (kind == VariableKind::Managed)
            GlobalAlias::create(GlobalValue::ExternalLinkage, marks::symbolInFile(job_.fileId, variable.getName()),
                                &variable);
        if (kind == VariableKind::Managed && job_.options.linksDeviceCode &&
            variable.hasAttribute(marks::visibleToOthers))
            GlobalAlias::create(GlobalValue::WeakAnyLinkage, marks::managedSymbolPrefix + variable.getName(),
                                &variable);
    }

    /// Null for the dynamic memory, whose offset is 0.
    GlobalVariable* offsetOf(const GlobalVariable& variable) {
        if (variable.isDeclaration()) return nullptr;
        Type* element = variable.getValueType();
        while (element->isArrayTy()) element = element->getArrayElementType();
        const DIGlobalVariable* const declared = declarationOf(variable);
        if (declared != nullptr) moveTo(*declared);
        auto* const offset = new GlobalVariable(module_, builder_.getInt64Ty(), false, GlobalValue::InternalLinkage,
                                                builder_.getInt64(0), variable.getName() + ".offset");
        builder_.CreateStore(callEmulator(builder_, "texelscopeAddShared",
                                          {text(declared != nullptr ? declared->getName() : variable.getName()),
                                           builder_.getInt64(bytesOf(variable)),
                                           builder_.getInt64(variable.getDataLayout().getTypeAllocSize(element))},
                                          builder_.getInt64Ty()),
                             offset);
        return offset;
    }

    Value* sharedAddressIn(Function& user, GlobalVariable* offset) {
        IRBuilder<> builder(&*user.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        auto* const memory =
            cast<GlobalVariable>(module_.getOrInsertGlobal("texelscope_sharedMemory", builder.getPtrTy()));
        memory->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
        const auto unchecked = [&](Type* type, Value* place) {
            LoadInst* const load = builder.CreateLoad(type, place);
            load->setNoSanitizeMetadata();
            return load;
        };
        Value* const first = unchecked(builder.getPtrTy(), memory);
        return offset == nullptr ? first : builder.CreatePtrAdd(first, unchecked(builder.getInt64Ty(), offset));
    }

    void addShared(GlobalVariable& variable) {
        GlobalVariable* const offset = offsetOf(variable);
        convertUsersOfConstantsToInstructions(&variable);
        DenseMap<Function*, Value*> addresses;
        for (Use& use : make_early_inc_range(variable.uses())) {
            auto* const user = dyn_cast<Instruction>(use.getUser());
            if (user == nullptr) continue;
            Value*& address = addresses[user->getFunction()];
            if (address == nullptr) address = sharedAddressIn(*user->getFunction(), offset);
            use.set(address);
        }
        variable.replaceAllUsesWith(Constant::getNullValue(variable.getType()));
        variable.eraseFromParent();
    }

    Module& module_;
    const Job& job_;
    Report& report_;
    IRBuilder<> builder_;
    Function& function_;
    Value* file_ = nullptr;
    std::uint64_t constantBytes_ = 0;
};

} // namespace

void registerWithEmulator(Module& module, const std::vector<KernelEntry>& kernels, const Job& job, Report& report) {
    Registration(module, job, report).addAll(kernels);
}

} // namespace texelscope::compiler
