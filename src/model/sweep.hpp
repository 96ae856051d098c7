#pragma once

#include "model/sampler.hpp"

namespace texelscope {

/// Every fetch, on all cores, with the same bits as Sampler::fetch. `out` takes `components` words for each sample.
void sweep(const Sampler& sampler, const Coordinates& coordinates, std::size_t components,
           std::span<std::uint32_t> out);

} // namespace texelscope
