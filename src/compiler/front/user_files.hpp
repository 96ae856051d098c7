#pragma once

#include "compiler/job.hpp"

#include <clang/Basic/SourceManager.h>

namespace texelscope::compiler {

/// Tells the user's files from the system's and ours.
class UserFiles {
public:
    UserFiles(const clang::SourceManager& sources, const Toolchain& toolchain)
        : sources_(sources), toolchain_(toolchain) {}

    [[nodiscard]] const clang::SourceManager& sources() const { return sources_; }

    [[nodiscard]] bool holds(clang::SourceLocation place) const {
        const clang::OptionalFileEntryRef file = fileOf(place);
        return file && !toolchain_.holds(file->getName()) && !sources_.isInSystemHeader(sources_.getFileLoc(place));
    }
    [[nodiscard]] bool isStandIn(clang::SourceLocation place) const {
        const clang::OptionalFileEntryRef file = fileOf(place);
        return file && file->getName().starts_with(toolchain_.standInHeaders().native());
    }
    /// Empty for a place that is not the user's.
    [[nodiscard]] Line lineOf(clang::SourceLocation place) const {
        if (!holds(place)) return {};
        const clang::PresumedLoc presumed = sources_.getPresumedLoc(sources_.getFileLoc(place));
        return {presumed.getFilename(), presumed.getLine()};
    }
    [[nodiscard]] clang::OptionalFileEntryRef fileOf(clang::SourceLocation place) const {
        if (place.isInvalid()) return std::nullopt;
        return sources_.getFileEntryRefForID(sources_.getFileID(sources_.getFileLoc(place)));
    }

private:
    const clang::SourceManager& sources_;
    const Toolchain& toolchain_;
};

} // namespace texelscope::compiler
