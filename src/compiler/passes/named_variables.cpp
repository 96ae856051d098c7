// Turns the front end's note on a local variable into a name that survives inlining. One with no initializer starts as
// a copy of a constant that the optimizer cannot see into, so that every use of its first value stays a load of that:
//
//     call @llvm.var.annotation(%sum, ...)    ->    memcpy(%sum, @unset.sum)

#include "compiler/passes/named_variables.hpp"

#include "compiler/passes/accesses.hpp"
#include "compiler/passes/marks.hpp"
#include "compiler/passes/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/FormatVariadic.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

constexpr StringLiteral nameKind = "texelscope.name";

const MDNode* nameOf(const Value* variable) {
    if (const auto* const local = dyn_cast_or_null<AllocaInst>(variable)) return local->getMetadata(nameKind);
    const auto* const global = dyn_cast_or_null<GlobalVariable>(variable);
    return global != nullptr ? global->getMetadata(nameKind) : nullptr;
}

StringRef textAt(const Value* pointer) {
    StringRef text;
    getConstantStringInfo(pointer->stripPointerCasts(), text);
    return text;
}

/// Clang's own pattern: a NaN in a float, and elsewhere a number that is no likely index or address.
std::uint8_t patternByteOf(const Type* type) {
    while (type->isArrayTy()) type = type->getArrayElementType();
    return type->isFPOrFPVectorTy() ? 0xFF : 0xAA;
}

void fillWithPattern(MutableArrayRef<std::uint8_t> bytes, Type* type, const DataLayout& layout) {
    std::ranges::fill(bytes.take_front(layout.getTypeAllocSize(type)), patternByteOf(type));
    if (auto* const record = dyn_cast<StructType>(type)) {
        for (unsigned i = 0; i < record->getNumElements(); ++i)
            fillWithPattern(bytes.drop_front(layout.getStructLayout(record)->getElementOffset(i)),
                            record->getElementType(i), layout);
    } else if (type->isArrayTy() && type->getArrayElementType()->isAggregateType()) {
        Type* const element = type->getArrayElementType();
        for (std::uint64_t i = 0; i < type->getArrayNumElements(); ++i)
            fillWithPattern(bytes.drop_front(i * layout.getTypeAllocSize(element)), element, layout);
    }
}

void beginUnset(CallInst& note, std::uint64_t bytes, MDNode* name) {
    Value* const variable = note.getArgOperand(0);
    const auto* const local = dyn_cast<AllocaInst>(variable);
    IRBuilder<> builder(&note);
    Type* const type = local != nullptr ? local->getAllocatedType() : ArrayType::get(builder.getInt8Ty(), bytes);
    auto* const source = new GlobalVariable(*note.getModule(), type, true, GlobalValue::PrivateLinkage,
                                            Constant::getNullValue(type), "unset");
    source->setExternallyInitialized(true);
    source->setMetadata(nameKind, name);
    const Align alignment = local != nullptr ? local->getAlign() : Align(1);
    source->setAlignment(alignment);
    builder.CreateMemCpy(variable, alignment, source, alignment, bytes);
}

} // namespace

bool isNamed(const Value& variable) { return nameOf(&variable) != nullptr; }

bool isUnsetSource(const Value* variable) { return isa_and_nonnull<GlobalVariable>(variable) && isNamed(*variable); }

void nameLocalVariables(Function& function) {
    LLVMContext& context = function.getContext();
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
        auto* const note = dyn_cast<IntrinsicInst>(&instruction);
        if (note == nullptr || note->getIntrinsicID() != Intrinsic::var_annotation) continue;
        StringRef text = textAt(note->getArgOperand(1));
        std::uint64_t unsetBytes = 0;
        if (!text.consume_front(marks::localNote) || text.consumeInteger(10, unsetBytes)) continue;
        MDNode* const name = MDNode::get(context, {MDString::get(context, text.ltrim()),
                                                   MDString::get(context, textAt(note->getArgOperand(2))),
                                                   ValueAsMetadata::get(note->getArgOperand(3))});
        if (auto* const local = dyn_cast<AllocaInst>(note->getArgOperand(0))) local->setMetadata(nameKind, name);
        if (unsetBytes != 0) beginUnset(*note, unsetBytes, name);
        note->eraseFromParent();
    }
}

bool inlineUsesOfLocals(Module& module) {
    constexpr unsigned mostInstructions = 2000;
    const auto isLocal = [](const Use& argument) {
        const Value* const object = argument->getType()->isPointerTy() ? onlyObjectOf(argument) : nullptr;
        return object != nullptr && isNamed(*object);
    };
    bool marksAny = false;
    for (Function& function : module) {
        for (Instruction& instruction : instructions(function)) {
            auto* const call = dyn_cast<CallInst>(&instruction);
            const Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
            if (callee == nullptr || callee->isDeclaration() || callee == &function || call->isNoInline() ||
                call->hasFnAttr(Attribute::AlwaysInline) || none_of(call->args(), isLocal) ||
                callee->getInstructionCount() > mostInstructions)
                continue;
            call->addFnAttr(Attribute::AlwaysInline);
            marksAny = true;
        }
    }
    return marksAny;
}

void giveUnsetTheirPattern(Module& module) {
    // Past this, the pattern would only make the program's file large.
    constexpr std::uint64_t largestKept = 1024;
    for (GlobalVariable* source : to_vector(make_pointer_range(module.globals()))) {
        if (!isUnsetSource(source)) continue;
        Type* const type = source->getValueType();
        const std::uint64_t bytes = module.getDataLayout().getTypeAllocSize(type);
        for (User* user : to_vector(source->users())) {
            auto* const copy = dyn_cast<MemCpyInst>(user);
            if (copy == nullptr || bytes <= largestKept) continue;
            IRBuilder<> builder(copy);
            builder.CreateMemSet(copy->getDest(), builder.getInt8(patternByteOf(type)), copy->getLength(),
                                 copy->getDestAlign());
            copy->eraseFromParent();
        }
        source->removeDeadConstantUsers();
        if (source->use_empty()) {
            source->eraseFromParent();
            continue;
        }
        std::vector<std::uint8_t> pattern(bytes);
        fillWithPattern(pattern, type, module.getDataLayout());
        source->replaceInitializer(ConstantDataArray::get(module.getContext(), pattern));
        source->setExternallyInitialized(false);
        source->clearMetadata();
    }
}

Constant* declarationFor(Module& module, const Value* variable) {
    std::string name;
    StringRef file;
    std::uint64_t line = 0;
    if (const MDNode* const known = nameOf(variable)) {
        name = cast<MDString>(known->getOperand(0))->getString();
        file = cast<MDString>(known->getOperand(1))->getString();
        line = mdconst::extract<ConstantInt>(known->getOperand(2))->getZExtValue();
    } else if (const auto* const global = dyn_cast_or_null<GlobalVariable>(variable)) {
        StringRef symbol = global->getName();
        symbol.consume_front(marks::deviceSymbolPrefix);
        // A static local variable has its function's name before its own, and a constant one's is __const.f.name.
        name = demangle(symbol);
        name.erase(0, name.find_last_of(":.") + 1);
        SmallVector<DIGlobalVariableExpression*> found;
        global->getDebugInfo(found);
        if (!found.empty()) {
            file = found[0]->getVariable()->getFilename();
            line = found[0]->getVariable()->getLine();
        }
    }
    const std::string symbol = formatv("texelscope.declared.{0}.{1}.{2}", name, file, line);
    if (GlobalVariable* const made = module.getNamedGlobal(symbol)) return made;
    IRBuilder<> builder(module.getContext());
    Constant* const members =
        ConstantStruct::getAnon({builder.CreateGlobalString(name, "", 0, &module),
                                 builder.CreateGlobalString(file, "", 0, &module), builder.getInt64(line)});
    auto* const declared =
        new GlobalVariable(module, members->getType(), true, GlobalValue::PrivateLinkage, members, symbol);
    declared->setAlignment(Align(sizeof(void*)));
    return declared;
}

} // namespace texelscope::compiler
