#include "scenario/host_data.hpp"

#include "base/draft_array.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/recent_cache.hpp"
#include "scenario/patterns.hpp"

#include <oneapi/tbb/parallel_for.h>

namespace texelscope {

namespace {

void boxFilter(std::span<std::byte> bytes, TexelFormat format, const Level& from, const Level& to) {
    tbb::parallel_for(std::size_t{0}, to.texels(), [&](std::size_t i) {
        const Extent at{i % to.size[0], i / to.size[0] % to.size[1], i / to.size[0] / to.size[1]};
        for (std::size_t channel = 0; channel < format.channels; ++channel) {
            double sum = 0;
            for (std::size_t corner = 0; corner < 8; ++corner) {
                Extent source = at;
                for (std::size_t axis = 0; axis < 3; ++axis) {
                    if (from.size[axis] != to.size[axis]) source[axis] = 2 * at[axis] + (corner >> axis & 1);
                }
                sum += loadScalar(format.type, bytes.data(),
                                  from.index(source[0], source[1], source[2]) * format.channels + channel);
            }
            storeScalar(format.type, bytes.data(), (to.firstTexel + i) * format.channels + channel, sum / 8);
        }
    });
}

} // namespace

void checkDataBytes(std::size_t bytes, std::string_view what) {
    if (bytes > limits::dataBytes) {
        refuse("{} would take {} MiB, over the limit of {} MiB", what, divideUp(bytes, limits::mebibyte),
               limits::dataBytes / limits::mebibyte);
    }
}

Buffer hostBytes(const Scenario& scenario) {
    const Data& data = scenario.data;
    const TexelFormat format = dataFormat(data);
    const std::vector<Level> levels = hostLevels(scenario);
    const std::size_t total = levels.back().endByte(format);
    checkDataBytes(total, "data.size: the data");
    if (data.values.size() == total) return data.values;

    static RecentCache<std::pair<Data, std::vector<Level>>, Buffer> cache(
        2, [](const auto& /*key*/, const Buffer& made) -> const void* { return made.data(); });
    return cache.get({data, levels}, [&] {
        DraftArray<std::byte> draft(total);
        const std::span bytes = draft.view();
        const std::size_t copied = std::min(data.values.size(), total);
        if (copied == 0) writePattern(data, bytes);
        else std::fill(std::copy_n(data.values.data(), copied, bytes.begin()), bytes.end(), std::byte{0});
        const std::size_t given = copied / format.bytes();
        for (std::size_t i = 1; i < levels.size(); ++i) {
            if (levels[i].endTexel() > given) boxFilter(bytes, format, levels[i - 1], levels[i]);
        }
        return std::move(draft).finish();
    });
}

} // namespace texelscope
