#include "compiler/front/prelude.hpp"

#include "compiler/front/arguments.hpp"
#include "compiler/front/instance.hpp"
#include "compiler/front/leading_headers.hpp"

#include <clang/Frontend/FrontendAction.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTWriter.h>
#include <fmt/ranges.h>

namespace texelscope::compiler {

namespace {

// These two exist only in memory.
constexpr const char* preludeSource = "/texelscope-prelude/source";
constexpr const char* precompiledFile = "/texelscope-prelude/precompiled";

Words cudaHeadersFor(const Job& job) {
    return job.isCuda() ? Words{"-include", (job.toolchain.standInHeaders() / "texelscope/prelude.h").string()}
                        : Words();
}

/// With -include, Clang would take a file of the same name in the current folder.
std::string standardIncludesFor(const Job& job, SourceFiles& sources) {
    std::string lines;
    if (job.source.language == Language::C || !job.options.forcedIncludes.empty()) return lines;
    for (const std::string& header : leadingStandardHeaders(job, sources))
        lines += fmt::format("#include <{}>\n", header);
    return lines;
}

class HeaderWriter : public clang::PCHGenerator {
public:
    using PCHGenerator::PCHGenerator;

private:
    void InitializeSema(clang::Sema& sema) override { PCHGenerator::InitializeSema(*(sema_ = &sema)); }
    void HandleTranslationUnit(clang::ASTContext& tree) override {
        // Each later run would read all these functions back, only to find nothing wrong with them.
        sema_->DeclsToCheckForDeferredDiags.clear();
        PCHGenerator::HandleTranslationUnit(tree);
    }

    clang::Sema* sema_ = nullptr;
};

class Precompiler : public clang::ASTFrontendAction {
public:
    std::shared_ptr<clang::PCHBuffer> result = std::make_shared<clang::PCHBuffer>();

private:
    clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& instance,
                                                          llvm::StringRef /*file*/) override {
        return std::make_unique<HeaderWriter>(instance.getPreprocessor(), instance.getModuleCache(), precompiledFile,
                                              "", result, instance.getFrontendOpts().ModuleFileExtensions);
    }
};

} // namespace

Prelude::Prelude(const Job& job, SourceFiles& sources)
    : inputs_(job.inputs), sources_(sources), shared_(sharedArguments(job)), cudaHeaders_(cudaHeadersFor(job)),
      standardIncludes_(standardIncludesFor(job, sources)),
      cache_("precompiled", fmt::format("{} {} {}", shared_, cudaHeaders_, standardIncludes_), job.inputs) {
    if (cudaHeaders_.empty() && standardIncludes_.empty()) return;
    std::optional<CacheSlot::Result> kept = cache_.load();
    if (!kept) {
        rebuild();
        return;
    }
    storage_ = std::move(kept->file);
    bytes_ = kept->bytes;
    sources_.addLookups(std::move(kept->lookups));
}

void Prelude::rebuild() {
    bytes_ = {};
    const auto headers = llvm::makeIntrusiveRefCnt<SourceFiles>(inputs_);
    const auto disk = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(headers);
    disk->pushOverlay(files());
    // Without a precompiled header, the source's own run reports what is wrong.
    clang::DiagnosticConsumer silent;
    Precompiler precompiler;
    if (!makeInstance(arguments(), preludeSource, disk, silent)->ExecuteAction(precompiler)) return;
    storage_ = llvm::MemoryBuffer::getMemBufferCopy({precompiler.result->Data.data(), precompiler.result->Data.size()});
    bytes_ = storage_->getBuffer();
    cache_.save(bytes_, headers->lookups());
    sources_.addLookups(headers->lookups());
}

Words Prelude::arguments() const {
    Words arguments = shared_;
    append(arguments, bytes_.empty() ? cudaHeaders_ : Words{"-include-pch", precompiledFile});
    return arguments;
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Prelude::files() const {
    const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    memory->addFileNoOwn(preludeSource, 0, {standardIncludes_, preludeSource});
    if (!bytes_.empty()) memory->addFileNoOwn(precompiledFile, 0, {bytes_, precompiledFile});
    return memory;
}

} // namespace texelscope::compiler
