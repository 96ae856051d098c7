#pragma once

#include "compiler/front/input_files.hpp"

namespace texelscope::compiler {

/// A change within one line of a file, as Clang last read it.
struct Respelling {
    std::string file;
    std::size_t offset = 0;
    std::size_t length = 0;
    std::string text;
    auto operator<=>(const Respelling&) const = default;
};

/// The input files as one job's Clang sees them, with its respellings. It notes all that is asked of it.
class SourceFiles : public llvm::vfs::ProxyFileSystem {
public:
    explicit SourceFiles(InputFiles& inputs) : ProxyFileSystem(llvm::vfs::getRealFileSystem()), inputs_(inputs) {}

    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;
    bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }

    /// Null for what is no regular file, or cannot be read.
    const std::string* textOf(const std::string& path);
    const std::set<std::string>& namesIn(const std::string& folder);
    void apply(const std::set<Respelling>& respellings);

    /// Why a file that exists could not be read; empty if all could.
    [[nodiscard]] const std::string& failure() const { return failure_; }

    [[nodiscard]] const Lookups& lookups() const { return lookups_; }
    /// For work that was done elsewhere, and that this job builds on.
    void addLookups(Lookups more);
    /// Whether the answers to the lookups decide the result alone.
    [[nodiscard]] bool isRepeatable() const { return isRepeatable_; }
    void markUnrepeatable() { isRepeatable_ = false; }

private:
    InputFiles& inputs_;
    std::map<std::filesystem::path, std::string> respelled_; ///< by identity
    std::string failure_;
    Lookups lookups_;
    bool isRepeatable_ = true;
};

} // namespace texelscope::compiler
