#pragma once

#include "compiler/front/input_files.hpp"

namespace texelscope::compiler {

/// The place in the user's cache for the results of one piece of work. One file lists what the work last asked of the
/// disk, and each result is a file that is named after the answers. So a result is never out of date, only not found.
/// Where the cache is damaged or cannot be written, the work is done again.
class CacheSlot {
public:
    /// `recipe` has all that decides the result, but for the files, this compiler's build and the processor.
    CacheSlot(std::string_view shelf, std::string_view recipe, InputFiles& inputs);

    struct Result {
        std::unique_ptr<llvm::MemoryBuffer> file;
        llvm::StringRef bytes; ///< in the file
        Lookups lookups;
    };

    [[nodiscard]] std::optional<Result> load() const;
    void save(llvm::StringRef bytes, const Lookups& lookups) const;

private:
    [[nodiscard]] std::string nameOfResult(const Lookups& lookups) const;
    [[nodiscard]] std::optional<Result> read(const std::string& name) const;
    void write(const std::string& name, llvm::StringRef bytes) const;

    InputFiles& inputs_;
    std::filesystem::path folder_; ///< empty where there is no cache
    std::string name_;
};

} // namespace texelscope::compiler
