#pragma once

#include "formats/data/decoders.hpp"

namespace texelscope {

/// The channels of one part of an OpenEXR file whose names agree up to the last dot.
struct ExrLayer {
    int part = 0;
    std::string partName;              ///< empty in a file of one part
    std::string prefix;                ///< without the dot
    std::vector<std::string> channels; ///< without the prefix

    /// What `data.part` calls it.
    [[nodiscard]] std::string name() const;
    /// What the file calls one of its channels.
    [[nodiscard]] std::string fullName(std::string_view channel) const;
};

/// The layer that `wanted` names, or the picture itself, with the channels to read in a texel's order.
/// Says in `notes` what else there is.
ExrLayer chooseLayer(std::span<const ExrLayer> layers, const std::string& wanted, std::vector<ReadNote>& notes);

} // namespace texelscope
