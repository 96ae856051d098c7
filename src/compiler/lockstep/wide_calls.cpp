// What a warp calls in place of each thread's calls:
//
//     call @texelscopeBarrier(%vote)    ->    call @texelscopeLockstepBarrier(%lanes, %live, %votes)

#include "compiler/lockstep/warp_builder.hpp"
#include "compiler/passes/marks.hpp"
#include "compiler/probes/probes.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

enum class Callee : std::uint8_t {
    Other,
    Maths,
    ThreadIndex,
    GiveUp,
    GiveUpIf,
    Read,
    Write,
    Atomic,
    Barrier,
    ReachEnd,
    ActiveMask,
    Exchange,
    Fetch,
    Probe
};

/// It changes nothing but the thread's own variables, so each lane can call it in turn.
bool isMaths(const CallInst& call) {
    const Function* const callee = call.getCalledFunction();
    if (callee == nullptr || !callee->isDeclaration() || call.getType()->isArrayTy()) return false;
    const auto isPlain = [](const Value* argument) {
        return argument->getType()->isPointerTy()
                   ? isa_and_nonnull<AllocaInst>(onlyObjectOf(argument))
                   : argument->getType()->isIntegerTy() || argument->getType()->isFloatingPointTy();
    };
    const bool isLibrarys = callee->hasFnAttribute(marks::library) && !callee->getName().starts_with("texelscope");
    return (callee->doesNotAccessMemory() || isLibrarys) && all_of(call.args(), isPlain);
}

Callee kindOf(const CallInst& call) {
    return StringSwitch<Callee>(calleeOf(call))
        .Case(stand_ins::threadIndex, Callee::ThreadIndex)
        .Case("texelscopeLockstepGiveUp", Callee::GiveUp)
        .Case(stand_ins::giveUpIf, Callee::GiveUpIf)
        .StartsWith(stand_ins::read, Callee::Read)
        .StartsWith(stand_ins::write, Callee::Write)
        .Case("texelscopeAtomic", Callee::Atomic)
        .Case("texelscopeBarrier", Callee::Barrier)
        .Case("texelscopeReachEnd", Callee::ReachEnd)
        .Case("texelscopeActiveMask", Callee::ActiveMask)
        .Case("texelscopeWarp", Callee::Exchange)
        .Case("texelscopeFetch", Callee::Fetch)
        .Case(probeStandIn, Callee::Probe)
        .Default(isMaths(call) ? Callee::Maths : Callee::Other);
}

bool isPlainType(const Type* type) {
    if (type->isAggregateType()) return all_of(type->subtypes(), isPlainType);
    return type->isVoidTy() || type->isLabelTy() || type->isFloatTy() || type->isDoubleTy() || type->isPointerTy() ||
           type->isIntegerTy();
}

/// Such a value lies in a vector as it does in memory.
bool hasWholeBytes(const Type* type) {
    return !type->isAggregateType() &&
           (!type->isIntegerTy() || is_contained({8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
}

bool hasOnlyHints(const Instruction& instruction) {
    const auto* const call = dyn_cast<IntrinsicInst>(&instruction);
    return call != nullptr && call->isAssumeLikeIntrinsic() && call->getType()->isVoidTy();
}

bool canWidenCall(const CallInst& call) {
    const auto isKnown = [&](unsigned index) { return isa<Constant>(call.getArgOperand(index)); };
    const auto fitsLanes = [](const Type* type) { return type->isIntegerTy(1) || hasWholeBytes(type); };
    switch (kindOf(call)) {
    case Callee::Other:
        return isa<MemSetInst, MemCpyInst>(call) ||
               (isa<MemMoveInst>(call) && isKnown(2) &&
                cast<ConstantInt>(call.getArgOperand(2))->getZExtValue() <= texelscope_rt::widestLaneAccess);
    case Callee::Maths:
        return (call.getType()->isStructTy() ? all_of(call.getType()->subtypes(), fitsLanes)
                                             : fitsLanes(call.getType())) &&
               all_of(call.args(), [&](const Value* argument) { return fitsLanes(argument->getType()); });
    case Callee::Atomic: return isKnown(1) && isKnown(3) && isKnown(4);
    case Callee::Exchange: return isKnown(0);
    default: return true;
    }
}

} // namespace

bool canWiden(const Instruction& instruction) {
    if (hasOnlyHints(instruction)) return true;
    if (!isPlainType(instruction.getType()) || instruction.isAtomic() ||
        !all_of(instruction.operand_values(), [](const Value* operand) { return isPlainType(operand->getType()); }))
        return false;
    if (const auto* const call = dyn_cast<CallInst>(&instruction)) return canWidenCall(*call);
    if (const auto* const variable = dyn_cast<AllocaInst>(&instruction)) return variable->isStaticAlloca();
    if (isa<LoadInst, StoreInst>(instruction)) return hasWholeBytes(getLoadStoreType(&instruction));
    if (instruction.isIntDivRem()) return hasWholeBytes(instruction.getType());
    return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, PHINode, GetElementPtrInst, FreezeInst,
               ExtractValueInst, InsertValueInst, BranchInst, SwitchInst, ReturnInst, UnreachableInst>(instruction);
}

std::optional<bool> isResultWide(const CallInst& call) {
    const Callee kind = kindOf(call);
    if (is_contained({Callee::ThreadIndex, Callee::Atomic, Callee::Exchange, Callee::Fetch}, kind)) return true;
    return kind == Callee::Barrier || kind == Callee::ActiveMask ? std::optional(false) : std::nullopt;
}

Value* WarpBuilder::atomic(CallInst& call) {
    const auto bytes = static_cast<unsigned char>(cast<ConstantInt>(call.getArgOperand(1))->getZExtValue());
    const texelscope_rt::LaneAccess form{bytes, static_cast<unsigned char>(bytes - 1)};
    Value* const values = inScratch(1, wide(call.getArgOperand(2)));
    callEmulator(*this, "texelscopeLockstepAtomic",
                 {inScratch(0, wide(call.getArgOperand(0))), lanes, getInt32(std::bit_cast<std::uint32_t>(form)),
                  values, call.getArgOperand(3), call.getArgOperand(4), getInt32(call.use_empty() ? 0 : 1)});
    return CreateAlignedLoad(typeFor(&call), values, Align(1));
}

Value* WarpBuilder::exchange(CallInst& call) {
    Value* const arguments =
        inScratch(0, {wide(call.getArgOperand(1)), wide(call.getArgOperand(3)), wide(call.getArgOperand(4))});
    Value* const values = inScratch(1, wide(call.getArgOperand(2)));
    callEmulator(*this, "texelscopeLockstepExchange",
                 {call.getArgOperand(0), lanes, CreateLoad(getInt32Ty(), live), arguments, values});
    return CreateAlignedLoad(typeFor(&call), values, Align(1));
}

Value* WarpBuilder::fetch(CallInst& call) {
    Type* const words = wideType(getInt32Ty());
    Type* const pairs = wideType(getInt64Ty());
    Value* const handle = call.getArgOperand(0);
    Value* const form = call.getArgOperand(1);
    if (!isUniform(form)) giveUpIf(getTrue());
    SmallVector<Value*> rows;
    for (Value* pair : drop_begin(call.args(), 2))
        rows.append({CreateTrunc(wide(pair), words), CreateTrunc(CreateLShr(wide(pair), 32), words)});
    Value* const results = scratch(1);
    callEmulator(*this, "texelscopeLockstepFetch",
                 {isUniform(handle) ? own(handle) : getInt64(0),
                  isUniform(handle) ? Constant::getNullValue(getPtrTy()) : inScratch(2, own(handle)),
                  isUniform(form) ? own(form) : getInt64(0), lanes, inScratch(0, rows), results});
    const auto rowAt = [&](unsigned row) {
        return CreateZExt(CreateAlignedLoad(words, CreateConstGEP1_32(words, results, row), Align(1)), pairs);
    };
    Value* both = PoisonValue::get(typeFor(&call));
    for (unsigned i = 0; i < 2; ++i)
        both = CreateInsertValue(both, CreateOr(rowAt(2 * i), CreateShl(rowAt(2 * i + 1), 32)), i);
    return both;
}

void WarpBuilder::probe(CallInst& call) {
    BasicBlock* const on = newBlock();
    BasicBlock* const next = newBlock();
    CreateCondBr(isProbeOn(*this, call.getArgOperand(0)), on, next,
                 MDBuilder(getContext()).createUnlikelyBranchWeights());
    SetInsertPoint(on);
    callEmulator(*this, "texelscopeLockstepProbe",
                 {call.getArgOperand(0), lanes, inScratch(0, wide(call.getArgOperand(1))),
                  inScratch(1, wide(call.getArgOperand(2)))});
    CreateBr(next);
    SetInsertPoint(next);
}

Value* WarpBuilder::call(CallInst& call) {
    if (hasOnlyHints(call)) return nullptr;
    switch (kindOf(call)) {
    case Callee::ThreadIndex:
        return CreateAlignedLoad(typeFor(&call), CreateGEP(typeFor(&call), warp_.getArg(1), call.getArgOperand(0)),
                                 Align(1));
    case Callee::GiveUpIf: giveUpIf(CreateIsNotNull(lanesWhere(call.getArgOperand(0)))); return nullptr;
    case Callee::Read: return checkedRead(call);
    case Callee::Write: checkedWrite(call); return nullptr;
    case Callee::Atomic: return atomic(call);
    case Callee::Exchange: return exchange(call);
    case Callee::Fetch: return fetch(call);
    case Callee::Probe: probe(call); return nullptr;
    case Callee::ReachEnd: return callEmulator(*this, "texelscopeLockstepReachEnd");
    case Callee::Barrier: {
        Value* const votes = CreateAnd(bitsOf(CreateIsNotNull(wide(call.getArgOperand(0)))), lanes);
        return callEmulator(*this, "texelscopeLockstepBarrier", {lanes, CreateLoad(getInt32Ty(), live), votes},
                            getInt32Ty());
    }
    case Callee::ActiveMask:
        callEmulator(*this, "texelscopeLockstepConverge",
                     {lanes, CreateLoad(getInt32Ty(), live), getInt32(call.use_empty() ? 0 : 1)});
        return lanes;
    case Callee::Maths:
        if (isUniform(&call)) return copyWith(call, ownOperands(call));
        return isa<IntrinsicInst>(call) ? intrinsic(cast<IntrinsicInst>(call)) : laneByLane(call, ownOperands(call));
    default: giveUpIf(getTrue()); return nullptr;
    }
}

} // namespace texelscope::compiler
