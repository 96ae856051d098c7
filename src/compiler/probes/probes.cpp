// Keeps the probes' table, and turns their stand-ins into calls:
//
//     call @probe.(@probes + 7, 0, %bits)    ->    if (probes[7].isOn) call @texelscopeProbe(@probes + 7, 0, %bits)

#include "compiler/probes/probes.hpp"

#include "compiler/passes/marks.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

constexpr StringLiteral probesName = "texelscope.probes";
constexpr StringLiteral harmlessPointerHook = "texelscopeHarmlessPointer";
/// An assumption's operand does not keep a variable in memory: the optimizer drops it instead.
constexpr StringLiteral heldPointerTag = "noundef";

CallInst* callStandIn(IRBuilder<>& builder, ArrayRef<Value*> arguments, const Twine& suffix = "") {
    SmallVector<Type*> types;
    for (const Value* argument : arguments) types.push_back(argument->getType());
    FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
        (probeStandIn + suffix).str(), FunctionType::get(builder.getVoidTy(), types, false));
    auto* const function = cast<Function>(callee.getCallee());
    for (const auto attribute : {Attribute::NoUnwind, Attribute::NoMerge, Attribute::WillReturn})
        function->addFnAttr(attribute);
    function->setMemoryEffects(MemoryEffects::inaccessibleMemOnly() | MemoryEffects::argMemOnly(ModRefInfo::Ref));
    CallInst* const call = builder.CreateCall(callee, arguments);
    call->addFnAttr(Attribute::get(builder.getContext(), "call-inline-cost", "0"));
    return call;
}

SmallVector<CallInst*> probesIn(Function& function) {
    SmallVector<CallInst*> found;
    for (Instruction& instruction : instructions(function)) {
        if (isProbe(instruction)) found.push_back(cast<CallInst>(&instruction));
    }
    return found;
}

/// Erases the assumption too.
Value* takeHeldPointer(CallInst& probe) {
    auto* const holder = dyn_cast_or_null<AssumeInst>(probe.getPrevNode());
    const bool holds = holder != nullptr && holder->getOperandBundle(heldPointerTag);
    Value* const pointer = holds ? holder->getOperandBundle(heldPointerTag)->Inputs[0].get() : nullptr;
    if (holds) holder->eraseFromParent();
    if (pointer == nullptr || isa<UndefValue>(pointer) || isa_and_nonnull<AllocaInst>(onlyObjectOf(pointer)))
        return IRBuilder<>(&probe).getInt64(texelscope_rt::pointerToLocal);
    return pointer;
}

Value* asBits(IRBuilder<>& builder, Value* value) {
    Type* const type = value->getType();
    Value* const number = builder.CreateBitOrPointerCast(
        value, type->isPointerTy() ? builder.getInt64Ty() : builder.getIntNTy(type->getScalarSizeInBits()));
    // So that it does not count as a use of a variable.
    if (auto* const made = dyn_cast<PtrToIntInst>(number); made != nullptr && number != value)
        made->setNoSanitizeMetadata();
    return builder.CreateZExt(number, builder.getInt64Ty());
}

ProbedPlace::Subject subjectOf(ProbeKind kind) {
    using enum ProbedPlace::Subject;
    switch (kind) {
    case ProbeKind::Enter: return Function;
    case ProbeKind::Value:
    case ProbeKind::Bytes: return Variable;
    case ProbeKind::Read:
    case ProbeKind::WriteRange:
    case ProbeKind::Write:
    case ProbeKind::Swap:
    case ProbeKind::Atomic: return Access;
    default: return None;
    }
}

/// The innermost line of the user's that it was inlined into.
const DILocation* usersLocationOf(const Instruction& instruction, Probes& probes) {
    const DILocation* location = instruction.getDebugLoc().get();
    while (location != nullptr && !probes.isUsers(location->getFile())) location = location->getInlinedAt();
    return location;
}

/// A plain build does not have this load. Returns its new pointer.
Value* keepFromFaulting(Instruction& load, Value* bytes) {
    IRBuilder<> builder(&load);
    load.setOperand(0, callEmulator(builder, harmlessPointerHook, {load.getOperand(0), bytes}, builder.getPtrTy()));
    return load.getOperand(0);
}

} // namespace

std::optional<std::uint32_t> Probes::fileOf(const DIFile* file) {
    const auto [entry, isNew] = files_.try_emplace(file);
    if (!isNew || file == nullptr) return entry->second;
    const std::string path = (std::filesystem::path(file->getDirectory().str()) / file->getFilename().str()).string();
    if (job_.toolchain.holds(path)) return std::nullopt;
    table_.files.emplace_back(path.begin(), path.end());
    return entry->second = static_cast<std::uint32_t>(table_.files.size() - 1);
}

bool Probes::isUsers(const DIFile* file) { return fileOf(file).has_value(); }

std::uint32_t Probes::scopeOf(const DIScope* scope) {
    if (!isa_and_nonnull<DILocalScope>(scope)) return 0;
    if (const auto found = scopes_.find(scope); found != scopes_.end()) return found->second;
    const std::uint32_t outer = isa<DISubprogram>(scope) ? 0 : scopeOf(scope->getScope());
    table_.outerScopes.push_back(outer);
    return scopes_[scope] = static_cast<std::uint32_t>(table_.outerScopes.size() - 1);
}

std::uint32_t Probes::addVariable(ProbedVariable variable) {
    table_.variables.push_back(std::move(variable));
    return static_cast<std::uint32_t>(table_.variables.size() - 1);
}

std::uint32_t Probes::addFunction(StringRef name) {
    table_.functions.push_back(name.str());
    return static_cast<std::uint32_t>(table_.functions.size() - 1);
}

void Probes::add(IRBuilder<>& builder, ProbeKind kind, const DILocation* location, ProbedPlace place, Value* first,
                 Value* second) {
    if (const std::optional<std::uint32_t> file = location != nullptr ? fileOf(location->getFile()) : std::nullopt) {
        place.file = *file;
        place.line = location->getLine();
        place.column = location->getColumn();
        place.scope = scopeOf(location->getScope());
    }
    if (first == nullptr) first = builder.getInt64(0);
    if (second == nullptr) second = builder.getInt64(0);
    const std::uint64_t bytes = kind == ProbeKind::Atomic || kind == ProbeKind::Swap
                                    ? table_.types[place.subject].bytes
                                    : module_.getDataLayout().getTypeStoreSize(second->getType());
    Value* const index = builder.getInt32(static_cast<std::uint32_t>(probes_.size()));
    probes_.push_back({.kind = kind, .bytes = static_cast<unsigned short>(bytes)});
    place.subjectKind = subjectOf(kind);
    place.bytes = kind == ProbeKind::Value ? static_cast<std::uint32_t>(bytes) : 0;
    table_.probes.push_back(place);
    if (second->getType()->isPointerTy()) {
        builder.CreateAssumption(builder.getTrue(), {OperandBundleDef(heldPointerTag.str(), second)});
        callStandIn(builder, {index, first}, "held");
    } else {
        callStandIn(builder, {index, first, second}, formatv("{0}.{1}", *first->getType(), *second->getType()));
    }
}

void Probes::addIfLocal(IRBuilder<>& builder, Value* pointer, const DILocation* location, const ProbedPlace& place,
                        Value* offset, Value* value) {
    builder.CreateAssumption(builder.getTrue(), {OperandBundleDef(heldPointerTag.str(), pointer)});
    onlyIfLocal_.insert(probes_.size());
    add(builder, ProbeKind::Value, location, place, offset, value);
}

std::uint32_t Probes::addEmptyScope() {
    table_.outerScopes.push_back(0);
    return static_cast<std::uint32_t>(table_.outerScopes.size() - 1);
}

void Probes::addGlobalVariables() {
    for (const GlobalVariable& variable : module_.globals()) {
        SmallVector<DIGlobalVariableExpression*> found;
        variable.getDebugInfo(found);
        if (!found.empty() && isUsers(found[0]->getVariable()->getFile()))
            addVariable({found[0]->getVariable()->getName().str(), types_.indexOf(found[0]->getVariable()->getType())});
    }
}

void Probes::addToSource() {
    addGlobalVariables();
    for (Function* function : to_vector(make_pointer_range(module_))) {
        const DISubprogram* const source = function->getSubprogram();
        if (function->isDeclaration() || source == nullptr || source->isArtificial() || !isUsers(source->getFile()) ||
            function->isPresplitCoroutine())
            continue;
        addValueProbes(*function, *this);
        addFlowProbes(*function, *this);
    }
}

void Probes::addToAccesses(Function& function) {
    const DenseSet<const Value*> unneeded = neededOnlyByProbes(function);
    for (Instruction* instruction : to_vector(make_pointer_range(instructions(function)))) {
        if (instruction->isTerminator() || isa<PHINode>(instruction)) continue;
        IRBuilder<> builder(instruction->getNextNode());
        builder.SetCurrentDebugLocation(instruction->getDebugLoc());
        const auto addHere = [&](ProbeKind kind, std::uint32_t type, Value* pointer, Value* number) {
            const ProbedPlace place{.subject = type};
            if (unneeded.contains(instruction)) pointer = keepFromFaulting(*instruction, number);
            if (!unneeded.contains(instruction) || !instruction->hasMetadata(addedLoad))
                add(builder, kind, usersLocationOf(*instruction, *this), place, pointer, number);
        };
        if (is_contained({"texelscopeAtomic", "texelscopeAtomicStore", "texelscopeAtomicSwap"},
                         calleeOf(*instruction))) {
            const auto* const bytes = dyn_cast<ConstantInt>(instruction->getOperand(1));
            addHere(calleeOf(*instruction) == "texelscopeAtomicSwap" ? ProbeKind::Swap : ProbeKind::Atomic,
                    types_.indexOf(TypeKind::Unknown, bytes != nullptr ? bytes->getZExtValue() : 1),
                    instruction->getOperand(0), instruction->getOperand(2));
        }
        for (const Access& access : accessesOf(*instruction)) {
            if (isThreadsOwn(access)) continue;
            const Type* const type = isa<LoadInst, StoreInst>(instruction) ? getLoadStoreType(instruction) : nullptr;
            const TypeKind kind = type == nullptr             ? TypeKind::Unknown
                                  : type->isFloatingPointTy() ? TypeKind::Float
                                  : type->isPointerTy()       ? TypeKind::Pointer
                                  : type->isIntegerTy()       ? TypeKind::Signed
                                                              : TypeKind::Unknown;
            // A copy moves any type as integers.
            const bool isUntyped = kind == TypeKind::Signed && copyOf(*instruction) != nullptr;
            const std::uint32_t listed =
                types_.indexOf(isUntyped ? TypeKind::Unknown : kind, access.knownBytes().value_or(0));
            if (access.writes && kind != TypeKind::Unknown && kind != TypeKind::Pointer &&
                access.knownBytes() <= sizeof(texelscope_rt::Bits))
                addHere(ProbeKind::Write, listed, access.pointer, instruction->getOperand(0));
            else
                addHere(access.writes ? ProbeKind::WriteRange : ProbeKind::Read, listed, access.pointer,
                        builder.CreateZExt(access.bytes, builder.getInt64Ty()));
        }
    }
}

void Probes::finishTable() {
    const std::span bytes = std::as_bytes(std::span(probes_));
    Constant* const contents = ConstantDataArray::get(
        module_.getContext(), ArrayRef(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()));
    auto* const all =
        new GlobalVariable(module_, contents->getType(), false, GlobalValue::InternalLinkage, contents, probesName);
    all->setAlignment(Align(alignof(texelscope_rt::Probe)));
    for (Function* function : to_vector(make_pointer_range(module_))) {
        for (CallInst* probe : probesIn(*function)) {
            Value* const second = probe->arg_size() > 2 ? probe->getArgOperand(2) : takeHeldPointer(*probe);
            IRBuilder<> builder(probe);
            const std::uint64_t index = cast<ConstantInt>(probe->getArgOperand(0))->getZExtValue();
            if (onlyIfLocal_.contains(index) &&
                takeHeldPointer(*probe) != builder.getInt64(texelscope_rt::pointerToLocal)) {
                probe->eraseFromParent();
                continue;
            }
            Value* const first = asBits(builder, probe->getArgOperand(1));
            // Those that look at memory must not be moved past what changes it.
            callEmulator(builder, probeStandIn,
                         {builder.CreateConstGEP1_64(builder.getInt8Ty(), all, index * sizeof(texelscope_rt::Probe)),
                          first, asBits(builder, second)});
            probe->eraseFromParent();
        }
    }
    IRBuilder<> builder(module_.getContext());
    Function& registration = beginFunction(builder, module_, "texelscope.register.probes");
    const std::string table = nlohmann::json(table_).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    callEmulator(builder, "texelscopeAddProbes",
                 {all, builder.getInt64(probes_.size()), builder.CreateGlobalString(table)});
    builder.CreateRetVoid();
    appendToGlobalCtors(module_, &registration, devicePriority);
}

DenseSet<const Value*> neededOnlyByProbes(const Function& function) {
    DenseSet<const Value*> unneeded;
    if (none_of(instructions(function), isProbe)) return unneeded;
    SmallVector<const Instruction*> needed;
    for (const Instruction& instruction : instructions(function)) {
        const bool acts = instruction.isTerminator() || instruction.mayHaveSideEffects();
        if (acts && !isProbe(instruction) && !isa<AssumeInst>(instruction)) needed.push_back(&instruction);
        else unneeded.insert(&instruction);
    }
    while (!needed.empty()) {
        for (const Value* operand : needed.pop_back_val()->operand_values()) {
            if (unneeded.erase(operand)) needed.push_back(cast<Instruction>(operand));
        }
    }
    return unneeded;
}

ProbeKind kindOfProbe(const Instruction& probe) {
    APInt offset(64, 0);
    const auto* const all = cast<GlobalVariable>(
        probe.getOperand(0)->stripAndAccumulateConstantOffsets(probe.getDataLayout(), offset, true));
    const auto byte = static_cast<unsigned>(offset.getZExtValue() + offsetof(texelscope_rt::Probe, kind));
    return static_cast<ProbeKind>(cast<ConstantInt>(all->getInitializer()->getAggregateElement(byte))->getZExtValue());
}

void dropStepProbes(Function& function) {
    // Lockstep checks every load, and leaves one that would fault to single threads.
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
        if (calleeOf(instruction) != harmlessPointerHook) continue;
        instruction.replaceAllUsesWith(instruction.getOperand(0));
        instruction.eraseFromParent();
    }
    for (CallInst* probe : probesIn(function)) {
        using enum ProbeKind;
        if (!is_contained({Line, Value, WriteRange, Write, Atomic}, kindOfProbe(*probe))) probe->eraseFromParent();
    }
}

Value* isProbeOn(IRBuilder<>& builder, Value* probe) {
    LoadInst* const flag = builder.CreateLoad(builder.getInt8Ty(), probe);
    flag->setNoSanitizeMetadata();
    return builder.CreateIsNotNull(flag);
}

void callProbesWhileOn(Function& function) {
    // From the last, so that each split moves few instructions.
    const SmallVector<CallInst*> probes = probesIn(function);
    for (CallInst* probe : reverse(probes)) {
        IRBuilder<> builder(probe);
        builder.SetInsertPoint(
            SplitBlockAndInsertIfThen(isProbeOn(builder, probe->getArgOperand(0)), probe, false,
                                      MDBuilder(function.getContext()).createUnlikelyBranchWeights()));
        callEmulator(builder, "texelscopeProbe", to_vector_of<Value*>(probe->args()));
        probe->eraseFromParent();
    }
}

} // namespace texelscope::compiler
