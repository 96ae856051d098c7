#pragma once

#include "compiler/job.hpp"

#include <llvm/Support/VirtualFileSystem.h>

namespace texelscope::compiler {

/// The headers that come before a source's own text, precompiled: CUDA's, and the standard ones that it starts with.
/// They are kept in the user's cache, where that can be written.
class Prelude {
public:
    Prelude(const Job& job, std::string_view source);

    /// For one that Clang finds out of date.
    void rebuild();

    [[nodiscard]] Words arguments() const;
    /// Holds the files that the arguments name.
    [[nodiscard]] llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files() const;

private:
    void load();
    void save() const;

    Words shared_;
    Words includes_;
    std::filesystem::path cacheFile_;           ///< empty where there is no cache
    std::unique_ptr<llvm::MemoryBuffer> bytes_; ///< null where the headers have to be read as text
};

} // namespace texelscope::compiler
