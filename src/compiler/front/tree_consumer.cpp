#include "compiler/front/tree_consumer.hpp"

#include "compiler/front/notes.hpp"
#include "compiler/front/side_checks.hpp"
#include "compiler/front/tree_edits.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Sema/Lookup.h>

namespace texelscope::compiler {

using namespace clang;

namespace {

/// Gives `texture` and `surface` their old meaning, where the program has no other for them.
class ReferenceNames : public ExternalSemaSource {
    bool LookupUnqualified(LookupResult& result, Scope* /*scope*/) override {
        const IdentifierInfo* const name = result.getLookupName().getAsIdentifierInfo();
        if (name == nullptr || (!name->isStr("texture") && !name->isStr("surface")) || result.isForRedeclaration() ||
            result.getNameLoc().isInvalid())
            return false;
        ASTContext& tree = result.getSema().getASTContext();
        const llvm::StringRef after = tree.getSourceManager().getCharacterData(result.getNameLoc()) + name->getLength();
        if (!after.ltrim().starts_with("<")) return false;
        auto* const own =
            tree.getTranslationUnitDecl()->lookup(&tree.Idents.get("texelscope_rt")).find_first<NamespaceDecl>();
        result.addDecl(own->lookup(name).front());
        return true;
    }
};

class DeclarationEditor : public DynamicRecursiveASTVisitor {
public:
    explicit DeclarationEditor(Attempt& attempt) : attempt_(attempt) {}

    bool VisitFunctionDecl(FunctionDecl* function) override {
        const Job& job = attempt_.job;
        if (job.isCuda()) compareSides(*function);
        if (function->isInvalidDecl() || !function->doesThisDeclarationHaveABody() || function->getBody() == nullptr ||
            function->isDependentContext() ||
            (function->isConstexpr() && !isGenericLambdaCallOperatorSpecialization(function)) ||
            !edited_.insert(function).second || function->getASTContext().getDiagnostics().hasErrorOccurred())
            return true;
        editFunction(*function, *attempt_.files);
        return true;
    }

    bool VisitVarDecl(VarDecl* variable) override {
        if (variable->isTemplated()) return true;
        // Clang does not count the host's use of a const one as a reason to generate it.
        if (attempt_.job.isDevice() && variable->isFileVarDecl() && variable->hasAttr<CUDADeviceAttr>() &&
            variable->hasInit())
            variable->addAttr(UsedAttr::CreateImplicit(variable->getASTContext()));
        if (variable->isFileVarDecl() && variable->hasInit() && !variable->hasConstantInitialization() &&
            edited_.insert(variable).second && !variable->getASTContext().getDiagnostics().hasErrorOccurred())
            editInitializer(*variable, *attempt_.files);
        if (hasNote(*variable, "shared")) variable->addAttr(CUDASharedAttr::CreateImplicit(variable->getASTContext()));
        return true;
    }

    bool VisitFieldDecl(FieldDecl* member) override {
        if (!member->isTemplated() && !member->isInvalidDecl()) editMember(*member);
        return true;
    }

private:
    static std::pair<bool, bool> sidesOf(const FunctionDecl& function) {
        const bool isDevices = function.hasAttr<CUDADeviceAttr>();
        return {!isDevices || function.hasAttr<CUDAHostAttr>(), isDevices};
    }

    void compareSides(const FunctionDecl& function) {
        if (function.hasAttr<CUDAGlobalAttr>() || function.getTemplateSpecializationKind() != TSK_Undeclared) return;
        for (const NamedDecl* found : function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName())) {
            const FunctionDecl* const other = found->getAsFunction();
            if (other == nullptr || other->hasAttr<CUDAGlobalAttr>() || sidesOf(*other) == sidesOf(function) ||
                !attempt_.files->holds(other->getLocation()) ||
                !function.getASTContext().hasSameFunctionTypeIgnoringExceptionSpec(other->getType(),
                                                                                   function.getType()))
                continue;
            const auto* const pattern = function.getDescribedFunctionTemplate();
            const auto* const otherPattern = other->getDescribedFunctionTemplate();
            const bool areAlike = pattern == nullptr || otherPattern == nullptr
                                      ? pattern == otherPattern
                                      : function.getASTContext().isSameTemplateParameterList(
                                            pattern->getTemplateParameters(), otherPattern->getTemplateParameters());
            if (areAlike) attempt_.dialect->joinSides(function, *other);
        }
    }

    Attempt& attempt_;
    llvm::DenseSet<const Decl*> edited_;
};

/// Clang gives no debug information to a variable that is only declared.
class DynamicArrays : public DynamicRecursiveASTVisitor {
public:
    explicit DynamicArrays(CodeGenerator& generator) : generator_(generator) {}

    bool VisitVarDecl(VarDecl* variable) override {
        if (variable->hasExternalStorage() && variable->hasAttr<CUDASharedAttr>() &&
            !variable->getType()->isDependentType() && !variable->getLexicalDeclContext()->isDependentContext())
            generator_.CompleteExternalDeclaration(variable);
        return true;
    }

private:
    CodeGenerator& generator_;
};

class TreeConsumer : public MultiplexConsumer {
public:
    TreeConsumer(CodeGenerator* generator, LangOptions& language, Attempt& attempt)
        : MultiplexConsumer(std::unique_ptr<ASTConsumer>(generator)), generator_(*generator), language_(language),
          attempt_(attempt), editor_(attempt) {}

    void InitializeSema(Sema& sema) override {
        if (attempt_.job.isCuda()) sema.addExternalSource(new ReferenceNames);
    }

    bool HandleTopLevelDecl(DeclGroupRef group) override {
        for (Decl* declared : group) {
            if (!attempt_.files->holds(declared->getLocation())) continue;
            editor_.TraverseDecl(declared);
            if (attempt_.job.isDevice() && attempt_.job.options.addsProbes &&
                !declared->getASTContext().getDiagnostics().hasErrorOccurred())
                generate([&] { DynamicArrays(generator_).TraverseDecl(declared); });
        }
        generate([&] { generator_.HandleTopLevelDecl(group); });
        return true;
    }
    void HandleInterestingDecl(DeclGroupRef group) override {
        generate([&] { generator_.HandleInterestingDecl(group); });
    }
    void HandleInlineFunctionDefinition(FunctionDecl* function) override {
        generate([&] { generator_.HandleInlineFunctionDefinition(function); });
    }

    void HandleTranslationUnit(ASTContext& tree) override {
        generate([&] { generator_.HandleTranslationUnit(tree); });
        if (generator_.GetModule() == nullptr || tree.getDiagnostics().hasErrorOccurred()) return;
        if (attempt_.job.isCuda()) checkSidesAndMark(generator_, attempt_.job, *attempt_.files, attempt_.report);
        attempt_.module.reset(generator_.ReleaseModule());
    }

private:
    /// The option that instance.cpp sets would have the host's functions generated for the device.
    void generate(llvm::function_ref<void()> step) {
        const bool before = language_.HIPStdPar != 0;
        language_.HIPStdPar = false;
        step();
        language_.HIPStdPar = before;
    }

    CodeGenerator& generator_;
    LangOptions& language_;
    Attempt& attempt_;
    DeclarationEditor editor_;
};

} // namespace

std::unique_ptr<ASTConsumer> makeTreeConsumer(CompilerInstance& instance, Attempt& attempt) {
    CodeGenerator* const generator = CreateLLVMCodeGen(
        instance.getDiagnostics(), attempt.job.source.path, &instance.getVirtualFileSystem(),
        instance.getHeaderSearchOpts(), instance.getPreprocessorOpts(), instance.getCodeGenOpts(), attempt.context);
    return std::make_unique<TreeConsumer>(generator, instance.getLangOpts(), attempt);
}

} // namespace texelscope::compiler
