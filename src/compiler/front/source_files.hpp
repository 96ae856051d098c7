#pragma once

#include "base/source_file.hpp"
#include "compiler/job.hpp"

#include <llvm/Support/VirtualFileSystem.h>

namespace texelscope::compiler {

/// A change within one line of a file, as Clang last read it.
struct Respelling {
    std::string file;
    std::size_t offset = 0;
    std::size_t length = 0;
    std::string text;
    auto operator<=>(const Respelling&) const = default;
};

/// The disk as Clang sees it: the user's files are UTF-8, and have their edits and their respellings.
class SourceFiles : public llvm::vfs::ProxyFileSystem {
public:
    explicit SourceFiles(const Job& job);

    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;
    bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }

    /// Null for a file that is not the user's, or cannot be read.
    const std::string* textOf(const std::string& path);
    void apply(const std::set<Respelling>& respellings);

    /// Why a file that exists could not be read; empty if all could.
    [[nodiscard]] const std::string& failure() const { return failure_; }

private:
    const Toolchain& toolchain_;
    ChosenEncodings encodings_;
    std::map<std::filesystem::path, std::string> texts_; ///< by identity
    std::string failure_;
};

} // namespace texelscope::compiler
