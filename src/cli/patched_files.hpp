#pragma once

#include "patch/patch.hpp"
#include "program/build.hpp"

namespace texelscope {

/// Where `fix` writes a program: one file for its first source, or a folder for its whole tree.
class PatchedFiles {
public:
    /// Before the search for patches, so that what is saved meanwhile can be told.
    PatchedFiles(BuildOptions build, Sources sources, std::filesystem::path output);

    /// Throws UserError, with nothing written, rather than replace a file that is no version of the source. Returns
    /// the files that it wrote.
    [[nodiscard]] std::vector<std::string> write(const Revision& revision) const;

private:
    struct Tree {
        std::map<std::filesystem::path, std::string> files;
        std::map<std::filesystem::path, std::filesystem::path> links;
    };

    [[nodiscard]] bool isFolder() const { return !output_.has_filename() || std::filesystem::is_directory(output_); }
    [[nodiscard]] std::string bytesOf(const std::string& name, const std::string& text) const;
    [[nodiscard]] std::filesystem::path rootOf(const std::vector<std::string>& changed) const;
    [[nodiscard]] Tree tree(const Revision& revision) const;
    void writeOneFile(const Revision& revision) const;

    BuildOptions build_;
    SourceTexts original_;
    std::map<std::string, std::string> otherNames_; ///< each leads through a link to one of those
    std::filesystem::path output_;
    std::optional<std::string> replaced_; ///< what the one file held at the start
};

} // namespace texelscope
