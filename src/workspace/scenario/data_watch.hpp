#pragma once

#include "workspace/dialogue.hpp"

#include <map>

namespace texelscope {

/// Keeps the open scenario in step with its data files.
class DataWatch {
public:
    /// Reloads files that have changed, and tells of those that have gone. Either must hold for two calls in a row,
    /// since a program that is saving leaves half a file, or none, for a moment. Returns whether it did anything.
    bool poll(Workspace& workspace);

private:
    /// The time of the last change, and the size. Empty for a file that is not there.
    using Stamp = std::optional<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;
    struct KnownStamps {
        Stamp handled;
        Stamp last;
    };

    static Stamp stampOf(const std::filesystem::path& file);

    std::map<std::filesystem::path, KnownStamps> files_;
};

} // namespace texelscope
