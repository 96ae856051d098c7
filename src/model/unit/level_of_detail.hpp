#pragma once

#include "model/unit/addressing.hpp"
#include "scenario/scenario.hpp"

namespace texelscope {

struct LevelChoice {
    std::size_t level = 0;
    double fraction = 0; ///< the next level's share, in 256ths
};

/// `lod` is empty for a function that takes none, which reads the lowest level that the clamps allow.
LevelChoice chooseLevel(const Texture& texture, std::size_t levels, std::optional<double> lod,
                        Precision precision = Precision::Hardware);

} // namespace texelscope
