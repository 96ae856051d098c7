#include "compiler/front/local_notes.hpp"

#include "compiler/passes/marks.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <fmt/format.h>

namespace texelscope::compiler {

using namespace clang;

namespace {

/// A constructor of the user's may leave members as they are. Those of the standard library know what they do.
bool startsUnset(const VarDecl& variable, const UserFiles& files) {
    if (!variable.hasInit()) return true;
    const auto* const construction = dyn_cast<CXXConstructExpr>(variable.getInit()->IgnoreImplicit());
    if (construction == nullptr || construction->requiresZeroInitialization()) return false;
    const CXXConstructorDecl& constructor = *construction->getConstructor();
    const SourceLocation declared = constructor.getParent()->getLocation();
    return !constructor.isCopyOrMoveConstructor() && (files.holds(declared) || files.isStandIn(declared)) &&
           (constructor.isTrivial() || !constructor.isConstexpr());
}

} // namespace

void noteLocalVariables(DeclStmt& declarations, const UserFiles& files) {
    for (Decl* declared : declarations.decls()) {
        auto* const variable = dyn_cast<VarDecl>(declared);
        if (variable == nullptr || !variable->hasLocalStorage() || variable->hasAttr<AnnotateAttr>() ||
            variable->getIdentifier() == nullptr || !files.holds(variable->getLocation()))
            continue;
        ASTContext& tree = variable->getASTContext();
        const QualType type = variable->getType();
        if (type->isReferenceType() || type->isDependentType() || type->isIncompleteType() ||
            !type->isConstantSizeType())
            continue;
        const bool isUnset = startsUnset(*variable, files);
        // Clang would put its own pattern in the rest of a union, as in `cudaResourceDesc resource = {}`.
        const bool isCleared = isa_and_nonnull<InitListExpr>(variable->getInit()) && type.isPODType(tree) &&
                               variable->getInit()->isConstantInitializer(tree, false);
        if (isUnset || isCleared) variable->addAttr(UninitializedAttr::CreateImplicit(tree));
        if (!isUnset && !type->isArrayType() && !type->isRecordType()) continue;
        const std::string note =
            fmt::format("{}{} {}", std::string_view(marks::localNote),
                        isUnset ? tree.getTypeSizeInChars(type).getQuantity() : 0, variable->getNameAsString());
        variable->addAttr(AnnotateAttr::CreateImplicit(tree, note, nullptr, 0));
    }
}

} // namespace texelscope::compiler
