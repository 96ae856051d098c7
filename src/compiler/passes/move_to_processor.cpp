// Makes the device's module one that can be linked with the host's:
//
//     @table = addrspace(4) constant ...              @table = internal global ...
//     define ptx_kernel void @k()             ->      define internal void @k()
//     declare float @helper()                         declare float @texelscope.device.helper()

#include "compiler/passes/marks.hpp"
#include "compiler/passes/passes.hpp"

#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

constexpr unsigned sharedSpace = 3;

bool isDeclaredVariable(const GlobalVariable& variable) {
    return variable.hasAttribute(marks::device) || variable.hasAttribute(marks::constant) ||
           variable.hasAttribute(marks::managed);
}

GlobalVariable& inPlainSpace(GlobalVariable& old) {
    if (old.getAddressSpace() == 0) return old;
    auto* const moved = new GlobalVariable(*old.getParent(), old.getValueType(), old.isConstant(), old.getLinkage(),
                                           old.hasInitializer() ? old.getInitializer() : nullptr, "", &old,
                                           GlobalValue::NotThreadLocal, 0);
    moved->copyAttributesFrom(&old);
    moved->copyMetadata(&old, 0);
    moved->takeName(&old);
    if (old.getAddressSpace() == sharedSpace) moved->addAttribute(marks::shared);
    old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(moved, old.getType()));
    old.eraseFromParent();
    return *moved;
}

/// Each file has its own of all that it defines. With -rdc, the other files can name that too.
void setLinkage(GlobalObject& object, const Job& job) {
    const std::string symbol = (marks::deviceSymbolPrefix + object.getName()).str();
    object.setComdat(nullptr);
    if (object.isDeclaration()) {
        object.setName(symbol);
        return;
    }
    // An inline variable, or a static one in an inline function, is one for all files.
    if (const auto* const variable = dyn_cast<GlobalVariable>(&object);
        variable != nullptr && job.options.linksDeviceCode && variable->hasLinkOnceLinkage() &&
        !variable->isConstant() && !variable->hasAttribute(marks::managed)) {
        object.setName(symbol);
        object.setLinkage(GlobalValue::WeakODRLinkage);
        return;
    }
    const bool isKernel = isa<Function>(object) && cast<Function>(object).hasFnAttribute(marks::kernel);
    if (job.options.linksDeviceCode && !object.isDiscardableIfUnused() && !isKernel)
        GlobalAlias::create(GlobalValue::WeakAnyLinkage, symbol, &object);
    object.setLinkage(GlobalValue::InternalLinkage);
}

void move(GlobalVariable& variable, const Job& job) {
    if (variable.getName() == "texelscope_warpSize") {
        variable.setInitializer(ConstantInt::get(variable.getValueType(), 32));
        variable.setLinkage(GlobalValue::InternalLinkage);
        variable.setExternallyInitialized(false);
        variable.setConstant(true);
        variable.setAttributes({});
    } else if (variable.isDeclaration() && variable.getName().starts_with("texelscope_")) {
        variable.setThreadLocalMode(GlobalValue::InitialExecTLSModel);
        variable.setConstant(true);
        variable.setAttributes({});
    } else if (variable.hasAttribute(marks::reference)) {
        // The host's variable starts with the handle.
        if (!variable.isDeclaration()) variable.setName(marks::symbolInFile(job.fileId, variable.getName()));
        variable.setInitializer(nullptr);
        variable.setLinkage(GlobalValue::ExternalLinkage);
        variable.setConstant(false);
        variable.clearMetadata();
    } else if (!variable.hasAttribute(marks::shared)) {
        if (isDeclaredVariable(variable)) variable.setConstant(false);
        if (isDeclaredVariable(variable) && !variable.isDeclaration())
            appendToCompilerUsed(*variable.getParent(), &variable);
        setLinkage(variable, job);
    }
    if (variable.isDeclaration()) variable.setDSOLocal(false);
}

} // namespace

void moveToProcessor(Module& module, const Job& job) {
    for (const char* name : {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"}) {
        if (GlobalVariable* const list = module.getNamedGlobal(name)) list->eraseFromParent();
    }
    module.setModuleInlineAsm("");
    for (GlobalVariable* variable : to_vector(make_pointer_range(module.globals()))) move(inPlainSpace(*variable), job);
    for (Function& function : module) {
        function.setCallingConv(CallingConv::C);
        if (function.hasFnAttribute(marks::hostOnly)) function.deleteBody();
        if (function.isDeclaration()) function.setDSOLocal(false);
        function.setComdat(nullptr);
        if (!function.isIntrinsic() && !function.hasFnAttribute(marks::library) &&
            !function.hasFnAttribute(marks::hostOnly))
            setLinkage(function, job);
    }
}

} // namespace texelscope::compiler
