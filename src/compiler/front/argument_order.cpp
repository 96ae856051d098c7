#include "compiler/front/argument_order.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

namespace texelscope::compiler {

using namespace clang;

namespace {

bool orderShows(const ASTContext& tree, llvm::ArrayRef<Expr*> arguments) {
    return arguments.size() > 1 && llvm::any_of(arguments, [&](const Expr* one) { return one->HasSideEffects(tree); });
}

Expr* waitingValue(const ASTContext& tree, Expr& value) {
    return new (tree)
        OpaqueValueExpr(value.getExprLoc(), value.getType(), value.getValueKind(), value.getObjectKind(), &value);
}

/// Clang itself starts from the right in a call of operator+=, whatever function that is.
Expr* asAssignment(const ASTContext& tree, const CallExpr& call, Expr* callee, llvm::ArrayRef<Expr*> operands) {
    return CXXOperatorCallExpr::Create(tree, OO_PlusEqual, callee, operands, call.getType(), call.getValueKind(),
                                       call.getExprLoc(), call.getFPFeatures());
}

/// The object comes before the arguments.
Expr* memberCallBackwards(const ASTContext& tree, CXXMemberCallExpr& call) {
    const auto* const member = dyn_cast<MemberExpr>(call.getCallee()->IgnoreParens());
    if (member == nullptr || member->hasQualifier()) return &call;
    Expr* object = member->getBase();
    if (member->isArrow())
        object = UnaryOperator::Create(tree, object, UO_Deref, object->getType()->getPointeeType(), VK_LValue,
                                       OK_Ordinary, call.getExprLoc(), false, {});
    if (!object->isGLValue()) return &call;
    Expr* const waiting = waitingValue(tree, *object);
    llvm::SmallVector<Expr*> operands{waiting};
    llvm::append_range(operands, call.arguments());
    return PseudoObjectExpr::Create(tree, &call, {waiting, asAssignment(tree, call, call.getCallee(), operands)}, 1);
}

Expr* operatorBackwards(const ASTContext& tree, CXXOperatorCallExpr& call) {
    const OverloadedOperatorKind kind = call.getOperator();
    const bool isUnordered = kind == OO_Call ? !call.getArg(0)->HasSideEffects(tree)
                                             : llvm::is_contained({OO_Plus, OO_Minus, OO_Star, OO_Slash}, kind);
    return isUnordered ? asAssignment(tree, call, call.getCallee(), {call.getArgs(), call.getNumArgs()}) : &call;
}

/// `T(a(), b())` becomes `(second = b(), first = a(), T(first, second))`.
Expr* afterItsArguments(ASTContext& tree, Expr& whole, llvm::MutableArrayRef<Expr*> arguments) {
    llvm::SmallVector<Expr*> steps;
    for (Expr*& argument : llvm::reverse(arguments)) {
        const QualType type = argument->getType();
        const bool canWait = argument->isGLValue() || type->isScalarType() || type.isTriviallyCopyableType(tree);
        if (!canWait || argument->isEvaluatable(tree)) continue;
        argument = waitingValue(tree, *argument);
        steps.push_back(argument);
    }
    steps.push_back(&whole);
    return PseudoObjectExpr::Create(tree, &whole, steps, static_cast<unsigned>(steps.size() - 1));
}

Expr* callBackwards(ASTContext& tree, CallExpr& call, bool isInLambda) {
    llvm::SmallVector<Expr*> operands(call.getArgs(), call.getArgs() + call.getNumArgs());
    const FunctionDecl* const callee = call.getDirectCallee();
    const bool isBuiltIn =
        callee != nullptr && callee->getIdentifier() != nullptr && callee->getName().starts_with("__");
    if (!orderShows(tree, operands) || isBuiltIn || isa<UserDefinedLiteral>(call) ||
        (!isa<CXXMemberCallExpr>(call) && call.getCallee()->HasSideEffects(tree)))
        return &call;
    if (call.getBuiltinCallee() != 0) return afterItsArguments(tree, call, {call.getArgs(), call.getNumArgs()});
    // Clang cannot work out a constant through a member function that is called as an operator.
    if (isInLambda && isa_and_nonnull<CXXMethodDecl>(callee) && callee->isConstexpr()) return &call;
    if (auto* const member = dyn_cast<CXXMemberCallExpr>(&call)) return memberCallBackwards(tree, *member);
    if (auto* const overloaded = dyn_cast<CXXOperatorCallExpr>(&call)) return operatorBackwards(tree, *overloaded);
    // A static operator is given an object, which it ignores.
    if (const auto* const method = dyn_cast_or_null<CXXMethodDecl>(callee); method != nullptr && method->isStatic())
        operands.insert(operands.begin(), IntegerLiteral::Create(tree, llvm::APInt(32, 0), tree.IntTy, {}));
    Expr* const reordered = asAssignment(tree, call, call.getCallee(), operands);
    auto* const launch = dyn_cast<CUDAKernelCallExpr>(&call);
    if (launch == nullptr) return reordered;
    return BinaryOperator::Create(tree, launch->getConfig(), reordered, BO_Comma, call.getType(), VK_PRValue,
                                  OK_Ordinary, call.getExprLoc(), {});
}

} // namespace

Expr* withArgumentsBackwards(ASTContext& tree, Expr& whole, bool isInLambda) {
    if (auto* const call = dyn_cast<CallExpr>(&whole)) return callBackwards(tree, *call, isInLambda);
    auto* const made = dyn_cast<CXXConstructExpr>(&whole);
    if (made == nullptr || made->isListInitialization()) return &whole;
    const llvm::MutableArrayRef arguments(made->getArgs(), made->getNumArgs());
    return orderShows(tree, arguments) ? afterItsArguments(tree, whole, arguments) : &whole;
}

} // namespace texelscope::compiler
