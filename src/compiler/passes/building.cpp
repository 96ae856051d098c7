#include "compiler/passes/passes.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/DIBuilder.h>

namespace texelscope::compiler {

llvm::CallInst* callEmulator(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::ArrayRef<llvm::Value*> arguments,
                             llvm::Type* result) {
    llvm::SmallVector<llvm::Type*> types;
    for (const llvm::Value* argument : arguments) types.push_back(argument->getType());
    auto* const type = llvm::FunctionType::get(result != nullptr ? result : builder.getVoidTy(), types, false);
    llvm::FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type);
    for (const auto attribute : {llvm::Attribute::NoUnwind, llvm::Attribute::NoMerge, llvm::Attribute::Convergent,
                                 llvm::Attribute::NonLazyBind})
        llvm::cast<llvm::Function>(callee.getCallee())->addFnAttr(attribute);
    return builder.CreateCall(callee, arguments);
}

llvm::Value* offsetIn(llvm::IRBuilder<>& builder, llvm::Value* pointer, llvm::Value* variable) {
    const auto asNumber = [&](llvm::Value* address) {
        llvm::Value* const number = builder.CreatePtrToInt(address, builder.getInt64Ty());
        if (auto* const made = llvm::dyn_cast<llvm::Instruction>(number)) made->setNoSanitizeMetadata();
        return number;
    };
    llvm::Value* const first = asNumber(variable);
    return builder.CreateSub(asNumber(pointer), first);
}

llvm::Function& beginFunction(llvm::IRBuilder<>& builder, llvm::Module& module, const llvm::Twine& name,
                              llvm::ArrayRef<llvm::Type*> parameters) {
    auto* const type = llvm::FunctionType::get(builder.getVoidTy(), parameters, false);
    llvm::Function& function = *llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, name, module);
    llvm::DICompileUnit* const unit = *module.debug_compile_units_begin();
    llvm::DIBuilder debug(module, true, unit);
    function.setSubprogram(debug.createFunction(unit, function.getName(), "", unit->getFile(), 0,
                                                debug.createSubroutineType(debug.getOrCreateTypeArray({})), 0,
                                                llvm::DINode::FlagArtificial, llvm::DISubprogram::SPFlagDefinition));
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", &function));
    builder.SetCurrentDebugLocation(llvm::DILocation::get(module.getContext(), 0, 0, function.getSubprogram()));
    return function;
}

bool hasLoop(const llvm::Function& function) {
    llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> backEdges;
    llvm::FindFunctionBackedges(function, backEdges);
    return !backEdges.empty();
}

} // namespace texelscope::compiler
