#pragma once

#include "engine/engine.hpp"

namespace texelscope {

struct SmallPicture {
    std::array<std::size_t, 2> size{}; ///< 0 where there is none
    std::size_t channels = 1;
    std::vector<float> values;
    Statistics statistics;
};

/// A scenario's texels and its samples on the model, at the middle slice.
struct Thumbnail {
    SmallPicture source;
    SmallPicture result;
    bool resultIsShapedAsSource = false; ///< an automatic grid's counts do not follow the texture's proportions
};

/// `name` is a path, or preset:NAME. It runs no code of the scenario's, and has no pictures for what it cannot read
/// quickly.
Thumbnail makeThumbnail(Engine& engine, const std::string& name);
Thumbnail thumbnailOf(Engine& engine, Scenario scenario);

} // namespace texelscope
