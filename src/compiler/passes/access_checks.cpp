// Puts a call of the emulator before each access that may leave the function's own variables:
//
//                                          call @texelscopeRead4(ptr %p, i64 3, i32 0)
//     load float, ptr %p, align 4    ->    load float, ptr %p, align 4

#include "compiler/passes/access_traits.hpp"
#include "compiler/passes/marks.hpp"
#include "compiler/passes/named_variables.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/probes/probes.hpp"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <utility>

namespace texelscope::compiler {

using namespace llvm;

namespace {

/// What the optimizer leaves of a copy between the members, which has no mark.
bool isRestOfCopy(const Access& access) {
    return isa<MemTransferInst>(access.before) && copyOf(*access.before) == nullptr;
}

bool isPadding(const Access& access) {
    return isRestOfCopy(access) && access.knownBytes().value_or(sizeof(double)) < sizeof(double);
}

/// The optimizer splits the copy of a struct into its members. It is one access all the same, with its padding.
bool absorb(Access& first, const Access& next) {
    const bool isOneCopy =
        isRestOfCopy(first)
            ? isRestOfCopy(next) || copyOf(*next.before) != nullptr
            : copyOf(*first.before) != nullptr && (isRestOfCopy(next) || copyOf(*next.before) == copyOf(*first.before));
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

void checkOnDevice(const Access& access, const AccessTraits& traits) {
    constexpr std::uint64_t widestAccess = 16;
    IRBuilder<> builder(access.before);
    Value* const mask = builder.getInt64(std::min(access.alignment.value(), widestAccess) - 1);
    SmallVector<Value*> arguments{access.pointer, mask, builder.getInt32(traits.of(access))};
    std::string name = access.writes ? "texelscopeWrite" : "texelscopeRead";
    const std::uint64_t bytes = access.knownBytes().value_or(0);
    if (isPowerOf2_64(bytes) && bytes <= widestAccess && !access.isVolatile) name += std::to_string(bytes);
    else arguments.push_back(builder.CreateZExt(access.bytes, builder.getInt64Ty()));
    callEmulator(builder, name, arguments);
}

/// The `extern __shared__` array that it points into, or null.
const Value* dynamicArrayOf(const Value* pointer) {
    const auto* const variable = dyn_cast_or_null<GlobalVariable>(onlyObjectOf(pointer));
    return variable != nullptr && variable->isDeclaration() && variable->hasAttribute(marks::shared) ? variable
                                                                                                     : nullptr;
}

/// They all have one address, so only the compiler can tell them apart.
void nameDynamicArrays(ArrayRef<Access> accesses) {
    SmallPtrSet<const Value*, 4> arrays;
    for (const Access& access : accesses) arrays.insert(dynamicArrayOf(access.pointer));
    arrays.erase(nullptr);
    for (const Access& access : arrays.size() > 1 ? accesses : ArrayRef<Access>()) {
        const Value* const array = dynamicArrayOf(access.pointer);
        if (array == nullptr) continue;
        IRBuilder<> builder(access.before);
        callEmulator(builder, "texelscopeUseDynamicArray",
                     {declarationFor(*access.before->getModule(), array), access.pointer,
                      builder.CreateZExt(access.bytes, builder.getInt64Ty()), builder.getInt32(access.writes ? 1 : 0)});
    }
}

/// A library function that reads or writes a whole buffer, and which of its arguments say where.
struct BufferFunction {
    StringRef name;
    unsigned pointer = 0;
    unsigned count = 0;
    bool takesItemSize = false; ///< before the count
    bool writes = false;
};

void checkLentBuffer(Instruction& instruction) {
    static const auto functions = std::to_array<BufferFunction>({{"fwrite", 0, 2, true},
                                                                 {"fread", 0, 2, true, true},
                                                                 {"memcmp", 0, 2},
                                                                 {"memcmp", 1, 2},
                                                                 {"_ZNSo5writeEPKcl", 1, 2},
                                                                 {"_ZNSi4readEPcl", 1, 2, false, true}});
    for (const BufferFunction& function : functions) {
        if (calleeOf(instruction) != function.name || cast<CallBase>(instruction).arg_size() <= function.count)
            continue;
        IRBuilder<> builder(&instruction);
        const auto numberAt = [&](unsigned i) {
            return builder.CreateZExt(instruction.getOperand(i), builder.getInt64Ty());
        };
        Value* const itemBytes = function.takesItemSize ? numberAt(function.count - 1) : builder.getInt64(1);
        callEmulator(builder, "texelscopeHostLend",
                     {instruction.getOperand(function.pointer), builder.CreateMul(numberAt(function.count), itemBytes),
                      builder.getInt32(function.writes ? 1 : 0)});
    }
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
        // The stand-in for an unset value goes away again.
        if (accesses.size() == 1 || isUnsetSource(onlyObjectOf(accesses[0].pointer)))
            callEmulator(builder, "texelscopeHostFill", {last.pointer, bytes});
        else callEmulator(builder, "texelscopeHostCopy", {last.pointer, accesses[0].pointer, bytes});
        return;
    }
    if (last.isVolatile) callEmulator(builder, "texelscopeHostSignal", {last.pointer});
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
    const AccessTraits traits(function);
    const DenseSet<const Value*> unneeded = neededOnlyByProbes(function);
    std::vector<Access> all;
    for (BasicBlock& block : function) {
        SmallVector<Access> checked;
        for (Instruction& instruction : block) {
            if (unneeded.contains(&instruction)) continue;
            for (const Access& access : accessesOf(instruction)) {
                if (!isThreadsOwn(access) && (checked.empty() || !absorb(checked.back(), access)))
                    checked.push_back(access);
            }
        }
        erase_if(checked, [](const Access& access) { return !access.writes && isPadding(access); });
        append_range(all, checked);
    }
    nameDynamicArrays(all);
    for (const Access& access : all) checkOnDevice(access, traits);
}

void checkHostAccesses(Function& function) {
    HostVariables variables;
    std::vector<SmallVector<Access, 2>> checked;
    for (BasicBlock& block : function) {
        for (Instruction& instruction : block) {
            checkLentBuffer(instruction);
            SmallVector<Access, 2> accesses = accessesOf(instruction);
            if (!all_of(accesses, [&](const Access& access) { return variables.isPrivate(access); }))
                checked.push_back(std::move(accesses));
        }
    }
    for (const auto& accesses : checked) checkOnHost(accesses);
}

} // namespace texelscope::compiler
