#include "compiler/passes/accesses.hpp"

#include "compiler/passes/marks.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace texelscope::compiler {

using namespace llvm;

SmallVector<Access, 2> accessesOf(Instruction& instruction) {
    const auto bytesOf = [&](Type* type) {
        return ConstantInt::get(Type::getInt64Ty(instruction.getContext()),
                                instruction.getDataLayout().getTypeStoreSize(type));
    };
    SmallVector<Access, 2> all;
    if (instruction.hasMetadata(LLVMContext::MD_nosanitize)) return all;
    const bool isVolatile = instruction.isVolatile() || instruction.isAtomic();
    if (isa<LoadInst, StoreInst>(instruction))
        all.push_back({&instruction, getLoadStorePointerOperand(&instruction), bytesOf(getLoadStoreType(&instruction)),
                       getLoadStoreAlignment(&instruction), isa<StoreInst>(instruction), isVolatile});
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
        all.push_back({&instruction, instruction.getOperand(0), bytesOf(instruction.getOperand(1)->getType()), Align(1),
                       true, true});
    if (auto* const copy = dyn_cast<MemTransferInst>(&instruction))
        all.push_back(
            {copy, copy->getSource(), copy->getLength(), copy->getSourceAlign().valueOrOne(), false, isVolatile});
    if (auto* const target = dyn_cast<MemIntrinsic>(&instruction))
        all.push_back(
            {target, target->getDest(), target->getLength(), target->getDestAlign().valueOrOne(), true, isVolatile});
    auto* const call = dyn_cast<CallBase>(&instruction);
    for (unsigned i = 0; call != nullptr && i < call->arg_size(); ++i) {
        if (call->isByValArgument(i))
            all.push_back({call, call->getArgOperand(i), bytesOf(call->getParamByValType(i)), Align(1)});
    }
    return all;
}

bool readsConstant(const Access& access, const Value* object) {
    const auto* const variable = dyn_cast<GlobalVariable>(object);
    return variable != nullptr && variable->isConstant() && !access.writes;
}

bool isThreadsOwn(const Access& access) {
    SmallVector<const Value*> objects;
    getUnderlyingObjects(access.pointer, objects, nullptr, 0);
    return all_of(objects, [&](const Value* object) {
        const auto* const parameter = dyn_cast<Argument>(object);
        return isa<AllocaInst>(object) || readsConstant(access, object) ||
               (parameter != nullptr && parameter->getParent()->hasFnAttribute(marks::kernel));
    });
}

Value* onlyObjectOf(const Value* pointer) {
    SmallVector<const Value*> objects;
    getUnderlyingObjects(pointer, objects, nullptr, 0);
    return objects.size() == 1 ? const_cast<Value*>(objects[0]) : nullptr;
}

StringRef calleeOf(const Instruction& instruction) {
    const auto* const call = dyn_cast<CallBase>(&instruction);
    return call != nullptr && isa<Function>(call->getCalledOperand()) ? call->getCalledOperand()->getName() : "";
}

} // namespace texelscope::compiler
