#include "compiler/front/front_end.hpp"

#include "compiler/front/arguments.hpp"
#include "compiler/front/instance.hpp"
#include "compiler/front/messages.hpp"
#include "compiler/front/prelude.hpp"
#include "compiler/front/tree_consumer.hpp"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>

namespace texelscope::compiler {

using clang::SourceLocation;

namespace {

/// Follows the preprocessor through the user's files.
class FileWatcher : public clang::PPCallbacks {
public:
    FileWatcher(Attempt& attempt, clang::Preprocessor& preprocessor) : attempt_(attempt), preprocessor_(preprocessor) {}

private:
    void FileChanged(SourceLocation place, FileChangeReason /*reason*/, clang::SrcMgr::CharacteristicKind /*kind*/,
                     clang::FileID /*left*/) override {
        if (!attempt_.files->holds(place)) return;
        attempt_.readFiles.insert(preprocessor_.getSourceManager().getFileID(place));
        attempt_.report.skippedLines[attempt_.files->lineOf(place).file];
    }

    void SourceRangeSkipped(clang::SourceRange range, SourceLocation end) override {
        const Line first = attempt_.files->lineOf(range.getBegin());
        for (std::uint32_t line = first.number + 1; !first.file.empty() && line < attempt_.files->lineOf(end).number;
             ++line)
            attempt_.report.skippedLines[first.file].insert(line);
    }

    void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                      clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
        const llvm::StringRef word = name.getIdentifierInfo()->getName();
        if (word == "__DATE__" || word == "__TIME__" || word == "__TIMESTAMP__") attempt_.disk.markUnrepeatable();
    }

    /// Goes on without it, to find all that are only spelled otherwise in one run.
    bool FileNotFound(llvm::StringRef /*name*/) override { return true; }

    void InclusionDirective(SourceLocation /*hash*/, const clang::Token& /*directive*/, llvm::StringRef name,
                            bool /*isAngled*/, clang::CharSourceRange written, clang::OptionalFileEntryRef file,
                            llvm::StringRef /*folder*/, llvm::StringRef /*relative*/, const clang::Module* /*module*/,
                            bool /*isImported*/, clang::SrcMgr::CharacteristicKind /*kind*/) override {
        if (file) return;
        attempt_.dialect->considerMissingHeader(written.getBegin(), name, preprocessor_, attempt_.disk);
        const clang::SourceManager& sources = preprocessor_.getSourceManager();
        SourceLocation place = written.getBegin();
        while (place.isValid() && !attempt_.files->holds(place))
            place = sources.getIncludeLoc(sources.getFileID(sources.getFileLoc(place)));
        attempt_.report.messages.push_back({Message::Kind::MissingHeader, attempt_.files->lineOf(place),
                                            fmt::format("the header {} was not found", name.str()),
                                            "Name its folder with -I.", name.str()});
    }

    Attempt& attempt_;
    clang::Preprocessor& preprocessor_;
};

class Translation : public clang::ASTFrontendAction, public clang::DiagnosticConsumer {
public:
    explicit Translation(Attempt& attempt) : attempt_(attempt) {}

    /// Returns false if Clang did not come to the source, as when the precompiled header is out of date.
    bool run(const Words& arguments, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
        const std::unique_ptr<clang::CompilerInstance> instance =
            makeInstance(arguments, attempt_.job.source.path, std::move(files), *this);
        instance->getDiagnostics().setSeverity(clang::diag::warn_kern_is_method, clang::diag::Severity::Error, {});
        instance->ExecuteAction(*this);
        for (const auto& [diagnostic, isError] : diagnostics_) {
            if (std::optional<Message> message = wordDiagnostic(diagnostic, isError))
                attempt_.report.messages.push_back(std::move(*message));
        }
        return hasParsed_;
    }

private:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& instance,
                                                          llvm::StringRef /*file*/) override {
        attempt_.dialect.emplace(attempt_.files.emplace(instance.getSourceManager(), attempt_.job.toolchain));
        instance.getPreprocessor().addPPCallbacks(std::make_unique<FileWatcher>(attempt_, instance.getPreprocessor()));
        return makeTreeConsumer(instance, attempt_);
    }

    void ExecuteAction() override {
        hasParsed_ = true;
        ASTFrontendAction::ExecuteAction();
        if (getNumErrors() == 0 || !attempt_.job.isCuda()) return;
        for (const clang::FileID file : attempt_.readFiles) attempt_.dialect->joinLaunchBrackets(file);
    }

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& given) override {
        DiagnosticConsumer::HandleDiagnostic(level, given);
        const bool isError = level >= clang::DiagnosticsEngine::Error;
        if (!hasParsed_) {
            llvm::SmallString<128> text;
            given.FormatDiagnostic(text);
            if (isError && attempt_.report.failure.empty())
                attempt_.report.failure = "the compiler cannot start: " + text.str().str();
            return;
        }
        if (level != clang::DiagnosticsEngine::Note)
            diagnostics_.emplace_back(Diagnostic(given, *attempt_.files), isError);
        else if (!diagnostics_.empty()) diagnostics_.back().first.notes.emplace_back(given, *attempt_.files);
        if (!isError) return;
        const clang::Sema& sema = getCompilerInstance().getSema();
        const clang::Scope* const scope = sema.getCurScope();
        const bool lacksMember =
            given.getID() == clang::diag::err_no_member || given.getID() == clang::diag::err_no_member_suggest;
        if (lacksMember && attempt_.job.isDevice() && sema.CurContext->isDependentContext())
            attempt_.wantsLateTemplates = true;
        attempt_.dialect->considerError(given, scope != nullptr && scope->isFunctionPrototypeScope());
    }

    Attempt& attempt_;
    bool hasParsed_ = false;
    std::vector<std::pair<Diagnostic, bool>> diagnostics_;
};

/// All else may only follow from a header that is missing.
void keepCauses(std::vector<Message>& messages) {
    const auto isMissingHeader = [](const Message& message) { return message.kind == Message::Kind::MissingHeader; };
    if (std::ranges::any_of(messages, isMissingHeader)) std::erase_if(messages, std::not_fn(isMissingHeader));
}

} // namespace

std::unique_ptr<llvm::Module> translate(const Job& job, const llvm::IntrusiveRefCntPtr<SourceFiles>& sources,
                                        llvm::LLVMContext& context, Report& report) {
    // A respelling can bring the next to light, as in a header that was not found before.
    constexpr int mostAttempts = 16;
    if (sources->textOf(job.source.path) == nullptr) {
        report.failure =
            sources->failure().empty() ? fmt::format("{}: there is no such file", job.source.path) : sources->failure();
        return nullptr;
    }
    Prelude prelude(job, *sources);
    Words own = ownArguments(job);
    bool hasLateTemplates = false;
    for (int number = 1;; ++number) {
        Words arguments = prelude.arguments();
        append(arguments, own);
        const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(sources);
        files->pushOverlay(prelude.files());
        Attempt attempt{job, *sources, context};
        const bool hasParsed = Translation(attempt).run(arguments, files);
        if (!hasParsed && number == 1) {
            prelude.rebuild();
        } else if (attempt.wantsLateTemplates && !std::exchange(hasLateTemplates, true)) {
            own.emplace_back("-fdelayed-template-parsing");
        } else if (hasParsed && !attempt.dialect->respellings().empty() && number < mostAttempts) {
            sources->apply(attempt.dialect->respellings());
        } else {
            keepCauses(attempt.report.messages);
            if (!sources->failure().empty()) attempt.report.failure = sources->failure();
            report.add(std::move(attempt.report));
            return report.hasErrors() ? nullptr : std::move(attempt.module);
        }
    }
}

} // namespace texelscope::compiler
