#pragma once

#include <string>
#include <vector>

namespace texelscope {

struct GalleryEntry {
    std::string name; ///< preset:NAME, or a path
    std::string title;
    std::string notes;
};

struct Shelf {
    std::string topic;
    std::vector<GalleryEntry> entries;
};

/// Every preset, by topic.
const std::vector<Shelf>& presetShelves();

} // namespace texelscope
