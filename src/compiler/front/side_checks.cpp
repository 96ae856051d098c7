#include "compiler/front/side_checks.hpp"

#include "compiler/front/messages.hpp"
#include "compiler/front/notes.hpp"
#include "compiler/front/type_facts.hpp"
#include "compiler/passes/lines.hpp"
#include "compiler/passes/marks.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <fmt/format.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace texelscope::compiler {

using namespace clang;

namespace {

/// Where nvcc lets a function run. `Either` is for those that the compiler or a library's header makes.
enum class Space : std::uint8_t { Host, ConstexprHost, Device, Both, Either };

template <class Attribute> bool isWritten(const Decl& declared) {
    return llvm::any_of(declared.specific_attrs<Attribute>(), [](const Attr* one) { return !one->isImplicit(); });
}

bool isReference(const VarDecl& variable) {
    return variable.getType()->isCUDADeviceBuiltinTextureType() || variable.getType()->isCUDADeviceBuiltinSurfaceType();
}

bool isDevices(const VarDecl& variable) {
    return isReference(variable) || variable.hasAttr<CUDADeviceAttr>() || variable.hasAttr<CUDASharedAttr>() ||
           isWritten<CUDAConstantAttr>(variable);
}

std::string shownName(const FunctionDecl& function) {
    if (isLambdaCallOperator(&function)) return "the lambda";
    const auto* const owner = dyn_cast<CXXRecordDecl>(function.getParent());
    return (function.isInStdNamespace() ? "std::"
            : owner != nullptr          ? owner->getNameAsString() + "::"
                                        : "") +
           function.getNameAsString();
}

class SideChecker {
public:
    SideChecker(CodeGenerator& generator, const Job& job, const UserFiles& files, Report& report)
        : generator_(generator), job_(job), files_(files), report_(report) {}

    void run() {
        llvm::Module& module = *generator_.GetModule();
        for (llvm::GlobalVariable& variable : module.globals()) mark(variable);
        for (llvm::Function& function : module) {
            if (job_.isDevice()) mark(function);
            const auto* const declared = declarationOf<FunctionDecl>(function);
            if (declared == nullptr) continue;
            const Space space = spaceOf(*declared);
            if (job_.isDevice() && space != Space::Device && space != Space::Both) continue;
            if (job_.isDevice() && space == Space::Device) {
                checkConstants(*declared);
                checkTablesIn(declared->getBody(), declared->getASTContext());
            }
            for (const llvm::Instruction& instruction : llvm::instructions(function)) check(instruction, space);
        }
    }

private:
    template <class Kind> const Kind* declarationOf(const llvm::GlobalValue& value) const {
        // Clang turns a device's printf into a call of this name, which is not the C library's function.
        if (value.getName() == "vprintf") return nullptr;
        return dyn_cast_or_null<Kind>(generator_.GetDeclForMangledName(value.getName()));
    }

    [[nodiscard]] bool isFrom(const Decl& declared, llvm::StringRef header) const {
        const OptionalFileEntryRef file = files_.fileOf(declared.getLocation());
        return file && file->getName().ends_with(header);
    }

    /// nvcc has device forms of these, but not of a maths function of one whole number.
    [[nodiscard]] bool isExemptConstexpr(const FunctionDecl& function) const {
        if (isFrom(function, "/cmath")) return function.getPrimaryTemplate() == nullptr || function.getNumParams() > 1;
        return files_.isStandIn(function.getLocation()) || isFrom(function, "/std_abs.h") ||
               isFrom(function, "/initializer_list") || isFrom(function, "/bits/move.h");
    }

    [[nodiscard]] Space spaceOf(const FunctionDecl& given) const {
        const FunctionDecl& function = *given.getMostRecentDecl();
        if (function.hasAttr<CUDAGlobalAttr>()) return Space::Device;
        if (isWritten<CUDADeviceAttr>(function)) return hasNote(function, "host") ? Space::Both : Space::Device;
        if (function.isImplicit() && !function.hasAttr<CUDAHostAttr>()) return Space::Either;
        if (!function.hasAttr<CUDADeviceAttr>()) return Space::Host;
        if (isLambdaCallOperator(&function)) {
            const auto* const around = dyn_cast_or_null<FunctionDecl>(function.getParent()->getParent());
            return around != nullptr ? spaceOf(*around) : Space::Either;
        }
        const bool isPlainConstexpr =
            function.isConstexpr() && !function.isImplicit() && !function.isDefaulted() && !isExemptConstexpr(function);
        return isPlainConstexpr && !job_.options.relaxesConstexpr ? Space::ConstexprHost : Space::Either;
    }

    static void markKernel(llvm::Function& function, const FunctionDecl& declared) {
        function.addFnAttr(marks::kernel, declared.getNameAsString());
        const FunctionDecl* const defined = declared.getDefinition();
        if (defined == nullptr || defined->getNumParams() != function.arg_size()) return;
        for (unsigned i = 0; const ParmVarDecl* parameter : defined->parameters()) {
            const std::uint64_t type = argumentTypeOf(declared.getASTContext(), parameter->getType());
            function.addParamAttrs(i++, llvm::AttrBuilder(function.getContext())
                                            .addAttribute(marks::parameterName, parameter->getNameAsString())
                                            .addAttribute(marks::parameterType, std::to_string(type)));
        }
    }

    void mark(llvm::Function& function) const {
        const auto* const declared = declarationOf<FunctionDecl>(function);
        if (declared != nullptr && declared->hasAttr<CUDAGlobalAttr>()) markKernel(function, *declared);
        if (declared != nullptr && spaceOf(*declared) == Space::Host)
            function.addFnAttr(marks::hostOnly, shownName(*declared));
        else if (function.isDeclaration() && (declared == nullptr || declared->isImplicit() ||
                                              !files_.holds(declared->getFirstDecl()->getLocation())))
            function.addFnAttr(marks::library);
    }

    void mark(llvm::GlobalVariable& variable) const {
        const auto* const declared = declarationOf<VarDecl>(variable);
        if (declared == nullptr) return;
        if (isReference(*declared)) variable.addAttribute(marks::reference);
        else if (hasNote(*declared, "managed")) variable.addAttribute(marks::managed);
        else if (isWritten<CUDAConstantAttr>(*declared)) variable.addAttribute(marks::constant);
        else if (isWritten<CUDADeviceAttr>(*declared) && !declared->hasAttr<CUDASharedAttr>())
            variable.addAttribute(marks::device);
        else return;
        const Expr* const initializer = declared->getAnyInitializer();
        const auto* const constructor = dyn_cast_or_null<CXXConstructExpr>(initializer);
        const bool isSet = initializer != nullptr && (constructor == nullptr || constructor->getNumArgs() > 0);
        if (!isSet) variable.addAttribute(marks::uninitialized);
        if (declared->getType().isConstant(declared->getASTContext())) variable.addAttribute(marks::readOnly);
        if (declared->isExternallyVisible()) variable.addAttribute(marks::visibleToOthers);
    }

    void checkCall(const Line& line, const FunctionDecl& callee) {
        const Space space = spaceOf(callee);
        const std::string name = shownName(callee);
        if (space != Space::Host && space != Space::ConstexprHost) return;
        Message message = callOfHostFunction(line, name, files_.lineOf(callee.getFirstDecl()->getLocation()));
        if (!message.subject.empty()) message.subject = callee.getNameAsString();
        if (isLambdaCallOperator(&callee)) {
            message = {Message::Kind::Error,
                       files_.lineOf(callee.getLocation()),
                       "a kernel calls this lambda, which is the host's; write __device__ after its square brackets",
                       "nvcc then needs --extended-lambda.",
                       "",
                       line,
                       "it is called here"};
        } else if (isFrom(callee, "/cmath")) {
            message.text = fmt::format("{} of a whole number is a host function, which device code cannot call",
                                       callee.getNameAsString());
            message.advice = "Cast the argument to float or double.";
        } else if (name.ends_with("operator<<") && !files_.holds(callee.getLocation())) {
            message.text = "streams such as std::cout exist only on the host";
            message.advice = "Use printf in device code.";
        } else if (space == Space::ConstexprHost) {
            if (name == "std::min" || name == "std::max") message.advice = "Write min or max with no std:: before it.";
            message.advice +=
                " Since it is constexpr, the flag --expt-relaxed-constexpr also allows the call, with nvcc and here.";
        } else if (files_.isStandIn(callee.getLocation()) && job_.options.linksDeviceCode && name.starts_with("cuda")) {
            message = notCovered(line, name + " inside a kernel (dynamic parallelism)");
        }
        const bool canBeMarked = message.kind == Message::Kind::NeedsDevice;
        report_.messages.push_back(std::move(message));
        const FunctionDecl* const definition = callee.getDefinition();
        if (!canBeMarked || definition == nullptr || !followed_.insert(definition).second) return;
        followCallsIn(definition->getBody());
        if (const auto* const constructor = dyn_cast<CXXConstructorDecl>(definition)) {
            for (const CXXCtorInitializer* part : constructor->inits()) followCallsIn(part->getInit());
        }
    }

    /// A function that becomes the device's needs the user's other functions there too.
    void followCallsIn(const Stmt* statement) {
        if (statement == nullptr || isa<UnaryExprOrTypeTraitExpr, LambdaExpr>(statement)) return;
        const FunctionDecl* callee = nullptr;
        if (const auto* const call = dyn_cast<CallExpr>(statement)) callee = call->getDirectCallee();
        if (const auto* const made = dyn_cast<CXXConstructExpr>(statement)) callee = made->getConstructor();
        if (callee != nullptr && !isLambdaCallOperator(callee) && files_.holds(callee->getLocation()))
            checkCall(files_.lineOf(statement->getBeginLoc()), *callee);
        for (const Stmt* part : statement->children()) followCallsIn(part);
    }

    void refuseHostVariable(const Line& line, const VarDecl& variable) {
        report_.messages.push_back({Message::Kind::Error, line,
                                    variable.getNameAsString() + " is a host variable, which device code cannot use",
                                    "Pass it to the kernel as an argument, or declare it __constant__ or __device__."});
    }

    /// Clang gives the device each constant table of the host's, and nvcc only the elements that it can work out.
    void checkTablesIn(const Stmt* statement, const ASTContext& tree) {
        if (statement == nullptr || isa<UnaryExprOrTypeTraitExpr, LambdaExpr>(statement)) return;
        for (const Stmt* part : statement->children()) checkTablesIn(part, tree);
        const auto* const element = dyn_cast<ArraySubscriptExpr>(statement);
        const auto* const name =
            element != nullptr ? dyn_cast<DeclRefExpr>(element->getBase()->IgnoreParenImpCasts()) : nullptr;
        const auto* const table = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
        if (table != nullptr && table->isFileVarDecl() && table->getType()->isArrayType() && !isDevices(*table) &&
            files_.holds(element->getExprLoc()) && !element->getIdx()->isEvaluatable(tree))
            refuseHostVariable(files_.lineOf(element->getExprLoc()), *table);
    }

    void checkCallsIn(const Stmt* value) {
        if (value == nullptr ||
            isa<UnaryExprOrTypeTraitExpr, LambdaExpr, CXXNoexceptExpr, SubstNonTypeTemplateParmExpr>(value))
            return;
        const auto* const call = dyn_cast<CallExpr>(value);
        if (call != nullptr && call->getDirectCallee() != nullptr && call->getBuiltinCallee() == 0 &&
            files_.holds(call->getExprLoc()))
            checkCall(files_.lineOf(call->getExprLoc()), *call->getDirectCallee());
        for (const Stmt* part : value->children()) checkCallsIn(part);
    }

    /// These calls leave no code, and nvcc refuses them all the same.
    void checkConstants(const FunctionDecl& function) {
        for (const Decl* local : function.decls()) {
            const auto* const variable = dyn_cast<VarDecl>(local);
            if (variable == nullptr || isa<ParmVarDecl>(variable) || variable->getTypeSourceInfo() == nullptr) continue;
            if (variable->isConstexpr()) checkCallsIn(variable->getInit());
            if (const auto array = variable->getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>())
                checkCallsIn(array.getSizeExpr());
        }
    }

    void checkVariable(const llvm::Instruction& use, const llvm::GlobalVariable& variable) {
        const auto refuse = [&](std::string text, std::string advice) {
            report_.messages.push_back(
                {Message::Kind::Error, lineOf(use, job_.toolchain), std::move(text), std::move(advice)});
        };
        if (job_.isDevice() && variable.getName().starts_with("_ZGV"))
            refuse("a static variable in device code must start with a constant",
                   "Drop the word static, or assign the value later.");
        const auto* const declared = declarationOf<VarDecl>(variable);
        if (declared == nullptr) return;
        const std::string name = declared->getNameAsString();
        if (!job_.isDevice()) {
            if (declared->hasAttr<CUDADeviceAttr>() && files_.isStandIn(declared->getLocation()))
                refuse(name + " exists only in device code, and this function is compiled for the host",
                       "Write __global__ or __device__ before the function, and no __host__.");
            return;
        }
        // Of a write to an array's element, nvcc only warns.
        const auto* const store = dyn_cast<llvm::StoreInst>(&use);
        if (store != nullptr && variable.hasAttribute(marks::constant) && !declared->getType()->isArrayType() &&
            llvm::getUnderlyingObject(store->getPointerOperand()) == &variable)
            refuse(name + " is __constant__, so a kernel cannot change it",
                   "Make it __device__, or set it with cudaMemcpyToSymbol.");
        if (!declared->isStaticLocal() && !isDevices(*declared) && !declared->hasAttr<CUDAConstantAttr>())
            refuseHostVariable(lineOf(use, job_.toolchain), *declared);
    }

    void check(const llvm::Instruction& instruction, Space caller) {
        const auto* const call = dyn_cast<llvm::CallBase>(&instruction);
        // In a __host__ __device__ function, nvcc only warns of a host function's call.
        if (job_.isDevice() && caller == Space::Device && call != nullptr && call->getCalledFunction() != nullptr) {
            if (const auto* callee = declarationOf<FunctionDecl>(*call->getCalledFunction()))
                checkCall(lineOf(instruction, job_.toolchain), *callee);
        }
        for (const llvm::Value* operand : instruction.operands()) {
            if (!isa<llvm::Constant>(operand) || !operand->getType()->isPointerTy()) continue;
            if (const auto* variable = dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(operand)))
                checkVariable(instruction, *variable);
        }
    }

    CodeGenerator& generator_;
    const Job& job_;
    const UserFiles& files_;
    Report& report_;
    llvm::DenseSet<const FunctionDecl*> followed_;
};

} // namespace

void checkSidesAndMark(CodeGenerator& generator, const Job& job, const UserFiles& files, Report& report) {
    SideChecker(generator, job, files, report).run();
}

} // namespace texelscope::compiler
