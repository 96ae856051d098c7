// Turns each copy or fill of memory into loads and stores, which can be widened:
//
//                                                %a = load i32, ptr %from          store i32 %a, ptr %to
//     call @llvm.memcpy(%to, %from, 8)    ->     %b = load i32, ptr %from + 4      store i32 %b, ptr %to + 4

#include "compiler/lockstep/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

/// A local that is only a copy of a table or of an argument need not be made for each lane.
bool readSourceInPlace(MemTransferInst& copy) {
    auto* const local = dyn_cast<AllocaInst>(copy.getDest());
    const auto* const bytes = dyn_cast<ConstantInt>(copy.getLength());
    const Value* const source = copy.getSource()->stripInBoundsConstantOffsets();
    APInt offset(64, 0);
    const Value* const object = source->stripAndAccumulateConstantOffsets(copy.getDataLayout(), offset, true);
    const auto* const table = dyn_cast<GlobalVariable>(object);
    if (local == nullptr || bytes == nullptr || !(isa<Argument>(object) || (table != nullptr && table->isConstant())) ||
        local->getAllocationSize(copy.getDataLayout()) != TypeSize::getFixed(bytes->getZExtValue()))
        return false;
    const LocalUses uses = usesOfLocal(*local);
    if (uses.escapes ||
        !all_of(uses.accesses, [&](const Instruction* one) { return one == &copy || isa<LoadInst>(one); }))
        return false;
    for (Instruction* access : uses.accesses) {
        if (auto* const load = dyn_cast<LoadInst>(access)) load->setAlignment(Align(1));
    }
    const std::int64_t start = *copy.getSource()->getPointerOffsetFrom(object, copy.getDataLayout());
    IRBuilder<> builder(local->getParent(), local->getParent()->getFirstNonPHIOrDbgOrAlloca());
    Value* const place =
        builder.CreatePtrAdd(const_cast<Value*>(object), ConstantInt::getSigned(builder.getInt64Ty(), start));
    copy.eraseFromParent();
    local->replaceAllUsesWith(place);
    local->eraseFromParent();
    return true;
}

/// A local array is best moved by its own elements. Elsewhere no piece may claim more alignment than the source does.
std::uint64_t pieceBytesOf(MemIntrinsic& call) {
    std::uint64_t bytes = sizeof(std::uint32_t);
    const SmallVector<Access, 2> accesses = accessesOf(call);
    for (const Access& access : accesses) {
        const auto* const local = dyn_cast_or_null<AllocaInst>(onlyObjectOf(access.pointer));
        Type* element = local != nullptr ? local->getAllocatedType() : nullptr;
        while (element != nullptr && element->isArrayTy()) element = element->getArrayElementType();
        if (element != nullptr && (element->isIntOrPtrTy() || element->isFloatingPointTy()))
            bytes = std::min<std::uint64_t>(call.getDataLayout().getTypeAllocSize(element), sizeof(double));
    }
    for (const Access& access : accesses) {
        if (!isThreadsOwn(access)) bytes = std::min(bytes, access.alignment.value());
    }
    const unsigned zeros = computeKnownBits(call.getLength(), call.getDataLayout()).countMinTrailingZeros();
    return std::min(bytes, std::uint64_t{1} << std::min(zeros, 3U));
}

void split(MemIntrinsic& call) {
    constexpr std::uint64_t mostPiecesInLine = 64;
    const std::uint64_t pieceBytes = pieceBytesOf(call);
    IRBuilder<> builder(&call);
    Type* const type = builder.getIntNTy(static_cast<unsigned>(8 * pieceBytes));
    const auto* const copy = dyn_cast<MemTransferInst>(&call);
    const auto alignmentAt = [&](MaybeAlign whole, const Value* offset) {
        const auto* const known = dyn_cast<ConstantInt>(offset);
        return commonAlignment(whole.valueOrOne(), known != nullptr ? known->getZExtValue() : pieceBytes);
    };
    const auto pieceAt = [&](Value* offset) -> Value* {
        if (copy == nullptr)
            return builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(call).getValue(), type),
                                     ConstantInt::get(type, APInt::getSplat(type->getIntegerBitWidth(), APInt(8, 1))));
        return builder.CreateAlignedLoad(type, builder.CreatePtrAdd(copy->getSource(), offset),
                                         alignmentAt(copy->getSourceAlign(), offset), call.isVolatile());
    };
    const auto put = [&](Value* piece, Value* offset) {
        builder.CreateAlignedStore(piece, builder.CreatePtrAdd(call.getDest(), offset),
                                   alignmentAt(call.getDestAlign(), offset), call.isVolatile());
    };
    Value* const bytes = builder.CreateZExt(call.getLength(), builder.getInt64Ty());
    if (const auto* const known = dyn_cast<ConstantInt>(bytes);
        known != nullptr && known->getZExtValue() <= mostPiecesInLine * pieceBytes) {
        SmallVector<Value*> pieces;
        for (std::uint64_t offset = 0; offset < known->getZExtValue(); offset += pieceBytes)
            pieces.push_back(pieceAt(builder.getInt64(offset)));
        for (const auto [index, piece] : enumerate(pieces)) put(piece, builder.getInt64(index * pieceBytes));
    } else {
        Value* const count = builder.CreateUDiv(bytes, builder.getInt64(pieceBytes));
        Instruction* const some = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(count), &call, false);
        const auto [body, index] = SplitBlockAndInsertSimpleForLoop(count, some->getIterator());
        builder.SetInsertPoint(body);
        builder.SetCurrentDebugLocation(call.getDebugLoc());
        Value* const offset = builder.CreateMul(index, builder.getInt64(pieceBytes));
        put(pieceAt(offset), offset);
    }
    call.eraseFromParent();
}

} // namespace

LocalUses usesOfLocal(AllocaInst& variable) {
    LocalUses uses;
    SetVector<Value*> pointers;
    pointers.insert(&variable);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
    for (std::size_t i = 0; i < pointers.size(); ++i) {
        for (const Use& use : pointers[i]->uses()) {
            auto* const user = cast<Instruction>(use.getUser());
            const bool isPlace = isa<StoreInst>(user) ? use.getOperandNo() == StoreInst::getPointerOperandIndex()
                                                      : isa<LoadInst, MemIntrinsic>(user);
            // The checks of its bounds only subtract one of its addresses from another.
            const bool isMeasured =
                isa<ICmpInst>(user) || (isa<PtrToIntInst>(user) && user->hasMetadata(LLVMContext::MD_nosanitize));
            if (isPlace) uses.accesses.push_back(user);
            else if (isa<GetElementPtrInst, PHINode, SelectInst>(user) && onlyObjectOf(user) == &variable)
                pointers.insert(user);
            else if (!isMeasured) uses.escapes = true;
        }
    }
    return uses;
}

void splitCopies(Function& function) {
    SmallVector<MemIntrinsic*> calls;
    for (Instruction& instruction : instructions(function)) {
        if (auto* const call = dyn_cast<MemIntrinsic>(&instruction)) calls.push_back(call);
    }
    erase_if(calls, [](MemIntrinsic* call) {
        return isa<MemTransferInst>(call) && readSourceInPlace(*cast<MemTransferInst>(call));
    });
    for (MemIntrinsic* call : calls) split(*call);
}

} // namespace texelscope::compiler
