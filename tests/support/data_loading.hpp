#pragma once

#include "formats/data/data_files.hpp"
#include "support/testing.hpp"

#include <fmt/ranges.h>

namespace texelscope::test {

/// The data that a file of this name and content gives.
inline Data loadContent(std::string_view name, std::string_view content, const DataLayout& request = {},
                        const ReadOptions& options = {}) {
    const TemporaryFolder folder;
    writeFileAtomically(folder.path() / name, content);
    return loadDataFiles(std::array{folder.path() / name}, request, nullptr, options);
}

inline std::string refusalOf(std::string_view name, std::string_view content, const DataLayout& request = {},
                             const ReadOptions& options = {}) {
    return errorOf([&] { loadContent(name, content, request, options); });
}

/// Such as "2x1: 1.5 nan", in which NaN compares as any value does.
inline std::string sizeAndValues(const Data& data) {
    std::vector<std::size_t> sides(data.size.begin(), data.size.end());
    std::erase(sides, 0U);
    return fmt::format("{}: {}", fmt::join(sides, "x"), fmt::join(valuesOf(data), " "));
}

inline std::string readNotesOf(const Data& data) {
    std::string text;
    for (const ReadNote& note : data.readNotes) text += note.message + "\n";
    return text;
}

} // namespace texelscope::test
