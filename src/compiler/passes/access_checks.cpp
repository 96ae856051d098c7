// Puts a call of the emulator before each access that may leave the function's own variables:
//
//                                          call @texelscopeRead4(ptr %p, i64 3)
//     load float, ptr %p, align 4    ->    load float, ptr %p, align 4

#include "compiler/passes/marks.hpp"
#include "compiler/passes/passes.hpp"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <utility>

namespace texelscope::compiler {

using namespace llvm;

namespace {

struct Access {
    Instruction* before = nullptr;
    Value* pointer = nullptr;
    Value* bytes = nullptr;
    Align alignment;
    bool writes = false;
    bool isVolatile = false;

    [[nodiscard]] std::optional<std::uint64_t> knownBytes() const {
        const auto* const known = dyn_cast<ConstantInt>(bytes);
        return known != nullptr ? std::optional(known->getZExtValue()) : std::nullopt;
    }
};

/// A copy's read comes before its write.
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

/// The copy of which the optimizer made this load or store; see markWholeAccesses.
const MDNode* copyOf(const Access& access) { return access.before->getMetadata(LLVMContext::MD_access_group); }

/// What the optimizer leaves of a copy between the members, which has no mark.
bool isRestOfCopy(const Access& access) { return isa<MemTransferInst>(access.before) && copyOf(access) == nullptr; }

bool isPadding(const Access& access) {
    return isRestOfCopy(access) && access.knownBytes().value_or(sizeof(double)) < sizeof(double);
}

/// The optimizer splits the copy of a struct into its members. It is one access all the same, with its padding.
bool absorb(Access& first, const Access& next) {
    const bool isOneCopy = isRestOfCopy(first)
                               ? isRestOfCopy(next) || copyOf(next) != nullptr
                               : copyOf(first) != nullptr && (isRestOfCopy(next) || copyOf(next) == copyOf(first));
    const std::optional<std::uint64_t> firstBytes = first.knownBytes();
    const std::optional<std::uint64_t> nextBytes = next.knownBytes();
    if (!isOneCopy || first.writes != next.writes || first.isVolatile || !firstBytes || !nextBytes ||
        first.before->getDebugLoc() != next.before->getDebugLoc())
        return false;
    const std::int64_t offset =
        next.pointer->getPointerOffsetFrom(first.pointer, first.before->getDataLayout()).value_or(-1);
    if (std::cmp_less(offset, *firstBytes)) return false;
    first.bytes = ConstantInt::get(first.bytes->getType(), static_cast<std::uint64_t>(offset) + *nextBytes);
    return true;
}

/// Clang sets a bit-field by reading the word around it, whose value the source does not ask for.
LoadInst* wordAroundBitField(Instruction& instruction) {
    using namespace PatternMatch;
    Value* word = nullptr;
    Value* place = nullptr;
    if (!match(&instruction, m_Store(m_Or(m_And(m_Value(word), m_ConstantInt()), m_Value()), m_Value(place))))
        return nullptr;
    auto* const load = dyn_cast<LoadInst>(word);
    return load != nullptr && load->getPointerOperand() == place && !isa<Constant>(place) ? load : nullptr;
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

void checkOnDevice(const Access& access) {
    constexpr std::uint64_t widestAccess = 16;
    IRBuilder<> builder(access.before);
    Value* const mask = builder.getInt64(std::min(access.alignment.value(), widestAccess) - 1);
    const std::string name =
        std::string("texelscope") + (access.isVolatile ? "Volatile" : "") + (access.writes ? "Write" : "Read");
    const std::uint64_t bytes = access.knownBytes().value_or(0);
    if (isPowerOf2_64(bytes) && bytes <= widestAccess && !access.isVolatile)
        callEmulator(builder, name + std::to_string(bytes), {access.pointer, mask});
    else callEmulator(builder, name, {access.pointer, mask, builder.CreateZExt(access.bytes, builder.getInt64Ty())});
}

/// A local variable matters to the emulator only if a call can be given its address.
class HostVariables {
public:
    bool isPrivate(const Access& access) {
        const Value* const object = getUnderlyingObject(access.pointer, 0);
        if (!isa<AllocaInst>(object))
            return readsConstant(access, object) && !cast<GlobalVariable>(object)->hasAttributes();
        const auto [entry, isNew] = isPrivate_.try_emplace(object);
        if (isNew) entry->second = !PointerMayBeCaptured(object, true);
        return entry->second;
    }

private:
    DenseMap<const Value*, bool> isPrivate_;
};

void checkOnHost(ArrayRef<Access> accesses) {
    const Access& last = accesses.back();
    IRBuilder<> builder(last.before);
    if (isa<MemIntrinsic>(last.before)) {
        Value* const bytes = builder.CreateZExt(last.bytes, builder.getInt64Ty());
        if (accesses.size() == 1) callEmulator(builder, "texelscopeHostFill", {last.pointer, bytes});
        else callEmulator(builder, "texelscopeHostCopy", {last.pointer, accesses[0].pointer, bytes});
        return;
    }
    for (const Access& access : accesses)
        callEmulator(builder, access.writes ? "texelscopeHostWrite" : "texelscopeHostRead",
                     {access.pointer, access.bytes});
}

} // namespace

void markWholeAccesses(Function& function) {
    LLVMContext& context = function.getContext();
    for (Instruction& instruction : instructions(function)) {
        if (isa<MemTransferInst>(instruction))
            instruction.setMetadata(LLVMContext::MD_access_group, MDNode::getDistinct(context, {}));
        if (LoadInst* const word = wordAroundBitField(instruction)) word->setNoSanitizeMetadata();
    }
}

void checkDeviceAccesses(Function& function) {
    for (BasicBlock& block : function) {
        SmallVector<Access> checked;
        for (Instruction& instruction : block) {
            for (const Access& access : accessesOf(instruction)) {
                if (!isThreadsOwn(access) && (checked.empty() || !absorb(checked.back(), access)))
                    checked.push_back(access);
            }
        }
        erase_if(checked, [](const Access& access) { return !access.writes && isPadding(access); });
        for_each(checked, checkOnDevice);
    }
}

void checkHostAccesses(Function& function) {
    HostVariables variables;
    std::vector<SmallVector<Access, 2>> checked;
    for (BasicBlock& block : function) {
        for (Instruction& instruction : block) {
            SmallVector<Access, 2> accesses = accessesOf(instruction);
            if (!all_of(accesses, [&](const Access& access) { return variables.isPrivate(access); }))
                checked.push_back(std::move(accesses));
        }
    }
    for (const auto& accesses : checked) checkOnHost(accesses);
}

} // namespace texelscope::compiler
