#include "compiler/front/tree_edits.hpp"

#include <bit>
#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/Support/Regex.h>
#include <texelscope/abi.h>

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

bool hasTagCalled(QualType type, llvm::StringRef name) {
    const TagDecl* const tag = type->getAsTagDecl();
    return tag != nullptr && tag->getName() == name;
}

texelscope_rt::TypeFacts factsOf(const ASTContext& tree, QualType given) {
    using enum texelscope_rt::NumberKind;
    static const llvm::Regex vectorName("^(u?(char|short|int|long|longlong)|float|double)[1-4](_16a|_32a)?$");
    QualType type = tree.getBaseElementType(given);
    if (type->isIncompleteType() || !type->isConstantSizeType()) return {};
    const std::int64_t size = tree.getTypeSizeInChars(type).getQuantity();
    const auto bytes = static_cast<unsigned short>(size <= 0xFFFF ? size : 0);
    if (hasTagCalled(type, "__half") || hasTagCalled(type, "__half2")) return {Float, 2, bytes};
    if (const RecordDecl* record = type->getAsRecordDecl();
        record != nullptr && !record->field_empty() && vectorName.match(record->getName()))
        type = record->field_begin()->getType();
    if (!type->isArithmeticType() || type->isEnumeralType()) return {Unknown, 0, bytes};
    return {type->isFloatingType()        ? Float
            : type->isSignedIntegerType() ? Signed
                                          : Unsigned,
            static_cast<unsigned char>(tree.getTypeSizeInChars(type).getQuantity()), bytes};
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

class HostEditor {
public:
    HostEditor(ASTContext& tree, const UserFiles& files) : tree_(tree), files_(files) {}

    void edit(Stmt*& statement) {
        const auto* const lambda = dyn_cast_or_null<LambdaExpr>(statement);
        if (statement == nullptr || isa<PseudoObjectExpr, ConstantExpr>(statement) ||
            (lambda != nullptr && lambda->isGenericLambda()))
            return;
        for (Stmt*& child : statement->children()) edit(child);
        if (auto* const assignment = dyn_cast<BinaryOperator>(statement)) hintMode(*assignment);
        if (auto* const call = dyn_cast<CallExpr>(statement)) {
            hintPointers(*call);
            statement = backwards(*call, reorderedArguments(*call));
        }
        if (auto* const made = dyn_cast<CXXConstructExpr>(statement); made != nullptr && !made->isListInitialization())
            statement = backwards(*made, {made->getArgs(), made->getNumArgs()});
    }

private:
    /// `pointer` becomes `hint(pointer, number)`.
    Expr* hinted(llvm::StringRef hint, Expr* pointer, unsigned number) {
        FunctionDecl* const function = functionCalled(tree_, hint);
        if (function == nullptr) return pointer;
        const SourceLocation place = pointer->getExprLoc();
        Expr* const first = converted(tree_, pointer, function->getParamDecl(0)->getType(), CK_BitCast);
        Expr* const second = IntegerLiteral::Create(tree_, llvm::APInt(32, number), tree_.UnsignedIntTy, place);
        return converted(tree_, callOf(*function, {first, second}, place), pointer->getType(), CK_BitCast);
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

    /// Those whose order C++ leaves to the compiler.
    llvm::MutableArrayRef<Expr*> reorderedArguments(CallExpr& call) const {
        const llvm::MutableArrayRef all(call.getArgs(), call.getNumArgs());
        const FunctionDecl* const callee = call.getDirectCallee();
        const bool isBuiltIn =
            callee != nullptr && callee->getIdentifier() != nullptr && callee->getName().starts_with("__");
        if (isBuiltIn || isa<CUDAKernelCallExpr, UserDefinedLiteral>(call) || call.getCallee()->HasSideEffects(tree_))
            return {};
        const auto* const overloaded = dyn_cast<CXXOperatorCallExpr>(&call);
        if (overloaded == nullptr) return all;
        if (overloaded->getOperator() == OO_Call && !all[0]->HasSideEffects(tree_)) return all.drop_front();
        return llvm::is_contained({OO_Plus, OO_Minus, OO_Star, OO_Slash}, overloaded->getOperator())
                   ? all
                   : llvm::MutableArrayRef<Expr*>();
    }

    /// `f(a(), b())` becomes `(second = b(), first = a(), f(first, second))`.
    Expr* backwards(Expr& whole, llvm::MutableArrayRef<Expr*> arguments) {
        if (arguments.size() < 2 ||
            llvm::none_of(arguments, [&](const Expr* one) { return one->HasSideEffects(tree_); }))
            return &whole;
        llvm::SmallVector<Expr*> steps;
        for (Expr*& argument : llvm::reverse(arguments)) {
            const QualType type = argument->getType();
            const bool canWait = argument->isGLValue() || type->isScalarType() || type.isTriviallyCopyableType(tree_);
            if (!canWait || isa<StringLiteral>(argument->IgnoreParenImpCasts())) continue;
            argument = new (tree_) OpaqueValueExpr(argument->getExprLoc(), type, argument->getValueKind(),
                                                   argument->getObjectKind(), argument);
            steps.push_back(argument);
        }
        steps.push_back(&whole);
        return PseudoObjectExpr::Create(tree_, &whole, steps, static_cast<unsigned>(steps.size() - 1));
    }

    ASTContext& tree_;
    const UserFiles& files_;
};

} // namespace

void editHostFunction(FunctionDecl& function, const UserFiles& files) {
    Stmt* body = function.getBody();
    HostEditor(function.getASTContext(), files).edit(body);
}

void editKernel(FunctionDecl& kernel) {
    ASTContext& tree = kernel.getASTContext();
    Stmt* const body = kernel.getBody();
    Expr* const atEnd = callOf(*functionCalled(tree, "texelscopeReachEnd"), {}, body->getEndLoc());
    kernel.setBody(CompoundStmt::Create(tree, {body, atEnd}, {}, body->getBeginLoc(), body->getEndLoc()));
}

} // namespace texelscope::compiler
