// Gives each function that device code calls and does not define a meaning on the processor:
//
//     call @vprintf(...)             ->   call @texelscopePrint(...)
//     call float @sqrtf(float %x)    ->   call float @llvm.sqrt.f32(float %x)
//     call asm "..."                 ->   call @texelscopeNotCovered("inline PTX")

#include "compiler/passes/marks.hpp"
#include "compiler/passes/passes.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

StringRef replacementFor(StringRef name) {
    return StringSwitch<StringRef>(name)
#define TEXELSCOPE_REPLACED(library, emulator) .Case(#library, #emulator)
#include <texelscope/replaced_maths.inc>
#undef TEXELSCOPE_REPLACED
        .Case("vprintf", "texelscopePrint")
        .Default(name);
}

Intrinsic::ID intrinsicFor(StringRef name) {
    return StringSwitch<Intrinsic::ID>(name)
        .Cases("sqrt", "sqrtf", Intrinsic::sqrt)
        .Cases("fma", "fmaf", Intrinsic::fma)
        .Default(Intrinsic::not_intrinsic);
}

void redirect(Function& function, StringRef name) {
    Function* const known = function.getParent()->getFunction(name);
    if (known == nullptr) function.setName(name);
    else if (known != &function) function.replaceAllUsesWith(known);
}

/// The checks do not see what a library writes, so a result that comes through a pointer takes a way through a local.
void storeResultsVisibly(Function& function, Type* result) {
    for (User* user : function.users()) {
        auto* const call = dyn_cast<CallInst>(user);
        if (call == nullptr) continue;
        for (Use& argument : call->args()) {
            if (!argument->getType()->isPointerTy()) continue;
            Value* const local = IRBuilder<>(&call->getFunction()->getEntryBlock().front()).CreateAlloca(result);
            IRBuilder<> builder(call->getNextNode());
            builder.SetCurrentDebugLocation(call->getDebugLoc());
            builder.CreateStore(builder.CreateLoad(result, local), argument);
            argument.set(local);
        }
    }
}

void redirectLibraryFunction(Function& function) {
    const auto isPointer = [](const Type* type) { return type->isPointerTy(); };
    const auto isDouble = [](const Type* type) { return type->isDoubleTy(); };
    const ArrayRef<Type*> parameters = function.getFunctionType()->params();
    std::string name = function.getName().str();
    if (name.starts_with("texelscope")) {
        function.addFnAttr(Attribute::NonLazyBind);
        function.addFnAttr(Attribute::NoMerge);
        return;
    }
    if (name.starts_with("frexp") || name.starts_with("remquo"))
        storeResultsVisibly(function, Type::getInt32Ty(function.getContext()));
    if (name.starts_with("modf") || name.starts_with("sincos")) storeResultsVisibly(function, parameters[0]);
    // A GPU's long double is a double.
    if (name.ends_with('l') && name != "ceil" && any_of(parameters, isDouble)) name.pop_back();
    if (none_of(parameters, isPointer) && !function.getReturnType()->isVoidTy()) {
        function.setDoesNotAccessMemory();
        function.addFnAttr(Attribute::WillReturn);
    }
    if (const Intrinsic::ID id = intrinsicFor(name); id != Intrinsic::not_intrinsic)
        function.replaceAllUsesWith(
            Intrinsic::getOrInsertDeclaration(function.getParent(), id, {function.getReturnType()}));
    else redirect(function, replacementFor(name));
}

void defineAsFault(Function& hostFunction) {
    IRBuilder<> builder(BasicBlock::Create(hostFunction.getContext(), "", &hostFunction));
    const StringRef name = hostFunction.getFnAttribute(marks::hostOnly).getValueAsString();
    callEmulator(builder, "texelscopeCallHostFunction", {builder.CreateGlobalString(name)});
    builder.CreateUnreachable();
    hostFunction.setAttributes(hostFunction.getAttributes().removeFnAttributes(hostFunction.getContext()));
    hostFunction.setName(hostFunction.getName() + ".host");
    hostFunction.setLinkage(GlobalValue::InternalLinkage);
    hostFunction.clearMetadata();
}

/// What is not covered is named only if it runs, since headers hold much that never does.
void replaceGpuInstruction(CallInst& call) {
    IRBuilder<> builder(&call);
    Value* result = call.getType()->isVoidTy() ? nullptr : Constant::getNullValue(call.getType());
    if (const auto* const assembly = dyn_cast<InlineAsm>(call.getCalledOperand())) {
        if (!assembly->getAsmString().trim().empty())
            callEmulator(builder, "texelscopeNotCovered", {builder.CreateGlobalString("inline PTX")});
        else if (call.arg_size() == 1 && call.getArgOperand(0)->getType() == call.getType())
            result = call.getArgOperand(0);
    } else if (call.getIntrinsicID() == Intrinsic::nvvm_texsurf_handle_internal) {
        result = builder.CreateLoad(builder.getInt64Ty(), call.getArgOperand(0)->stripPointerCasts());
        cast<LoadInst>(result)->setMetadata(LLVMContext::MD_nosanitize, MDNode::get(call.getContext(), {}));
    } else if (call.getIntrinsicID() == Intrinsic::trap) {
        callEmulator(builder, "texelscopeTrap");
    } else if (call.getCalledFunction() != nullptr && call.getCalledFunction()->getName().starts_with("llvm.nvvm.")) {
        callEmulator(builder, "texelscopeNotCovered",
                     {builder.CreateGlobalString("Clang's built-in functions for GPUs")});
    } else {
        return;
    }
    if (result != nullptr) call.replaceAllUsesWith(result);
    call.eraseFromParent();
}

/// The functions that call one of these, however deeply.
SmallPtrSet<Function*, 16> callersOf(Module& module, ArrayRef<StringRef> names) {
    SmallVector<Function*> open;
    for (const StringRef name : names) {
        if (Function* const function = module.getFunction(name)) open.push_back(function);
    }
    SmallPtrSet<Function*, 16> callers;
    while (!open.empty()) {
        for (User* user : open.pop_back_val()->users()) {
            auto* const call = dyn_cast<CallBase>(user);
            if (call != nullptr && callers.insert(call->getFunction()).second) open.push_back(call->getFunction());
        }
    }
    return callers;
}

/// Lanes meet in the order of their code, which says nothing across functions.
void inlineMeetings(Module& module) {
    for (Function* function : callersOf(module, {"texelscopeBarrier", "texelscopeActiveMask"})) {
        if (!function->hasFnAttribute(Attribute::NoInline)) function->addFnAttr(Attribute::AlwaysInline);
    }
}

/// Only a barrier asks which threads have come to the end.
void dropNeedlessEnds(Module& module) {
    Function* const reachEnd = module.getFunction("texelscopeReachEnd");
    const auto isUnknown = [](const Function& function) {
        return function.getName().starts_with(marks::deviceSymbolPrefix);
    };
    const SmallPtrSet<Function*, 16> waiting = callersOf(module, {"texelscopeBarrier"});
    if (reachEnd == nullptr || any_of(module, isUnknown) ||
        any_of(waiting, [](const Function* one) { return one->hasAddressTaken(); }))
        return;
    for (User* user : make_early_inc_range(reachEnd->users())) {
        if (!waiting.contains(cast<CallInst>(user)->getFunction())) cast<CallInst>(user)->eraseFromParent();
    }
}

} // namespace

void redirectDeviceCalls(Module& module) {
    for (Function* function : to_vector(make_pointer_range(module))) {
        if (function->hasFnAttribute(marks::hostOnly)) defineAsFault(*function);
        else if (function->hasFnAttribute(marks::library) && !function->isIntrinsic())
            redirectLibraryFunction(*function);
        for (Instruction& instruction : make_early_inc_range(instructions(*function))) {
            if (auto* const call = dyn_cast<CallInst>(&instruction)) replaceGpuInstruction(*call);
        }
    }
    inlineMeetings(module);
    dropNeedlessEnds(module);
}

} // namespace texelscope::compiler
