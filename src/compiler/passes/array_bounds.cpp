// Checks indexes against the arrays whose size only the compiler knows. A subscript is checked against its own row
// while the types are still there. After inlining, any access is checked against its whole variable, and left out if it
// lies outside:
//
//     getelementptr [16 x float], %row, 0, %x    ->    if (%x >= 16) call @texelscopeOutsideArray(...)
//     store %value, ptr %p                       ->    if (%p is in %window) store, else call @texelscopeOutsideArray

#include "compiler/passes/accesses.hpp"
#include "compiler/passes/lines.hpp"
#include "compiler/passes/named_variables.hpp"
#include "compiler/passes/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <texelscope/compiled_code.h>

namespace texelscope::compiler {

using namespace llvm;
using texelscope_rt::ArrayPart;

namespace {

struct Bound {
    const Value* variable = nullptr;
    ArrayPart part{};
    std::uint64_t count = 0;
    unsigned subscript = 0;
};

void reportOutside(IRBuilder<>& builder, const Bound& bound, Value* index, bool writes) {
    callEmulator(builder, "texelscopeOutsideArray",
                 {declarationFor(*builder.GetInsertBlock()->getModule(), bound.variable),
                  builder.getInt32(static_cast<std::uint32_t>(bound.part)), index, builder.getInt64(bound.count),
                  builder.getInt32(bound.subscript), builder.getInt32(writes ? 1 : 0)});
}

/// Whether it goes to an element or a member of what its pointer leads to, and not to a neighbour of that.
bool goesInside(const GEPOperator& step) {
    const auto* const first = step.getNumIndices() == 2 ? dyn_cast<ConstantInt>(step.getOperand(1)) : nullptr;
    return first != nullptr && first->isZero();
}

/// Whether the element is written, or else read. Empty if only its address is taken, as that of the end may be.
std::optional<bool> isElementWritten(Value& element) {
    std::optional<bool> writes;
    for (const Use& use : element.uses()) {
        auto* const user = cast<Instruction>(use.getUser());
        for (const Access& access : accessesOf(*user)) {
            if (access.pointer == &element && access.knownBytes()) writes = access.writes || writes.value_or(false);
        }
        const auto* const step = dyn_cast<GEPOperator>(user);
        if (const auto inner = step != nullptr && goesInside(*step) ? isElementWritten(*user) : std::nullopt)
            writes = *inner || writes.value_or(false);
        const auto* const call = dyn_cast<CallBase>(user);
        if (call == nullptr || !call->isArgOperand(&use)) continue;
        const unsigned position = call->getArgOperandNo(&use);
        const bool isReference =
            call->getParamDereferenceableBytes(position) + call->getParamDereferenceableOrNullBytes(position) != 0;
        if (position == 0 && calleeOf(*call).contains("atomic")) writes = true;
        else if (isReference) writes = writes.value_or(false);
    }
    return writes;
}

std::optional<Bound> boundOf(const GetElementPtrInst& step) {
    const auto* const array = dyn_cast<ArrayType>(step.getSourceElementType());
    // A member of one element often stands for more that are allocated behind its struct.
    if (array == nullptr || array->getNumElements() <= 1 || !goesInside(cast<GEPOperator>(step))) return std::nullopt;
    Bound bound{getUnderlyingObject(&step, 0), ArrayPart::Row, array->getNumElements(), 1};
    const auto* outer = dyn_cast<GEPOperator>(step.getPointerOperand());
    if (outer == nullptr || outer->getResultElementType() != array) {
        // The optimizer drops an access that it can see to be outside, so the later check would miss it.
        const auto* const local = dyn_cast<AllocaInst>(step.getPointerOperand());
        bound.part = ArrayPart::Variable;
        const bool isWhole = local != nullptr && local->getAllocatedType() == array && isNamed(*local);
        return isWhole && step.hasAllConstantIndices() ? std::optional(bound) : std::nullopt;
    }
    // Row 0 is a common way to name all of a matrix.
    if (outer->hasAllZeroIndices() && !outer->getSourceElementType()->isStructTy()) return std::nullopt;
    for (; outer != nullptr; outer = dyn_cast<GEPOperator>(outer->getPointerOperand())) {
        if (outer->getSourceElementType()->isStructTy() && goesInside(*outer)) {
            bound.variable = nullptr;
            if (bound.subscript == 1) bound.part = ArrayPart::Member;
            break;
        }
        ++bound.subscript;
    }
    return bound;
}

/// The type of a variable whose bounds the emulator does not know.
Type* checkedTypeOf(const Value* variable, const Job& job) {
    if (const auto* const local = dyn_cast_or_null<AllocaInst>(variable))
        return isNamed(*local) && !local->isArrayAllocation() ? local->getAllocatedType() : nullptr;
    const auto* const global = dyn_cast_or_null<GlobalVariable>(variable);
    if (global == nullptr || global->isDeclaration() || global->hasAttributes() || global->hasCommonLinkage() ||
        !global->getValueType()->isArrayTy() || isUnsetSource(global))
        return nullptr;
    return !job.isDevice() || global->isConstant() ? global->getValueType() : nullptr;
}

void guard(const Access& access, Value* variable, Type* type) {
    const DataLayout& layout = access.before->getDataLayout();
    const std::uint64_t size = layout.getTypeAllocSize(type);
    const std::optional<std::int64_t> known = access.pointer->getPointerOffsetFrom(variable, layout);
    if (known && *known >= 0 && access.knownBytes() &&
        static_cast<std::uint64_t>(*known) + *access.knownBytes() <= size)
        return;

    IRBuilder<> builder(access.before);
    Value* const offset = offsetIn(builder, access.pointer, variable);
    Value* const bytes = builder.CreateZExt(access.bytes, builder.getInt64Ty());
    Value* const end = builder.getInt64(size);
    Value* const fits = fitsIn(builder, offset, bytes, size);
    Instruction* inside = nullptr;
    Instruction* outside = nullptr;
    SplitBlockAndInsertIfThenElse(builder.CreateOr(fits, builder.CreateIsNull(bytes)), access.before, &inside,
                                  &outside);
    BasicBlock* const after = access.before->getParent();
    access.before->moveBefore(inside->getIterator());
    if (isa<LoadInst>(access.before)) {
        PHINode* const value = PHINode::Create(access.before->getType(), 2, "", after->begin());
        access.before->replaceAllUsesWith(value);
        value->addIncoming(access.before, inside->getParent());
        value->addIncoming(Constant::getNullValue(value->getType()), outside->getParent());
    }

    while (type->isArrayTy()) type = type->getArrayElementType();
    const std::uint64_t element = std::max<std::uint64_t>(layout.getTypeAllocSize(type), 1);
    builder.SetInsertPoint(outside);
    builder.SetCurrentDebugLocation(access.before->getDebugLoc());
    // The first element that it touches outside.
    Value* const first = builder.CreateSelect(builder.CreateICmpSLT(offset, builder.getInt64(0)),
                                              builder.CreateSub(offset, builder.getInt64(element - 1)),
                                              builder.CreateBinaryIntrinsic(Intrinsic::umax, offset, end));
    reportOutside(builder, {variable, ArrayPart::Variable, size / element},
                  builder.CreateSDiv(first, builder.getInt64(element)), access.writes);
}

} // namespace

Value* fitsIn(IRBuilder<>& builder, Value* offset, Value* bytes, std::uint64_t size) {
    Value* const end = builder.getInt64(size);
    return builder.CreateAnd(builder.CreateICmpULE(bytes, end),
                             builder.CreateICmpULE(offset, builder.CreateSub(end, bytes)));
}

void checkSubscripts(Function& function, const Job& job) {
    if (lineOf(function.getSubprogram(), job.toolchain).file.empty()) return;
    for (Instruction* instruction : to_vector(make_pointer_range(instructions(function)))) {
        auto* const step = dyn_cast<GetElementPtrInst>(instruction);
        const std::optional<Bound> bound = step != nullptr ? boundOf(*step) : std::nullopt;
        const std::optional<bool> writes = bound ? isElementWritten(*step) : std::nullopt;
        if (!writes) continue;
        IRBuilder<> builder(step);
        Value* const index = builder.CreateSExt(step->getOperand(2), builder.getInt64Ty());
        Value* const isOutside = builder.CreateICmpUGE(index, builder.getInt64(bound->count));
        if (isOutside == builder.getFalse()) continue;
        builder.SetInsertPoint(SplitBlockAndInsertIfThen(isOutside, step, false));
        builder.SetCurrentDebugLocation(step->getDebugLoc());
        reportOutside(builder, *bound, index, *writes);
    }
}

void guardVariables(Function& function, const Job& job) {
    for (Instruction* instruction : to_vector(make_pointer_range(instructions(function)))) {
        if (!isa<LoadInst, StoreInst, MemIntrinsic>(instruction)) continue;
        for (const Access& access : accessesOf(*instruction)) {
            Value* const variable = onlyObjectOf(access.pointer);
            if (Type* const type = checkedTypeOf(variable, job)) guard(access, variable, type);
        }
    }
}

} // namespace texelscope::compiler
