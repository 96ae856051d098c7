// Joins the host's side of a file to the device's side, and to the emulator:
//
//     @fatbin = "..."                  ->   the device's link, from registration.cpp
//     @managed = internal global       ->   the device's variable
//     call @malloc(...)                ->   call @texelscopeMalloc(...)

#include "compiler/passes/marks.hpp"
#include "compiler/passes/passes.hpp"

#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

/// The emulator defines these in library_hooks.cpp and clock_hooks.cpp.
constexpr auto replacedFunctions = std::to_array<std::pair<const char*, const char*>>({
    {"malloc", "texelscopeMalloc"},
    {"calloc", "texelscopeCalloc"},
    {"_Znwm", "texelscopeNew"},
    {"_Znam", "texelscopeNewArray"},
    {"__assert_fail", "texelscopeHostAssert"},
    {"system", "texelscopeSystem"},
    {"_exit", "texelscopeExit"},
    {"_Exit", "texelscopeExit"},
    {"clock", "texelscopeProcessorTime"},
    {"time", "texelscopeTime"},
    {"gettimeofday", "texelscopeGetTimeOfDay"},
    {"clock_gettime", "texelscopeClockGetTime"},
    {"timespec_get", "texelscopeTimespecGet"},
    {"_ZNSt6chrono3_V212steady_clock3nowEv", "texelscopeSteadyNow"},
    {"_ZNSt6chrono3_V212system_clock3nowEv", "texelscopeSystemNow"},
    {"_ZNSt13random_device9_M_getvalEv", "texelscopeRandomDevice"},
});

void replaceLibraryFunctions(Module& module) {
    for (const auto& [library, emulator] : replacedFunctions) {
        Function* const function = module.getFunction(library);
        if (function != nullptr && function->isDeclaration())
            function->replaceAllUsesWith(module.getOrInsertFunction(emulator, function->getFunctionType()).getCallee());
    }
}

void eraseCallsOf(Module& module, StringRef name) {
    Function* const function = module.getFunction(name);
    while (function != nullptr && !function->use_empty()) cast<CallInst>(function->user_back())->eraseFromParent();
}

/// The emulator needs only some of the calls that Clang writes, and needs them before any other constructor.
void adaptRegistration(Module& module, const Job& job) {
    GlobalVariable* const wrapper = module.getNamedGlobal("__cuda_fatbin_wrapper");
    if (wrapper == nullptr) return;
    auto* const gpuCode = cast<GlobalVariable>(wrapper->getInitializer()->getAggregateElement(2));
    gpuCode->replaceAllUsesWith(
        module.getOrInsertGlobal(marks::symbolInFile(job.fileId, marks::fileLink), gpuCode->getType()));
    wrapper->setSection("");
    for (const char* name :
         {"__cudaRegisterFatBinaryEnd", "__cudaUnregisterFatBinary", "__cudaRegisterTexture", "__cudaRegisterSurface"})
        eraseCallsOf(module, name);
    const Function* const constructor = module.getFunction("__cuda_module_ctor");
    transformGlobalCtors(module, [&](Constant* entry) -> Constant* {
        if (entry->getAggregateElement(1) != constructor) return entry;
        Constant* const priority = ConstantInt::get(Type::getInt32Ty(module.getContext()), hostPriority);
        return ConstantStruct::get(cast<StructType>(entry->getType()),
                                   {priority, entry->getAggregateElement(1), entry->getAggregateElement(2)});
    });
}

void linkVariable(GlobalVariable& variable, const Job& job) {
    const std::string name = variable.getName().str();
    if (variable.hasAttribute(marks::managed)) {
        variable.setName(variable.isDeclaration() ? (marks::managedSymbolPrefix + name).str()
                                                  : marks::symbolInFile(job.fileId, name));
        variable.setInitializer(nullptr);
        variable.setLinkage(GlobalValue::ExternalLinkage);
        variable.setDSOLocal(false);
        variable.setComdat(nullptr);
        return;
    }
    const bool isHostCopy = variable.hasAttribute(marks::device) || variable.hasAttribute(marks::constant);
    if (variable.isDeclaration() || (!isHostCopy && !variable.hasAttribute(marks::reference))) return;
    variable.setConstant(false);
    if (!isHostCopy) {
        GlobalAlias::create(GlobalValue::ExternalLinkage, marks::symbolInFile(job.fileId, name), &variable);
    } else if (variable.getInitializer()->isNullValue() && !variable.hasAttribute(marks::readOnly)) {
        // Side by side, so that the emulator can rule out an access to any of them with one comparison.
        variable.setSection(".sbss.texelscope");
    }
    if (job.options.linksDeviceCode && variable.hasAttribute(marks::visibleToOthers)) {
        variable.setName(name + ".own");
        GlobalAlias::create(GlobalValue::WeakAnyLinkage, name, &variable);
    }
}

} // namespace

void linkHostSide(Module& module, const Job& job) {
    replaceLibraryFunctions(module);
    // The emulator's C++ library may have inline functions of the same names, in other versions.
    for (Function& function : module) {
        if (function.hasLinkOnceODRLinkage()) function.setVisibility(GlobalValue::HiddenVisibility);
    }
    if (!job.isCuda()) return;
    adaptRegistration(module, job);
    for (GlobalVariable& variable : module.globals()) linkVariable(variable, job);
}

} // namespace texelscope::compiler
