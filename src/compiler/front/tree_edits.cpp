#include "compiler/front/tree_edits.hpp"

#include "compiler/front/argument_order.hpp"
#include "compiler/front/local_notes.hpp"
#include "compiler/front/type_facts.hpp"
#include "compiler/front/undefined_constants.hpp"

#include <bit>
#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

namespace texelscope::compiler {

using namespace clang;

namespace {

Expr* converted(const ASTContext& tree, Expr* value, QualType type, CastKind kind) {
    return ImplicitCastExpr::Create(tree, type, kind, value, nullptr, VK_PRValue, {});
}

/// Null where the source has not included the function's header.
FunctionDecl* functionCalled(ASTContext& tree, llvm::StringRef name) {
    return tree.getTranslationUnitDecl()->lookup(&tree.Idents.get(name)).find_first<FunctionDecl>();
}

Expr* callOf(FunctionDecl& function, llvm::ArrayRef<Expr*> arguments, SourceLocation place) {
    const ASTContext& tree = function.getASTContext();
    Expr* const name = DeclRefExpr::Create(tree, {}, {}, &function, false, place, function.getType(), VK_LValue);
    return CallExpr::Create(tree,
                            converted(tree, name, tree.getPointerType(function.getType()), CK_FunctionToPointerDecay),
                            arguments, function.getReturnType(), VK_PRValue, place, {});
}

/// How many address modes the declaration of the descriptor lists.
unsigned listedModes(const Expr& pointer) {
    const auto* const address = dyn_cast<UnaryOperator>(pointer.IgnoreParenImpCasts());
    const auto* const name =
        address != nullptr ? dyn_cast<DeclRefExpr>(address->getSubExpr()->IgnoreParens()) : nullptr;
    const auto* const variable = name != nullptr ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    const auto* const members = variable != nullptr ? dyn_cast_or_null<InitListExpr>(variable->getInit()) : nullptr;
    const auto* const modes =
        members != nullptr && members->getNumInits() > 0 ? dyn_cast<InitListExpr>(members->getInit(0)) : nullptr;
    if (modes == nullptr) return 0;
    const auto isNamed = [](const Expr* mode) {
        return !isa<ImplicitValueInitExpr, IntegerLiteral>(mode->IgnoreParenImpCasts());
    };
    return static_cast<unsigned>(llvm::count_if(modes->inits(), isNamed));
}

bool isOnDevice(const ASTContext& tree) { return tree.getLangOpts().CUDAIsDevice != 0; }

bool isEditable(const Stmt* statement) {
    const auto* const lambda = dyn_cast_or_null<LambdaExpr>(statement);
    return statement != nullptr && !isa<PseudoObjectExpr, ConstantExpr>(statement) &&
           (lambda == nullptr || !lambda->isGenericLambda());
}

/// For `{}`, Clang zeroes only a union's first member.
Expr* withAllBytesZeroed(ASTContext& tree, Expr& value) {
    const auto* const byDefault = dyn_cast<CXXDefaultInitExpr>(&value);
    const auto* const list = dyn_cast<InitListExpr>(byDefault != nullptr ? byDefault->getExpr() : &value);
    const bool isEmpty =
        list != nullptr && list->getSyntacticForm() != nullptr && list->getSyntacticForm()->getNumInits() == 0;
    return isEmpty && value.isPRValue() && value.getType().isPODType(tree) ? new (tree)
                                                                                 ImplicitValueInitExpr(value.getType())
                                                                           : &value;
}

void editMemberInitializers(FunctionDecl& function, llvm::function_ref<void(Stmt*&)> edit) {
    ASTContext& tree = function.getASTContext();
    auto* const constructor = dyn_cast<CXXConstructorDecl>(&function);
    if (constructor == nullptr) return;
    for (CXXCtorInitializer*& member : constructor->inits()) {
        if (!member->isMemberInitializer()) continue;
        Stmt* value = withAllBytesZeroed(tree, *member->getInit());
        edit(value);
        if (value != member->getInit())
            member = new (tree) CXXCtorInitializer(tree, member->getMember(), member->getMemberLocation(),
                                                   member->getLParenLoc(), cast<Expr>(value), member->getRParenLoc());
    }
}

class Editor {
public:
    Editor(ASTContext& tree, const UserFiles& files) : tree_(tree), files_(files) {}

    void edit(Stmt*& statement, bool isInLambda = false) {
        if (!isEditable(statement)) return;
        if (auto* const declarations = dyn_cast<DeclStmt>(statement)) noteLocalVariables(*declarations, files_);
        for (Stmt*& child : statement->children()) edit(child, isInLambda || isa<LambdaExpr>(statement));
        if (auto* const value = dyn_cast<Expr>(statement))
            statement = withDefinedConstant(tree_, isOnDevice(tree_) ? *value : *forHost(*value, isInLambda),
                                            isOnDevice(tree_));
    }

private:
    Expr* forHost(Expr& value, bool isInLambda) {
        if (auto* const assignment = dyn_cast<BinaryOperator>(&value)) hintMode(*assignment);
        if (auto* const call = dyn_cast<CallExpr>(&value)) hintPointers(*call);
        if (auto* const list = dyn_cast<InitListExpr>(&value); list != nullptr && list->getType()->isArrayType()) {
            for (unsigned i = 0; i < list->getNumInits(); ++i) list->setInit(i, withArgumentHint(list->getInit(i)));
        }
        if (auto* const assignment = dyn_cast<BinaryOperator>(&value); assignment != nullptr &&
                                                                       assignment->getOpcode() == BO_Assign &&
                                                                       isa<ArraySubscriptExpr>(assignment->getLHS()))
            assignment->setRHS(withArgumentHint(assignment->getRHS()));
        return withArgumentsBackwards(tree_, value, isInLambda);
    }

    /// `pointer` becomes `hint(pointer, number)`.
    Expr* hinted(llvm::StringRef hint, Expr* pointer, std::uint64_t number) {
        FunctionDecl* const function = functionCalled(tree_, hint);
        if (function == nullptr) return pointer;
        const SourceLocation place = pointer->getExprLoc();
        Expr* const first = converted(tree_, pointer, function->getParamDecl(0)->getType(), CK_BitCast);
        const QualType type = function->getParamDecl(1)->getType();
        Expr* const second = IntegerLiteral::Create(tree_, llvm::APInt(tree_.getIntWidth(type), number), type, place);
        return converted(tree_, callOf(*function, {first, second}, place), pointer->getType(), CK_BitCast);
    }

    /// `&variable` in an array of `void*` may be an argument for cudaLaunchKernel.
    Expr* withArgumentHint(Expr* element) {
        if (element == nullptr || !element->getType()->isVoidPointerType()) return element;
        const auto* const address = dyn_cast<UnaryOperator>(element->IgnoreParenCasts());
        // The address of a static variable may be part of a constant.
        if (address == nullptr || address->getOpcode() != UO_AddrOf || element->isConstantInitializer(tree_, false))
            return element;
        return hinted("texelscopeDescribeArgument", element, argumentTypeOf(tree_, address->getSubExpr()->getType()));
    }

    void hintMode(BinaryOperator& assignment) {
        Expr* const mode = assignment.getLHS();
        if (assignment.getOpcode() != BO_Assign || mode->refersToBitField() ||
            !hasTagCalled(mode->getType(), "cudaTextureAddressMode"))
            return;
        const SourceLocation place = mode->getExprLoc();
        Expr* const address = UnaryOperator::Create(tree_, mode, UO_AddrOf, tree_.getPointerType(mode->getType()),
                                                    VK_PRValue, OK_Ordinary, place, false, {});
        assignment.setLHS(UnaryOperator::Create(tree_, hinted("texelscopeChooseModes", address, 1), UO_Deref,
                                                mode->getType(), VK_LValue, OK_Ordinary, place, false, {}));
    }

    void hintPointers(CallExpr& call) {
        const FunctionDecl* const callee = call.getDirectCallee();
        if (callee == nullptr || callee->getIdentifier() == nullptr || !files_.isStandIn(callee->getLocation())) return;
        const llvm::StringRef name = callee->getName();
        if (name == "cudaCreateTextureObject" && listedModes(*call.getArg(2)) != 0)
            call.setArg(2, hinted("texelscopeChooseModes", call.getArg(2), listedModes(*call.getArg(2))));
        if (!name.starts_with("cudaMemcpy") && !name.starts_with("cudaMemset") && name != "make_cudaPitchedPtr") return;
        for (Expr*& argument : llvm::MutableArrayRef(call.getArgs(), call.getNumArgs())) {
            if (!argument->getType()->isVoidPointerType() || !argument->isPRValue()) continue;
            const Type* const written = argument->IgnoreParenImpCasts()->getType().getTypePtr();
            if (!written->isPointerType() && !written->isArrayType()) continue;
            const texelscope_rt::TypeFacts facts = factsOf(tree_, {written->getPointeeOrArrayElementType(), 0});
            argument = hinted("texelscopeDescribed", argument, std::bit_cast<unsigned>(facts));
        }
    }

    ASTContext& tree_;
    const UserFiles& files_;
};

} // namespace

void editFunction(FunctionDecl& function, const UserFiles& files) {
    ASTContext& tree = function.getASTContext();
    Stmt* body = function.getBody();
    Editor editor(tree, files);
    editor.edit(body, isLambdaCallOperator(&function));
    editMemberInitializers(function, [&](Stmt*& value) { editor.edit(value); });
    if (!isOnDevice(tree) || !function.hasAttr<CUDAGlobalAttr>()) return;
    Expr* const atEnd = callOf(*functionCalled(tree, "texelscopeReachEnd"), {}, body->getEndLoc());
    function.setBody(CompoundStmt::Create(tree, {body, atEnd}, {}, body->getBeginLoc(), body->getEndLoc()));
}

void editInitializer(VarDecl& variable, const UserFiles& files) {
    Editor(variable.getASTContext(), files).edit(*variable.getInitAddress());
    variable.ensureEvaluatedStmt()->WasEvaluated = false;
}

void editMember(FieldDecl& member) {
    if (Expr* const value = member.getInClassInitializer())
        member.setInClassInitializer(withAllBytesZeroed(member.getASTContext(), *value));
}

} // namespace texelscope::compiler
