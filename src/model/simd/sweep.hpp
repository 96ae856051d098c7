#pragma once

#include "model/unit/sampler.hpp"

#include <functional>

namespace texelscope {

/// Every fetch, on all cores, with the same bits as Sampler::fetch. `out` takes `components` words for each sample.
void sweep(const Sampler& sampler, const Coordinates& coordinates, std::size_t components,
           std::span<std::uint32_t> out);

/// Calls `fetch` with each index, on several cores even for a few hundred.
void forEachFetch(std::size_t count, const std::function<void(std::size_t)>& fetch);

} // namespace texelscope
