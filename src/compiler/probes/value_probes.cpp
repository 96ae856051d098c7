// Tells what a local variable holds after each thing that may change it. Values go as numbers, and not by address, so
// that the variable still moves into registers:
//
//     store float %x, ptr %p + 4    ->    store float %x, ptr %p + 4
//                                         probe(Value, p, 4, %x)

#include "compiler/probes/probes.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

/// A variable with more is looked at in memory.
constexpr std::size_t mostScalarsByValue = 32;
constexpr std::uint64_t largestVariable = 64 << 10;

struct Variable {
    Value* slot = nullptr;
    std::uint32_t index = 0;
    const DIType* type = nullptr;
    const DILocation* declaredAt = nullptr;
    bool refers = false;    ///< its slot holds the address of what is shown, as for a reference or `this`
    bool isAliased = false; ///< a pointer to it is kept, so any store or call may change it
};

/// Where a pointer leads in a variable.
struct Target {
    Variable* variable = nullptr;
    SmallVector<GEPOperator*> steps;
    bool isSlot = false; ///< of one that refers, and not what it refers to
};

bool isWholeNumber(const Type* type) {
    return type->isFloatTy() || type->isDoubleTy() || type->isPointerTy() ||
           (type->isIntegerTy() && is_contained({8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
}

class ValueProbes {
public:
    ValueProbes(Function& function, Probes& probes)
        : function_(function), probes_(probes), builder_(function.getContext()) {}

    void addAll() {
        const auto original = to_vector(make_pointer_range(instructions(function_)));
        for (Instruction* instruction : original) {
            for (const DbgVariableRecord& record : filterDbgVars(instruction->getDbgRecordRange())) declare(record);
        }
        for (Instruction* instruction : original) findAliases(*instruction);
        for (Instruction* instruction : original) addAfter(*instruction);
        builder_.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        builder_.SetCurrentDebugLocation({});
        for (const auto& [slot, variable] : variables_) {
            if (isa<Argument>(slot) && !cast<Argument>(slot)->hasStructRetAttr())
                addWhole(variable, slot, variable.declaredAt, false);
        }
    }

private:
    void declare(const DbgVariableRecord& record) {
        const DILocalVariable& declared = *record.getVariable();
        Value* const slot = record.isDbgDeclare() ? record.getAddress()->stripPointerCasts() : nullptr;
        const bool refers = isReference(declared.getType()) || declared.isObjectPointer();
        const DIType* const type = refers ? pointeeOf(declared.getType()) : declared.getType();
        if (!isa_and_nonnull<AllocaInst, Argument>(slot) || record.getExpression()->getNumElements() != 0 ||
            declared.getName().empty() || (declared.isArtificial() && !declared.isObjectPointer()) ||
            bytesOfType(type) == 0 || bytesOfType(type) > largestVariable || variables_.contains(slot))
            return;
        const std::uint32_t index = probes_.addVariable(
            {declared.getName().str(), probes_.types().indexOf(type), probes_.scopeOf(declared.getScope())});
        variables_[slot] = {slot, index, type, record.getDebugLoc().get(), refers};
    }

    Variable* variableIn(Value* slot) {
        const auto found = variables_.find(slot->stripPointerCasts());
        return found != variables_.end() ? &found->second : nullptr;
    }

    Target targetOf(Value* pointer) {
        Target target;
        while (auto* const step = dyn_cast<GEPOperator>(pointer)) {
            target.steps.push_back(step);
            pointer = step->getPointerOperand();
        }
        auto* const load = dyn_cast<LoadInst>(pointer);
        target.variable = variableIn(load != nullptr ? load->getPointerOperand() : pointer);
        if (target.variable != nullptr && load != nullptr && !target.variable->refers) return {};
        target.isSlot = target.variable != nullptr && target.variable->refers && load == nullptr;
        return target;
    }

    void findAliases(Instruction& user) {
        if (!isa<StoreInst, PHINode, SelectInst, PtrToIntInst, CallInst>(user)) return;
        // A call may return what it was given, as operator[] does.
        if (isa<CallInst>(user) && !user.getType()->isPointerTy()) return;
        for (const Use& operand : user.operands()) {
            if (!operand->getType()->isPointerTy() || (isa<StoreInst>(user) && operand.getOperandNo() == 1)) continue;
            if (Variable* const variable = targetOf(operand).variable) variable->isAliased = true;
        }
    }

    void addWhole(const Variable& variable, Value* first, const DILocation* location, bool mayBeSame) {
        const ProbedPlace place{.subject = variable.index, .mayBeSame = mayBeSame};
        const std::vector<Scalar> scalars = scalarsOf(variable.type, mostScalarsByValue);
        if (scalars.size() > mostScalarsByValue) {
            probes_.add(builder_, ProbeKind::Bytes, location, place, first,
                        builder_.getInt64(bytesOfType(variable.type)));
            return;
        }
        for (const Scalar& scalar : scalars) {
            Type* type = builder_.getIntNTy(static_cast<unsigned>(8 * scalar.bytes));
            if (scalar.kind == TypeKind::Pointer) type = builder_.getPtrTy();
            if (scalar.kind == TypeKind::Float && scalar.bytes >= sizeof(float))
                type = scalar.bytes == sizeof(float) ? builder_.getFloatTy() : builder_.getDoubleTy();
            Value* const offset = builder_.getInt64(scalar.offset);
            LoadInst* const load = builder_.CreateAlignedLoad(type, builder_.CreateInBoundsPtrAdd(first, offset), Align(1));
            load->setMetadata(addedLoad, MDNode::get(load->getContext(), {}));
            probes_.add(builder_, ProbeKind::Value, location, place, offset, load);
        }
    }

    void addWhole(const Variable& variable, const DILocation* location, bool mayBeSame) {
        addWhole(variable, variable.refers ? builder_.CreateLoad(builder_.getPtrTy(), variable.slot) : variable.slot,
                 location, mayBeSame);
    }

    /// Returns the variable, if it is known.
    const Variable* addAfterStore(StoreInst& store, const DILocation* location) {
        const Target target = targetOf(store.getPointerOperand());
        if (target.variable == nullptr) return nullptr;
        if (location == nullptr) location = target.variable->declaredAt;
        Value* const value = store.getValueOperand();
        if (target.isSlot || !isWholeNumber(value->getType())) {
            addWhole(*target.variable, location, false);
            return target.variable;
        }
        Value* offset = builder_.getInt64(0);
        for (GEPOperator* step : target.steps)
            offset = builder_.CreateAdd(offset, emitGEPOffset(&builder_, store.getDataLayout(), step, true));
        probes_.add(builder_, ProbeKind::Value, location, {.subject = target.variable->index}, offset, value);
        return target.variable;
    }

    void addResult(ReturnInst& end) {
        const DITypeRefArray types = function_.getSubprogram()->getType()->getTypeArray();
        Value* result = end.getReturnValue();
        if (result == nullptr || types.size() == 0 || isReference(types[0])) return;
        builder_.SetInsertPoint(&end);
        if (result->getType()->isIntegerTy(1)) result = builder_.CreateZExt(result, builder_.getInt8Ty());
        if (!isWholeNumber(result->getType()) || result->getType()->isPointerTy()) return;
        const std::uint32_t index = probes_.addVariable(
            {"return", probes_.types().indexOf(types[0]), probes_.scopeOf(function_.getSubprogram()), true});
        probes_.add(builder_, ProbeKind::Value, end.getDebugLoc().get(), {.subject = index}, nullptr, result);
    }

    void addAfter(Instruction& instruction) {
        if (auto* const end = dyn_cast<ReturnInst>(&instruction)) addResult(*end);
        // Clang marks the pattern that it gives a variable with no initializer.
        if (!isa<StoreInst, CallInst>(instruction) || instruction.hasMetadata(LLVMContext::MD_annotation) ||
            (isa<IntrinsicInst>(instruction) && !isa<MemIntrinsic>(instruction)))
            return;
        builder_.SetInsertPoint(instruction.getNextNode());
        builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
        const DILocation* const location = instruction.getDebugLoc().get();
        SmallSetVector<const Variable*, 4> suspects;
        if (auto* const store = dyn_cast<StoreInst>(&instruction)) {
            const Variable* const known = addAfterStore(*store, location);
            if (known != nullptr ? !known->refers || variableIn(store->getPointerOperand()) != nullptr
                                 : isa<AllocaInst>(store->getPointerOperand()->stripInBoundsOffsets()))
                return;
        } else if (const auto* const fill = dyn_cast<MemIntrinsic>(&instruction)) {
            if (const Variable* const known = targetOf(fill->getRawDest()).variable) {
                addWhole(*known, location, known->isAliased || !targetOf(fill->getRawDest()).steps.empty());
                return;
            }
        } else {
            for (const Use& argument : cast<CallInst>(instruction).args()) {
                const bool isCopied = cast<CallInst>(instruction).isByValArgument(argument.getOperandNo());
                const Variable* const given =
                    argument->getType()->isPointerTy() ? targetOf(argument).variable : nullptr;
                if (given != nullptr && !isCopied) suspects.insert(given);
            }
        }
        for (const auto& [slot, variable] : variables_) {
            if (variable.isAliased && !variable.refers && isInScope(variable, location)) suspects.insert(&variable);
        }
        for (const Variable* variable : suspects) addWhole(*variable, location, true);
    }

    static bool isInScope(const Variable& variable, const DILocation* location) {
        if (location == nullptr || location->getLine() < variable.declaredAt->getLine()) return false;
        const DIScope* scope = location->getScope();
        while (scope != nullptr && scope != variable.declaredAt->getScope()) scope = scope->getScope();
        return scope != nullptr;
    }

    Function& function_;
    Probes& probes_;
    IRBuilder<> builder_;
    MapVector<Value*, Variable> variables_;
};

} // namespace

void addValueProbes(Function& function, Probes& probes) { ValueProbes(function, probes).addAll(); }

} // namespace texelscope::compiler
