// Follows the first value of each variable that has no initializer, and reports it where it decides a branch, an
// address or a result. Only what that value can reach is followed, so a variable that is always set first costs
// nothing:
//
//     %sum = load @unset.sum                %next.unset = %sum.unset != 0
//     %next = fadd %sum, %x         ->      if (%next.unset) call @texelscopeUseUnset(sum)
//     store %next, ptr %out                 store %next, ptr %out
//
// A variable that stays in memory gets a twin that holds its unset bits. Once its address leaves the function, all of
// it counts as set.

#include "compiler/passes/accesses.hpp"
#include "compiler/passes/marks.hpp"
#include "compiler/passes/named_variables.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/unset_bits.hpp"
#include "compiler/probes/probes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

/// On the store of a launch's argument into the slot that cudaLaunchKernel reads.
constexpr StringLiteral launchArgumentKind = "texelscope.argument";

/// The emulator's checks look at memory, and change none that the program reads.
bool isAccessHook(const Instruction& instruction) {
    const StringRef callee = calleeOf(instruction);
    return any_of(std::array{"texelscopeRead", "texelscopeWrite", "texelscopeUseDynamicArray", "texelscopeHost"},
                  [&](StringRef prefix) { return callee.starts_with(prefix); });
}

bool holdsPrintArguments(const Value* variable) {
    return isa_and_nonnull<AllocaInst>(variable) && any_of(variable->users(), [](const User* user) {
               return calleeOf(*cast<Instruction>(user)) == "texelscopePrint";
           });
}

/// All that a function does with a variable in memory.
struct MemoryUses {
    SmallVector<LoadInst*> loads;
    SetVector<Instruction*> writes;
    SetVector<Instruction*> escapes;
};

/// Empty where a pointer may lead into this variable or another.
std::optional<MemoryUses> usesOf(AllocaInst& variable) {
    MemoryUses uses;
    SetVector<Value*> pointers;
    pointers.insert(&variable);
    for (std::size_t i = 0; i < pointers.size(); ++i) {
        for (User* each : pointers[i]->users()) {
            auto* const user = cast<Instruction>(each);
            auto* const store = dyn_cast<StoreInst>(user);
            if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) {
                if (onlyObjectOf(user) != &variable) return std::nullopt;
                pointers.insert(user);
            } else if (auto* const load = dyn_cast<LoadInst>(user)) {
                uses.loads.push_back(load);
            } else if (const auto* const target = dyn_cast<MemIntrinsic>(user)) {
                if (target->getRawDest() == pointers[i]) uses.writes.insert(user);
            } else if (store != nullptr && store->getValueOperand() != pointers[i]) {
                uses.writes.insert(user);
            } else if (!isa<ICmpInst, LifetimeIntrinsic>(user) && !isAccessHook(*user) &&
                       !user->hasMetadata(LLVMContext::MD_nosanitize)) {
                uses.escapes.insert(user);
            }
        }
    }
    return uses;
}

class UnsetValues {
public:
    UnsetValues(Function& function, const Job& job) : function_(function), job_(job), builder_(function.getContext()) {}

    void checkAll() {
        findSources();
        if (followed_.empty()) return;
        for (std::size_t i = 0; i < followed_.size(); ++i) {
            for (User* user : followed_[i]->users()) {
                if (handsUnsetOn(*cast<Instruction>(user))) followed_.insert(cast<Instruction>(user));
            }
        }
        SmallVector<Instruction*> inOrder;
        for (BasicBlock* block : ReversePostOrderTraversal(&function_))
            append_range(inOrder, make_pointer_range(*block));
        for (Instruction* instruction : inOrder) {
            if (followed_.contains(instruction)) follow(*instruction);
        }
        for (Instruction* instruction : followed_) {
            if (isa<PHINode>(instruction) && states_.contains(instruction)) joinAt(*cast<PHINode>(instruction));
        }
        for (const auto& [variable, twin] : twins_) keepInStep(*variable, twin);
        for (Instruction* instruction : inOrder) {
            if (!handsUnsetOn(*instruction)) checkOperands(*instruction);
        }
    }

private:
    struct Twin {
        AllocaInst* bits = nullptr;
        const Value* source = nullptr;
        MemoryUses uses;
    };

    void findSources() {
        SmallVector<std::pair<AllocaInst*, const Value*>> inMemory;
        for (Instruction& instruction : instructions(function_)) {
            if (auto* const load = dyn_cast<LoadInst>(&instruction);
                load != nullptr && isUnsetSource(getUnderlyingObject(load->getPointerOperand())))
                followed_.insert(load);
            const auto* const copy = dyn_cast<MemCpyInst>(&instruction);
            const Value* const source = copy != nullptr ? getUnderlyingObject(copy->getRawSource()) : nullptr;
            if (!isUnsetSource(source)) continue;
            if (auto* const variable = dyn_cast_or_null<AllocaInst>(onlyObjectOf(copy->getRawDest())))
                inMemory.emplace_back(variable, source);
        }
        if (inMemory.empty()) return;
        const DominatorTree dominators(function_);
        for (const auto& [variable, source] : inMemory) addTwin(*variable, source, dominators);
    }

    void addTwin(AllocaInst& variable, const Value* source, const DominatorTree& dominators) {
        // A twin doubles the stack that its variable takes.
        const std::uint64_t largest = job_.isDevice() ? 16 << 10 : 64 << 10;
        if (twins_.contains(&variable) || !variable.isStaticAlloca() || sizeOf(variable) > largest) return;
        std::optional<MemoryUses> uses = usesOf(variable);
        if (!uses) return;
        erase_if(uses->loads, [&](const LoadInst* load) {
            return any_of(uses->escapes, [&](const Instruction* escape) { return dominators.dominates(escape, load); });
        });
        if (uses->loads.empty()) return;
        followed_.insert_range(uses->loads);
        auto* const bits = cast<AllocaInst>(variable.clone());
        bits->insertBefore(variable.getIterator());
        twins_[&variable] = {bits, source, std::move(*uses)};
    }

    static std::uint64_t sizeOf(const AllocaInst& variable) {
        return variable.getAllocationSize(variable.getDataLayout()).value_or(TypeSize::getZero());
    }

    void moveBefore(Instruction& instruction) {
        builder_.SetInsertPoint(&instruction);
        builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
    }

    Value* originFor(const Value* source) {
        return builder_.CreatePtrToInt(declarationFor(*function_.getParent(), source), builder_.getInt64Ty());
    }

    Unset of(Value* value) {
        if (const auto found = states_.find(value); found != states_.end()) return found->second;
        return {Constant::getNullValue(bitsTypeOf(value->getType(), function_.getDataLayout())), builder_.getInt64(0)};
    }

    const Twin* twinAt(const Value* pointer) {
        const auto* const found = twins_.find(dyn_cast_or_null<AllocaInst>(onlyObjectOf(pointer)));
        return found != twins_.end() ? &found->second : nullptr;
    }
    Value* placeInTwin(Value* pointer) {
        return builder_.CreatePtrAdd(twinAt(pointer)->bits, offsetIn(builder_, pointer, onlyObjectOf(pointer)));
    }

    void follow(Instruction& instruction) {
        moveBefore(instruction);
        Type* const type = bitsTypeOf(instruction.getType(), function_.getDataLayout());
        Unset state;
        if (auto* const load = dyn_cast<LoadInst>(&instruction)) {
            Value* const pointer = load->getPointerOperand();
            if (const Twin* const twin = twinAt(pointer))
                state = {builder_.CreateAlignedLoad(type, placeInTwin(pointer), load->getAlign()),
                         originFor(twin->source)};
            else state = {allBitsOf(type), originFor(getUnderlyingObject(pointer))};
        } else if (isa<PHINode>(instruction)) {
            state = {builder_.CreatePHI(type, 2), builder_.CreatePHI(builder_.getInt64Ty(), 2)};
        } else {
            state = unsetAfter(builder_, instruction, [this](Value* operand) { return of(operand); });
        }
        states_[&instruction] = state;
    }

    void joinAt(PHINode& join) {
        const Unset state = of(&join);
        for (const Use& way : join.incoming_values()) {
            cast<PHINode>(state.bits)->addIncoming(of(way).bits, join.getIncomingBlock(way));
            cast<PHINode>(state.origin)->addIncoming(of(way).origin, join.getIncomingBlock(way));
        }
    }

    void keepInStep(AllocaInst& variable, const Twin& twin) {
        // Through a pointer that has escaped, anything may set a value again unseen.
        const bool seesAllWrites = twin.uses.escapes.empty();
        for (Instruction* write : twin.uses.writes) {
            moveBefore(*write);
            if (auto* const store = dyn_cast<StoreInst>(write)) {
                Value* const bits = of(store->getValueOperand()).bits;
                builder_.CreateAlignedStore(seesAllWrites ? bits : Constant::getNullValue(bits->getType()),
                                            placeInTwin(store->getPointerOperand()), store->getAlign());
                continue;
            }
            auto* const target = cast<MemIntrinsic>(write);
            auto* const copy = dyn_cast<MemTransferInst>(target);
            const bool unsets = copy != nullptr && isUnsetSource(getUnderlyingObject(copy->getRawSource()));
            builder_.CreateMemSet(placeInTwin(target->getRawDest()), builder_.getInt8(unsets ? 0xFF : 0),
                                  target->getLength(), Align(1));
        }
        for (Instruction* escape : twin.uses.escapes) {
            moveBefore(*escape);
            builder_.CreateMemSet(twin.bits, builder_.getInt8(0), sizeOf(variable), Align(1));
        }
    }

    /// Makes the call only if `condition` holds.
    void callIf(Value* condition, Instruction& user, StringRef hook, ArrayRef<Value*> arguments) {
        if (condition == builder_.getFalse()) return;
        builder_.SetInsertPoint(SplitBlockAndInsertIfThen(condition, &user, false));
        builder_.SetCurrentDebugLocation(user.getDebugLoc());
        callEmulator(builder_, hook, arguments);
    }

    void checkStore(StoreInst& store, const Unset& value) {
        const Value* const target = onlyObjectOf(store.getPointerOperand());
        if (holdsPrintArguments(target)) {
            callIf(anyBit(builder_, value.bits), store, useHook, {value.origin});
        } else if (store.getMetadata(launchArgumentKind) != nullptr) {
            callIf(isMoreThanPart(value), store, "texelscopePassUnset", {value.origin, store.getPointerOperand()});
        } else if (!job_.isDevice() || isa_and_nonnull<AllocaInst>(target) || copyOf(store) != nullptr) {
            callIf(isComputed(builder_, value), store, useHook, {value.origin});
        } else {
            const std::uint64_t bytes = store.getDataLayout().getTypeStoreSize(store.getValueOperand()->getType());
            callIf(isMoreThanPart(value), store, "texelscopeStoreUnset",
                   {value.origin, store.getPointerOperand(), builder_.getInt64(bytes)});
        }
    }

    /// A struct may travel as one number, and copying one with a member unset is fine.
    Value* isMoreThanPart(const Unset& value) {
        return builder_.CreateOr(isComputed(builder_, value), everyBit(builder_, value.bits));
    }

    void checkArgument(CallBase& call, const Use& argument, const Unset& value) {
        constexpr unsigned firstSurfaceValue = 5;
        const StringRef callee = calleeOf(call);
        const bool isAddress = isAccessHook(call) || isa<MemIntrinsic>(call) || call.isCallee(&argument);
        // CUDA's calls say themselves what is wrong with a pointer.
        if (!isAddress && argument->getType()->isPointerTy() && !job_.isDevice()) return;
        const bool isWhole = isAddress || call.getFunctionType()->isVarArg() ||
                             (callee.starts_with("texelscope") &&
                              (callee != "texelscopeFetch" || argument.getOperandNo() < firstSurfaceValue));
        callIf(isWhole ? anyBit(builder_, value.bits) : isMoreThanPart(value), call, useHook, {value.origin});
    }

    void checkOperands(Instruction& user) {
        if (isProbe(user) || isa<AssumeInst>(user)) return;
        for (const Use& operand : user.operands()) {
            if (!states_.contains(operand)) continue;
            moveBefore(user);
            const Unset value = of(operand);
            if (auto* const call = dyn_cast<CallBase>(&user)) checkArgument(*call, operand, value);
            else if (isa<StoreInst>(user) && operand.getOperandNo() == 0) checkStore(cast<StoreInst>(user), value);
            else
                callIf(isa<ReturnInst>(user) ? isMoreThanPart(value) : anyBit(builder_, value.bits), user, useHook,
                       {value.origin});
        }
    }

    static constexpr StringLiteral useHook = "texelscopeUseUnset";

    Function& function_;
    const Job& job_;
    IRBuilder<> builder_;
    SetVector<Instruction*> followed_;
    DenseMap<const Value*, Unset> states_;
    MapVector<AllocaInst*, Twin> twins_;
};

} // namespace

void markKernelArguments(Function& function) {
    if (!function.getName().contains(marks::stubPrefix)) return;
    for (Instruction& instruction : instructions(function)) {
        auto* const store = dyn_cast<StoreInst>(&instruction);
        if (store != nullptr && isa<Argument>(store->getValueOperand()) &&
            !store->getValueOperand()->getType()->isPointerTy())
            store->setMetadata(launchArgumentKind, MDNode::get(function.getContext(), {}));
    }
}

void checkUnsetValues(Function& function, const Job& job) { UnsetValues(function, job).checkAll(); }

} // namespace texelscope::compiler
