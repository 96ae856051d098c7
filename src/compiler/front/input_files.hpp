#pragma once

#include "base/source_file.hpp"
#include "compiler/protocol.hpp"
#include "compiler/toolchain.hpp"

#include <llvm/Support/VirtualFileSystem.h>
#include <mutex>

namespace texelscope::compiler {

/// What is at a path.
struct InputFile {
    llvm::ErrorOr<llvm::vfs::Status> status = std::error_code();
    std::filesystem::path identity;  ///< empty for the system's and ours
    std::optional<std::string> text; ///< a user's is UTF-8, and has its edits
    std::string failure;             ///< why a regular file has no text
    std::string digest;              ///< of the text, or else of what kind of thing is there
};

/// All that a piece of work asked of the disk.
struct Lookups {
    std::set<std::string> paths; ///< those where it found nothing too
    std::set<std::string> listedFolders;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lookups, paths, listedFolders)

constexpr std::size_t digestLetters = 32;
std::string digestOf(llvm::StringRef bytes);

/// The disk as all the jobs of a build see it. Each path is read once, so what is compiled is also what is hashed, even
/// if the file is saved meanwhile.
class InputFiles {
public:
    InputFiles(const Request& request, const Toolchain& toolchain);

    const InputFile& at(const std::string& path);
    const std::set<std::string>& namesIn(const std::string& folder);
    /// Differs if any of them would get another answer.
    std::string digestOfAnswers(const Lookups& lookups);

private:
    [[nodiscard]] InputFile read(const std::string& path) const;

    const Toolchain& toolchain_;
    ChosenEncodings encodings_;
    std::map<std::filesystem::path, std::string> edited_; ///< by identity

    std::mutex mutex_;
    std::unordered_map<std::string, InputFile> files_;
    std::map<std::string, std::set<std::string>> listings_;
};

} // namespace texelscope::compiler
