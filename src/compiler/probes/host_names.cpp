// Lets the emulator call memory by the variable that it was allocated for. Calls nest, so the outermost name stays:
//
//                                        %before = texelscope_allocations
//     call @Buffer(ptr %image)     ->    call @Buffer(ptr %image)
//                                        if (texelscope_allocations != %before) name(image.data, %before, "image")

#include "compiler/passes/lines.hpp"
#include "compiler/probes/probes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

using HostVariables = DenseMap<Value*, const DIVariable*>;

Value* factsArgument(IRBuilder<>& builder, const DIType* type) {
    return builder.getInt32(std::bit_cast<std::uint32_t>(elementFactsOf(type)));
}

/// One for each path, so a std::vector has only its first.
std::vector<Scalar> pointersIn(const DIVariable& variable) {
    constexpr std::size_t mostScalars = 64;
    std::vector<Scalar> pointers = scalarsOf(variable.getType(), mostScalars);
    std::erase_if(pointers,
                  [](const Scalar& part) { return part.kind != TypeKind::Pointer || isReference(part.type); });
    pointers.erase(std::ranges::unique(pointers, {}, &Scalar::path).begin(), pointers.end());
    return pointers;
}

LoadInst* uncheckedLoad(IRBuilder<>& builder, Type* type, Value* place) {
    LoadInst* const load = builder.CreateLoad(type, place);
    load->setNoSanitizeMetadata();
    return load;
}

/// A call, and the instruction after which the variable may hold what it allocated.
struct Naming {
    CallBase* call = nullptr;
    Instruction* last = nullptr;
    Value* variable = nullptr;
};

void addNaming(const Naming& naming, const DIVariable& declared) {
    IRBuilder<> builder(naming.call);
    Value* const count = naming.call->getModule()->getOrInsertGlobal("texelscope_allocations", builder.getInt64Ty());
    Value* const before = uncheckedLoad(builder, builder.getInt64Ty(), count);
    auto* const invoke = dyn_cast<InvokeInst>(naming.last);
    Instruction* const next = invoke != nullptr
                                  ? &*SplitEdge(invoke->getParent(), invoke->getNormalDest())->getFirstInsertionPt()
                                  : naming.last->getNextNode();
    builder.SetInsertPoint(next);
    Value* const hasAllocated = builder.CreateICmpNE(uncheckedLoad(builder, builder.getInt64Ty(), count), before);
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(hasAllocated, next, false));
    const std::vector<Scalar> pointers = pointersIn(declared);
    for (const Scalar& pointer : pointers) {
        Value* const place = builder.CreateConstGEP1_64(builder.getInt8Ty(), naming.variable, pointer.offset);
        callEmulator(builder, "texelscopeNameMemory",
                     {uncheckedLoad(builder, builder.getPtrTy(), place), before,
                      builder.CreateGlobalString(declared.getName().str() + (pointers.size() > 1 ? pointer.path : "")),
                      factsArgument(builder, pointeeOf(pointer.type))});
    }
}

/// Whether it may allocate for a variable that it is given. The small calls in a hot loop must stay as quick.
bool mayAllocate(const CallBase& call, bool isInLoop) {
    const StringRef name = calleeOf(call);
    if (isa<IntrinsicInst>(call) || name.ends_with("D1Ev") || name.ends_with("D2Ev")) return false;
    if (name.contains("cudaMalloc") || name.contains("cudaHostAlloc") || call.hasStructRetAttr()) return true;
    if (isInLoop) return name.contains("C1E") || name.contains("C2E");
    return !call.getType()->isPointerTy() || name.contains("aSE");
}

std::vector<Naming> namingsIn(Function& function, const HostVariables& variables) {
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    std::vector<Naming> namings;
    const auto consider = [&](CallBase& call, Instruction& last, Value* pointer) {
        Value* const object = getUnderlyingObject(pointer, 0);
        if (variables.contains(object) && !pointersIn(*variables.at(object)).empty())
            namings.push_back({&call, &last, object});
    };
    for (Instruction& instruction : instructions(function)) {
        const bool isInLoop = loops.getLoopFor(instruction.getParent()) != nullptr;
        if (auto* const store = dyn_cast<StoreInst>(&instruction)) {
            Value* value = store->getValueOperand();
            if (auto* const part = dyn_cast<ExtractValueInst>(value)) value = part->getAggregateOperand();
            auto* const call = dyn_cast<CallBase>(value);
            if (call != nullptr && store->getValueOperand()->getType()->isPointerTy() &&
                (!isInLoop || calleeOf(*call).contains_insensitive("alloc") || calleeOf(*call).starts_with("_Zn")))
                consider(*call, *store, store->getPointerOperand());
        } else if (auto* const call = dyn_cast<CallBase>(&instruction);
                   call != nullptr && mayAllocate(*call, isInLoop)) {
            for (Value* argument : call->args()) {
                if (argument->getType()->isPointerTy()) consider(*call, *call, argument);
            }
        }
    }
    return namings;
}

/// A smaller one may be the scratch space of a hot function.
bool isArrayOfNumbers(const DIVariable& variable) {
    constexpr std::uint64_t leastBytes = 32;
    const texelscope_rt::TypeFacts facts = elementFactsOf(variable.getType());
    return facts.bytes != 0 && bytesOfType(variable.getType()) >= std::max<std::uint64_t>(leastBytes, facts.bytes + 1U);
}

void noteArray(IRBuilder<>& builder, Value* array, const DIVariable& declared, bool lasts) {
    CallInst* const call = callEmulator(builder, "texelscopeNoteArray",
                                        {array, builder.getInt64(bytesOfType(declared.getType())),
                                         builder.CreateGlobalString(declared.getName()),
                                         factsArgument(builder, declared.getType()), builder.getInt32(lasts ? 1 : 0)});
    call->addParamAttr(0, Attribute::getWithCaptureInfo(builder.getContext(), CaptureInfo::none()));
}

void nameMemoryIn(Function& function, HostVariables variables) {
    SmallVector<std::pair<Value*, const DIVariable*>> arrays;
    SmallVector<Instruction*> ends;
    for (Instruction& instruction : instructions(function)) {
        if (isa<ReturnInst>(instruction) || calleeOf(instruction) == "exit") ends.push_back(&instruction);
        for (const DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
            auto* const slot = record.isDbgDeclare() ? dyn_cast_or_null<AllocaInst>(record.getAddress()) : nullptr;
            if (slot == nullptr || !slot->isStaticAlloca() || record.getVariable()->isArtificial() ||
                record.getExpression()->getNumElements() != 0)
                continue;
            variables[slot] = record.getVariable();
            if (isArrayOfNumbers(*record.getVariable())) arrays.emplace_back(slot, record.getVariable());
        }
    }
    for (const Naming& naming : namingsIn(function, variables)) addNaming(naming, *variables.at(naming.variable));
    for (Instruction* end : ends) {
        IRBuilder<> builder(end);
        for (const auto& [slot, declared] : arrays) noteArray(builder, slot, *declared, false);
    }
}

} // namespace

void nameHostMemory(Module& module, const Job& job) {
    const auto isUsers = [&](const auto* node) { return !lineOf(node, job.toolchain).file.empty(); };
    const auto functions = to_vector(make_pointer_range(module));
    HostVariables globals;
    IRBuilder<> builder(module.getContext());
    Function& registration = beginFunction(builder, module, "texelscope.register.arrays");
    for (GlobalVariable* variable : to_vector(make_pointer_range(module.globals()))) {
        SmallVector<DIGlobalVariableExpression*> found;
        variable->getDebugInfo(found);
        // Those with a mark are the device's.
        if (found.empty() || !isUsers(found[0]->getVariable()) || variable->isThreadLocal() ||
            variable->hasAttributes() || found[0]->getVariable()->getName().empty())
            continue;
        globals[variable] = found[0]->getVariable();
        if (isArrayOfNumbers(*globals[variable])) noteArray(builder, variable, *globals[variable], true);
    }
    builder.CreateRetVoid();
    appendToGlobalCtors(module, &registration, hostPriority);
    for (Function* function : functions) {
        if (!function->isDeclaration() && isUsers(function->getSubprogram())) nameMemoryIn(*function, globals);
    }
    stripNonLineTableDebugInfo(module);
}

} // namespace texelscope::compiler
