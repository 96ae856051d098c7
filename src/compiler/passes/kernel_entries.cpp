// Gives each kernel a function that the emulator can call for a thread:
//
//     define void @k(ptr %out, i32 %n)     ->   define void @k.entry(ptr %arguments) {
//                                                   call @k(load %arguments, load %arguments + 8)

#include "compiler/passes/lines.hpp"
#include "compiler/passes/marks.hpp"
#include "compiler/passes/passes.hpp"

#include <fmt/format.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

constexpr std::uint64_t mostParameterBytes = 32764;

/// Each thread gets its own copy of a struct.
Value* takeArgument(IRBuilder<>& builder, const Argument& parameter, KernelEntry& entry) {
    const DataLayout& layout = entry.function->getDataLayout();
    Type* const type = parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
    const Align alignment =
        parameter.hasByValAttr() ? parameter.getParamAlign().valueOrOne() : layout.getABITypeAlign(type);
    const auto markOf = [&](StringRef kind) {
        return parameter.getParent()->getAttributes().getParamAttr(parameter.getArgNo(), kind).getValueAsString();
    };
    KernelParameter described{alignTo(entry.parameterBytes(), alignment), layout.getTypeAllocSize(type),
                              markOf(marks::parameterName).str()};
    markOf(marks::parameterType).getAsInteger(10, described.type);
    Value* const place = builder.CreateConstGEP1_64(builder.getInt8Ty(), entry.function->getArg(0), described.offset);
    if (parameter.hasByValAttr()) {
        AllocaInst* const copy = builder.CreateAlloca(type);
        copy->setAlignment(alignment);
        builder.CreateMemCpy(copy, alignment, place, Align(1), described.bytes);
        described.value = copy;
    } else if (type->isIntegerTy(1)) {
        // Lockstep loads only whole bytes.
        described.value = builder.CreateTrunc(builder.CreateLoad(builder.getInt8Ty(), place), type);
    } else {
        described.value = builder.CreateAlignedLoad(type, place, Align(1));
    }
    return entry.parameters.emplace_back(described).value;
}

KernelEntry addEntry(Function& kernel, const Job& job) {
    IRBuilder<> builder(kernel.getContext());
    KernelEntry entry{&beginFunction(builder, *kernel.getParent(), kernel.getName() + ".entry", builder.getPtrTy()),
                      kernel.getName().str(), kernel.getFnAttribute(marks::kernel).getValueAsString().str(),
                      lineOf(kernel.getSubprogram(), job.toolchain)};
    entry.mostThreads = kernel.getFnAttributeAsParsedInteger("nvvm.maxntid");
    SmallVector<Value*> arguments;
    for (const Argument& parameter : kernel.args()) arguments.push_back(takeArgument(builder, parameter, entry));
    builder.CreateCall(&kernel, arguments);
    builder.CreateRetVoid();
    kernel.removeFnAttr(marks::kernel);
    kernel.removeFnAttr(Attribute::NoInline);
    kernel.addFnAttr(Attribute::AlwaysInline);
    entry.function->addFnAttr(marks::kernel, entry.name);
    entry.function->addFnAttr(Attribute::NullPointerIsValid);
    appendToCompilerUsed(*kernel.getParent(), entry.function);
    return entry;
}

/// Each caller has made a copy already. Clang would copy that again as bytes, which breaks a class that owns something.
void passStructsInPlace(Function& function) {
    for (const Argument& parameter : function.args()) function.removeParamAttr(parameter.getArgNo(), Attribute::ByVal);
    for (Instruction& instruction : instructions(function)) {
        auto* const call = dyn_cast<CallBase>(&instruction);
        for (unsigned i = 0; call != nullptr && i < call->arg_size(); ++i) call->removeParamAttr(i, Attribute::ByVal);
    }
}

} // namespace

std::vector<KernelEntry> addKernelEntries(Module& module, const Job& job, Report& report) {
    std::vector<KernelEntry> entries;
    for (Function* function : to_vector(make_pointer_range(module))) {
        if (function->isDeclaration() || !function->hasFnAttribute(marks::kernel)) continue;
        const KernelEntry& entry = entries.emplace_back(addEntry(*function, job));
        const std::uint64_t bytes = entry.parameterBytes();
        if (bytes <= mostParameterBytes) continue;
        report.messages.push_back({Message::Kind::Error, entry.line,
                                   fmt::format("the parameters of {} take {} bytes, and a kernel's may take {}",
                                               entry.name, bytes, mostParameterBytes),
                                   "Copy the data to device memory, and pass a pointer."});
    }
    for_each(module, passStructsInPlace);
    return entries;
}

} // namespace texelscope::compiler
