#pragma once

#include "compiler/front/cache.hpp"
#include "compiler/front/source_files.hpp"
#include "compiler/job.hpp"

namespace texelscope::compiler {

/// The headers that come before a source's own text, precompiled: CUDA's, and the standard ones that it starts with.
/// They are kept in the user's cache, where that can be written.
class Prelude {
public:
    /// Adds what they were made from to the lookups of `sources`.
    Prelude(const Job& job, SourceFiles& sources);

    /// For one that Clang finds out of date.
    void rebuild();

    [[nodiscard]] Words arguments() const;
    /// Holds the files that the arguments name.
    [[nodiscard]] llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files() const;

private:
    InputFiles& inputs_;
    SourceFiles& sources_;
    Words shared_;
    Words cudaHeaders_;
    std::string standardIncludes_; ///< as lines of source
    CacheSlot cache_;
    std::unique_ptr<llvm::MemoryBuffer> storage_;
    llvm::StringRef bytes_; ///< empty where the headers have to be read as text
};

} // namespace texelscope::compiler
