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
    std::string name;
    const DIType* type = nullptr;
    const DILocation* declaredAt = nullptr;
    bool refers = false;                 ///< its slot holds the address of what is shown, as for a reference or `this`
    bool isAliased = false;              ///< a pointer to it is kept, so any store or call may change it
    std::uint64_t offset = 0;            ///< in its slot
    std::vector<Variable> otherBindings; ///< the further names of a structured binding
    std::optional<std::uint32_t> pointedTo; ///< a variable that stands for what this pointer leads to
};

/// Where a pointer leads in a variable.
struct Target {
    Variable* variable = nullptr;
    Variable* through = nullptr; ///< in place of that: a pointer, which leads somewhere else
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
        std::int64_t offset = 0;
        if (!isa_and_nonnull<AllocaInst, Argument>(slot) || !record.getExpression()->extractIfOffset(offset) ||
            declared.getName().empty() || (declared.isArtificial() && !declared.isObjectPointer()) ||
            bytesOfType(type) == 0 || bytesOfType(type) > largestVariable || (offset == 0 && variables_.contains(slot)))
            return;
        std::string name = declared.getName().str();
        // The members of a pack have one name.
        if (const unsigned count = declared.isParameter() ? ++parametersCalled_[name] : 1; count > 1)
            name += "#" + std::to_string(count);
        const std::uint32_t index =
            probes_.addVariable({name, probes_.types().indexOf(type), probes_.scopeOf(declared.getScope())});
        const Variable variable{.slot = slot,
                                .index = index,
                                .name = name,
                                .type = type,
                                .declaredAt = record.getDebugLoc().get(),
                                .refers = refers,
                                .offset = static_cast<std::uint64_t>(offset)};
        if (const auto [known, isNew] = variables_.insert({slot, variable}); !isNew)
            known->second.otherBindings.push_back(variable);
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
        if (target.variable != nullptr && load != nullptr && !target.variable->refers)
            target.through = std::exchange(target.variable, nullptr);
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
            LoadInst* const load =
                builder_.CreateAlignedLoad(type, builder_.CreateInBoundsPtrAdd(first, offset), Align(1));
            load->setMetadata(addedLoad, MDNode::get(load->getContext(), {}));
            probes_.add(builder_, ProbeKind::Value, location, place, offset, load);
        }
    }

    void addWhole(const Variable& variable, const DILocation* location, bool mayBeSame) {
        Value* const first = variable.refers ? builder_.CreateLoad(builder_.getPtrTy(), variable.slot) : variable.slot;
        addWhole(variable,
                 variable.offset != 0 ? builder_.CreateInBoundsPtrAdd(first, builder_.getInt64(variable.offset))
                                      : first,
                 location, mayBeSame);
        for (const Variable& other : variable.otherBindings) addWhole(other, location, mayBeSame);
    }

    Value* offsetOf(const Target& target) {
        Value* offset = builder_.getInt64(0);
        for (GEPOperator* step : target.steps)
            offset = builder_.CreateAdd(offset, emitGEPOffset(&builder_, function_.getDataLayout(), step, true));
        return offset;
    }

    /// A caller's variable is no memory that the emulator hears of.
    void addStoreThrough(Variable& pointer, const Target& target, StoreInst& store) {
        constexpr std::uint64_t shownBytes = 512;
        const DIType* const element = pointeeOf(pointer.type);
        Value* const value = store.getValueOperand();
        if (bytesOfType(element) == 0 || bytesOfType(element) > shownBytes || !isWholeNumber(value->getType()) ||
            value->getType()->isPointerTy())
            return;
        TypeList& types = probes_.types();
        if (!pointer.pointedTo)
            pointer.pointedTo = probes_.addVariable(
                {pointer.name, types.arrayOf(types.indexOf(element), shownBytes / bytesOfType(element)),
                 probes_.addEmptyScope()});
        probes_.addIfLocal(builder_, store.getPointerOperand(), store.getDebugLoc().get(),
                           {.subject = *pointer.pointedTo}, offsetOf(target), value);
    }

    /// Returns the variable, if it is known.
    const Variable* addAfterStore(StoreInst& store, const DILocation* location) {
        const Target target = targetOf(store.getPointerOperand());
        if (target.through != nullptr) addStoreThrough(*target.through, target, store);
        if (target.variable == nullptr) return nullptr;
        if (location == nullptr) location = target.variable->declaredAt;
        Value* const value = store.getValueOperand();
        const bool hasBindings = !target.variable->otherBindings.empty();
        if (target.isSlot || hasBindings || !isWholeNumber(value->getType())) {
            addWhole(*target.variable, location, hasBindings);
            return target.variable;
        }
        probes_.add(builder_, ProbeKind::Value, location, {.subject = target.variable->index}, offsetOf(target), value);
        return target.variable;
    }

    void addResult(ReturnInst& end) {
        const DITypeRefArray types = function_.getSubprogram()->getType()->getTypeArray();
        if (types.size() == 0 || bytesOfType(types[0]) == 0 || isReference(types[0])) return;
        builder_.SetInsertPoint(&end);
        const Variable result{.index = probes_.addVariable({"return", probes_.types().indexOf(types[0]),
                                                            probes_.scopeOf(function_.getSubprogram()), true}),
                              .type = types[0]};
        const DILocation* const location = end.getDebugLoc().get();
        Value* value = end.getReturnValue();
        if (value == nullptr) {
            if (function_.hasStructRetAttr()) addWhole(result, function_.getArg(0), location, false);
        } else if (auto* const load = dyn_cast<LoadInst>(value);
                   load != nullptr && kindOfType(types[0]) != TypeKind::Bool && !isWholeNumber(value->getType())) {
            addWhole(result, load->getPointerOperand(), location, false);
        } else {
            if (value->getType()->isIntegerTy(1)) value = builder_.CreateZExt(value, builder_.getInt8Ty());
            if (isWholeNumber(value->getType()))
                probes_.add(builder_, ProbeKind::Value, location, {.subject = result.index}, nullptr, value);
        }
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
    std::map<std::string, unsigned> parametersCalled_;
};

} // namespace

void addValueProbes(Function& function, Probes& probes) { ValueProbes(function, probes).addAll(); }

} // namespace texelscope::compiler
