#include "model/texel_statistics.hpp"

#include "base/recent_cache.hpp"

#include <oneapi/tbb/parallel_for.h>

namespace texelscope {

namespace {

Statistics measureAfresh(const Buffer& memory, TexelFormat format, std::size_t texels) {
    constexpr std::size_t chunk = 1 << 16;
    Statistics total{texels, std::vector<ComponentStatistics>(format.channels)};
    std::vector parts(divideUp(texels, chunk), total.components);
    tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t part) {
        for (std::size_t i = part * chunk; i < std::min((part + 1) * chunk, texels); ++i) {
            for (std::size_t c = 0; c < format.channels; ++c)
                parts[part][c].add(loadScalar(format.type, memory.data(), i * format.channels + c));
        }
    });
    for (const auto& part : parts) {
        for (std::size_t c = 0; c < format.channels; ++c) total.components[c].merge(part[c]);
    }
    return total;
}

} // namespace

Statistics measureTexels(const Buffer& memory, TexelFormat format, std::size_t texels) {
    static RecentCache<std::tuple<Buffer, TexelFormat, std::size_t>, Statistics> cache(
        1, [](const auto& key, const Statistics& /*value*/) -> const void* { return std::get<Buffer>(key).data(); });
    return cache.get({memory, format, texels}, [&] { return measureAfresh(memory, format, texels); });
}

} // namespace texelscope
