// A warp's loads and stores. The emulator checks and makes those that leave the thread's own variables:
//
//     call @lockstep.read(%p)    ->    load <32 x float>, call @texelscopeLockstepRead(<32 x ptr> %p, %lanes, ...)

#include "compiler/lockstep/warp_builder.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace texelscope::compiler {

using namespace llvm;
using texelscope_rt::lanesInWarp;

namespace {

constexpr std::uint64_t vectorAlignment = 64;

/// Finds the lanes that follow or repeat the one before, and calls the hook. One function serves all accesses, since
/// that code would take most of the time to compile a kernel.
Function& finderFor(Function& warp, StringRef hook, Type* result) {
    Module& module = *warp.getParent();
    const std::string name = "lockstep." + hook.str();
    if (Function* const known = module.getFunction(name)) return *known;
    IRBuilder<> builder(module.getContext());
    Type* const word = builder.getInt32Ty();
    auto* const wide = FixedVectorType::get(builder.getInt64Ty(), lanesInWarp);
    Function& finder = *Function::Create(
        FunctionType::get(result, {wide, word, builder.getInt64Ty(), word, builder.getPtrTy()}, false),
        GlobalValue::InternalLinkage, name, module);
    finder.addFnAttrs(AttrBuilder(module.getContext(), warp.getAttributes().getFnAttrs()));
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", &finder));
    Value* const addresses = finder.getArg(0);
    Value* const lanes = finder.getArg(1);
    AllocaInst* const stored = builder.CreateAlloca(wide);
    stored->setAlignment(Align(vectorAlignment));
    builder.CreateAlignedStore(addresses, stored, Align(vectorAlignment));
    const auto callWith = [&](Value* follows, Value* repeats) {
        Value* const given =
            callEmulator(builder, hook, {stored, lanes, follows, repeats, finder.getArg(3), finder.getArg(4)}, result);
        builder.CreateRet(result->isVoidTy() ? nullptr : given);
    };
    // A link that is not found only costs time, so the search ends where at most one is left.
    const auto endIfFewIn = [&](Value* open, Value* follows) {
        BasicBlock* const ending = BasicBlock::Create(module.getContext(), "", &finder);
        BasicBlock* const next = BasicBlock::Create(module.getContext(), "", &finder);
        builder.CreateCondBr(
            builder.CreateIsNull(builder.CreateAnd(open, builder.CreateSub(open, builder.getInt32(1)))), ending, next);
        builder.SetInsertPoint(ending);
        callWith(follows, builder.getInt32(0));
        builder.SetInsertPoint(next);
    };
    Value* const pairs = builder.CreateAnd(lanes, builder.CreateShl(lanes, 1));
    endIfFewIn(pairs, builder.getInt32(0));
    SmallVector<int> before{0};
    append_range(before, seq<int>(lanesInWarp - 1));
    Value* const steps = builder.CreateSub(addresses, builder.CreateShuffleVector(addresses, before));
    const auto lanesWithStep = [&](Value* step) {
        return builder.CreateAnd(
            builder.CreateBitCast(builder.CreateICmpEQ(steps, builder.CreateVectorSplat(lanesInWarp, step)), word),
            pairs);
    };
    Value* const follows = lanesWithStep(finder.getArg(2));
    endIfFewIn(builder.CreateXor(pairs, follows), follows);
    callWith(follows, lanesWithStep(builder.getInt64(0)));
    return finder;
}

} // namespace

Value* WarpBuilder::scratch(std::size_t number) {
    constexpr std::uint64_t rowBytes = lanesInWarp * sizeof(std::uint64_t);
    constexpr std::uint64_t firstBytes = lanesInWarp * texelscope_rt::widestLaneAccess + texelscope_rt::laneValueSlack;
    while (scratch_.size() <= number) {
        AllocaInst* const room = newVariable(ArrayType::get(getInt8Ty(), scratch_.empty() ? firstBytes : 2 * rowBytes));
        room->setAlignment(Align(vectorAlignment));
        scratch_.push_back(room);
    }
    return scratch_[number];
}

Value* WarpBuilder::inScratch(std::size_t number, ArrayRef<Value*> rows) {
    for (const auto [index, row] : enumerate(rows)) {
        if (row != nullptr)
            CreateAlignedStore(row, CreateConstGEP1_64(row->getType(), scratch(number), index), Align(1));
    }
    return scratch(number);
}

Value* WarpBuilder::local(AllocaInst& variable) {
    const std::uint64_t bytes = alignTo(*variable.getAllocationSize(variable.getDataLayout()), variable.getAlign());
    AllocaInst* const all = newVariable(ArrayType::get(getInt8Ty(), lanesInWarp * bytes));
    all->setAlignment(std::max(variable.getAlign(), Align(vectorAlignment)));
    if (interleaved_.contains(&variable)) return all;
    return CreateGEP(ArrayType::get(getInt8Ty(), bytes), all, CreateStepVector(wideType(getInt64Ty())));
}

Value* WarpBuilder::ownAccess(Instruction& access) {
    Value* const pointer = getLoadStorePointerOperand(&access);
    Value* const variable = onlyObjectOf(pointer);
    SmallVector<Value*> operands = ownOperands(access);
    if (!interleaved_.contains(variable))
        return isUniform(pointer) && isUniform(&access) ? copyWith(access, operands) : laneByLane(access, operands);

    // The thread's pointer stands for the element, whose lanes lie 32 times as far into the warp's variable.
    const auto asNumber = [&](Value* address) {
        return CreatePtrToInt(address, access.getDataLayout().getIntPtrType(address->getType()));
    };
    Value* const first = isUniform(pointer) ? own(variable) : wide(variable);
    Value* const offset = CreateSub(asNumber(own(pointer)), asNumber(first));
    Value* const row = CreateGEP(ArrayType::get(getInt8Ty(), lanesInWarp), own(variable), offset);
    Type* const type = getLoadStoreType(&access);
    if (!isUniform(pointer)) {
        operands.back() = CreateGEP(type, row, CreateStepVector(wideType(getInt64Ty())));
        setLoadStoreAlignment(&access, Align(1));
        return laneByLane(access, operands);
    }
    Value* const old = CreateAlignedLoad(wideType(type), row, Align(1));
    return isa<LoadInst>(access) ? old
                                 : CreateAlignedStore(blend(lanes, wide(access.getOperand(0)), old), row, Align(1));
}

Value* WarpBuilder::callWithAddresses(CallInst& standIn, StringRef hook, Value* values, Type* result) {
    texelscope_rt::LaneAccess form = formOf(standIn);
    // The read of one place for all lanes checks no write.
    if (isUniform(standIn.getArgOperand(0)) && form.role == texelscope_rt::LaneRole::Update)
        form.role = texelscope_rt::LaneRole::Plain;
    // Only the first address of a run has its alignment checked. No two lanes lie this far apart.
    const std::uint64_t step = (form.bytes & form.alignmentMask) == 0 ? form.bytes : std::uint64_t{1} << 63;
    Value* const addresses = CreateFreeze(CreatePtrToInt(wide(standIn.getArgOperand(0)), wideType(getInt64Ty())));
    return CreateCall(&finderFor(warp_, hook, result),
                      {addresses, lanes, getInt64(step), getInt32(std::bit_cast<std::uint32_t>(form)), values});
}

Value* WarpBuilder::checkedRead(CallInst& standIn) {
    Type* const word = standIn.getType()->getArrayElementType();
    const auto count = static_cast<unsigned>(standIn.getType()->getArrayNumElements());
    if (Value* const pointer = standIn.getArgOperand(0); isUniform(pointer)) {
        callEmulator(*this, "texelscopeLockstepReadOne", {own(pointer), lanes, standIn.getArgOperand(1)});
        Value* const value = CreateAlignedLoad(standIn.getType(), own(pointer), Align(1));
        return isUniform(&standIn) ? value : spread(value);
    }
    Value* const place = callWithAddresses(standIn, "texelscopeLockstepRead", scratch(0), getPtrTy());
    Value* const all = CreateAlignedLoad(FixedVectorType::get(word, count * lanesInWarp), place, Align(1));
    Value* members = PoisonValue::get(wideType(standIn.getType()));
    for (unsigned i = 0; i < count; ++i)
        members = CreateInsertValue(
            members, count == 1 ? all : CreateShuffleVector(all, createStrideMask(i, count, lanesInWarp)), i);
    return members;
}

void WarpBuilder::checkedWrite(CallInst& standIn) {
    SmallVector<Value*> members;
    for (Value* member : drop_begin(standIn.args(), 2)) members.push_back(wide(member));
    Value* const all =
        members.size() == 1
            ? members[0]
            : CreateShuffleVector(concatenateVectors(*this, members),
                                  createInterleaveMask(lanesInWarp, static_cast<unsigned>(members.size())));
    callWithAddresses(standIn, "texelscopeLockstepWrite", inScratch(0, all), getVoidTy());
}

} // namespace texelscope::compiler
