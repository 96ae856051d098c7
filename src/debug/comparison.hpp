#pragma once

#include "debug/value_picture.hpp"

namespace texelscope {

struct DifferenceFigures {
    std::size_t differing = 0;        ///< cells
    std::optional<std::size_t> worst; ///< empty where none differs
    std::size_t worstChannel = 0;
    double worstDifference = 0;
    double meanSquare = 0;
};

/// A picture beside what it should be.
struct PictureComparison {
    ValuePicturePtr reference;  ///< in the picture's shape
    ValuePicturePtr difference; ///< the picture less the reference. A NaN in only one of them is a NaN
    std::size_t compared = 0;   ///< cells that both have
    DifferenceFigures all;
    std::vector<DifferenceFigures> ofChannels;
};

/// `numbers` are taken in the picture's order. Refuses any other count of them; `name` is theirs.
PictureComparison compare(const ValuePicture& picture, ScalarType type, Buffer numbers, std::string_view name,
                          Buffer isMissing = {});

/// Raw binary has the picture's own type where its size fits that, and else floats or doubles.
PictureComparison compareWithFile(const ValuePicture& picture, const std::filesystem::path& file);
PictureComparison compareWithArray(const ValuePicture& picture, const HostArray& array);

} // namespace texelscope
