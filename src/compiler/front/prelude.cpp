#include "compiler/front/prelude.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "compiler/front/arguments.hpp"
#include "compiler/front/instance.hpp"

#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTWriter.h>
#include <fmt/ranges.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace texelscope::compiler {

namespace fs = std::filesystem;

namespace {

// These two exist only in memory.
constexpr const char* emptySource = "/texelscope-prelude/empty";
constexpr const char* precompiledFile = "/texelscope-prelude/precompiled";

/// A cached file ends with a hash of the rest, since Clang trusts what it reads.
constexpr std::size_t checksumBytes = 16;
std::string checksumOf(llvm::StringRef bytes) { return fmt::format("{:016x}", llvm::xxh3_64bits(bytes)); }

/// The names in the #include lines that the text starts with, each with its opening quote or bracket.
std::vector<llvm::StringRef> leadingIncludes(llvm::StringRef source) {
    clang::LangOptions language;
    language.LineComment = true;
    clang::Lexer lexer({}, language, source.begin(), source.begin(), source.end());
    std::vector<llvm::StringRef> names;
    clang::Token token;
    for (lexer.LexFromRawLexer(token); token.is(clang::tok::hash);) {
        lexer.LexFromRawLexer(token);
        if (token.isNot(clang::tok::raw_identifier) || token.getRawIdentifier() != "include") break;
        names.push_back(llvm::StringRef(lexer.getBufferLocation()).ltrim(" \t"));
        names.back() = names.back().take_front(names.back().find_first_of(">\"\n", 1));
        while (!lexer.LexFromRawLexer(token) && !token.isAtStartOfLine()) {
        }
    }
    return names;
}

/// The C++ library's headers among those. The user's own may define macros for the later ones, so they end the list.
std::set<std::string> standardHeadersOf(const Job& job, llvm::StringRef source) {
    std::set<std::string> headers;
    for (const llvm::StringRef written : leadingIncludes(source)) {
        const std::string name = written.substr(1).str();
        const auto holdsIt = [&](const fs::path& folder) { return llvm::sys::fs::exists((folder / name).string()); };
        const bool isSystems = std::ranges::any_of(job.toolchain.systemFolders(job.source.language), holdsIt);
        if (name.empty() || (written[0] != '<' && holdsIt(fs::path(job.source.path).parent_path()))) break;
        if (holdsIt(job.toolchain.standInHeaders())) continue;
        if (!isSystems || std::ranges::any_of(job.options.includeFolders, holdsIt) ||
            std::ranges::any_of(job.options.systemFolders, holdsIt))
            break;
        if (name.find_first_of("./") == std::string::npos || name == "bits/stdc++.h") headers.insert(name);
    }
    return headers;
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

/// Keeps the most recently used.
void trimCache(const fs::path& folder) {
    constexpr std::uintmax_t mostBytes = 256 * limits::mebibyte;
    std::error_code ignored;
    std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> entries;
    for (const auto& entry : fs::directory_iterator(folder, ignored))
        entries.emplace(entry.last_write_time(ignored), entry);
    std::uintmax_t bytes = 0;
    for (const auto& [time, entry] : entries) {
        const std::uintmax_t own = std::min(entry.file_size(ignored), mostBytes);
        if (bytes + own >= mostBytes) fs::remove_all(entry, ignored);
        else bytes += own;
    }
}

} // namespace

Prelude::Prelude(const Job& job, std::string_view source) : shared_(sharedArguments(job)) {
    if (job.isCuda()) includes_ = {"-include", (job.toolchain.standInHeaders() / "texelscope/prelude.h").string()};
    if (job.source.language != Language::C && job.options.forcedIncludes.empty()) {
        for (const std::string& header : standardHeadersOf(job, source)) append(includes_, {"-include", header});
    }
    if (includes_.empty()) return;
    if (llvm::SmallString<128> cache; llvm::sys::path::cache_directory(cache)) {
        const std::string key = fmt::format("{} {} {}", LLVM_VERSION_STRING, shared_, includes_);
        cacheFile_ = fs::path(cache.c_str()) / "texelscope/precompiled" / checksumOf(key);
        load();
    }
    if (!bytes_) rebuild();
}

void Prelude::load() {
    auto file = llvm::MemoryBuffer::getFile(cacheFile_.string());
    if (!file || (*file)->getBufferSize() <= checksumBytes) return;
    const llvm::StringRef bytes = (*file)->getBuffer();
    if (bytes.take_back(checksumBytes) != checksumOf(bytes.drop_back(checksumBytes))) return;
    bytes_ = std::move(*file);
    std::error_code ignored;
    fs::last_write_time(cacheFile_, fs::file_time_type::clock::now(), ignored);
}

void Prelude::rebuild() {
    bytes_.reset();
    const auto disk = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
    disk->pushOverlay(files());
    Words arguments = shared_;
    append(arguments, includes_);
    // Without a precompiled header, the source's own run reports what is wrong.
    clang::DiagnosticConsumer silent;
    Precompiler precompiler;
    if (!makeInstance(arguments, emptySource, disk, silent)->ExecuteAction(precompiler)) return;
    const llvm::StringRef bytes(precompiler.result->Data.data(), precompiler.result->Data.size());
    bytes_ = llvm::MemoryBuffer::getMemBufferCopy(bytes.str() + checksumOf(bytes));
    if (!cacheFile_.empty()) save();
}

/// Where the cache cannot be written, each run only takes longer.
void Prelude::save() const {
    std::error_code ignored;
    fs::create_directories(cacheFile_.parent_path(), ignored);
    if (fs::is_directory(cacheFile_, ignored)) fs::remove_all(cacheFile_, ignored);
    try {
        writeFileAtomically(cacheFile_, bytes_->getBuffer());
    } catch (const UserError&) {
        return;
    }
    trimCache(cacheFile_.parent_path());
}

Words Prelude::arguments() const {
    Words arguments = shared_;
    append(arguments, bytes_ ? Words{"-include-pch", precompiledFile} : includes_);
    return arguments;
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Prelude::files() const {
    const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    memory->addFileNoOwn(emptySource, 0, {"", emptySource});
    if (bytes_)
        memory->addFileNoOwn(precompiledFile, 0, {bytes_->getBuffer().drop_back(checksumBytes), precompiledFile});
    return memory;
}

} // namespace texelscope::compiler
