#pragma once

#include "formats/data/images/tiff_file.hpp"
#include "scenario/values.hpp"

#include <optional>

namespace texelscope {

/// The text with which ImageJ, OME and tifffile describe a stack, in its first page.
class TiffDescription {
public:
    explicit TiffDescription(const TiffFile& tiff) : text_(tiff.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "")) {}

    [[nodiscard]] std::size_t images() const { return countAfter("\nimages="); }
    [[nodiscard]] std::size_t channels() const { return std::max(countAfter("\nchannels="), countAfter("SizeC=\"")); }
    /// With the resolution of the page that `tiff` is turned to.
    [[nodiscard]] Spacing spacing(const TiffFile& tiff) const;

private:
    /// Empty where the text lacks the key.
    [[nodiscard]] std::string_view valueAfter(std::string_view key) const;
    [[nodiscard]] std::size_t countAfter(std::string_view key) const;

    std::string text_;
};

} // namespace texelscope
