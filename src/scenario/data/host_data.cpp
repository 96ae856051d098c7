#include "scenario/data/host_data.hpp"

#include "base/draft_array.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/recent_cache.hpp"
#include "scenario/compression/packing.hpp"
#include "scenario/data/patterns.hpp"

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

Buffer hostTexels(const Data& data, const std::vector<Level>& levels) {
    const TexelFormat format = dataFormat(data);
    const std::size_t total = levels.back().endByte(format);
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
}

/// In BC1, a pattern's own alpha would cut black holes into its colours.
Buffer opaque(const Buffer& rgba) {
    Bytes bytes = rgba.copy();
    for (std::size_t alpha = 3; alpha < bytes.size(); alpha += 4) bytes[alpha] = std::byte{UINT8_MAX};
    return Buffer(std::move(bytes));
}

/// The blocks that were given, and then those of the levels that were not, made from the plain texels.
Buffer hostBlocks(const Scenario& scenario, const std::vector<Level>& levels) {
    const Data& data = scenario.data;
    const StorageFormat storage = hostStorage(data);
    const auto given = std::span(levels).first(std::min(givenLevels(scenario).size(), levels.size()));
    const auto kept = data.values.view().first(bytesOfLevels(storage, given));
    Bytes blocks(kept.begin(), kept.end());
    if (given.size() == levels.size()) return Buffer(std::move(blocks));
    Data plain{.type = storage.texel.type,
               .channels = static_cast<int>(storage.texel.channels),
               .size = data.size,
               .pattern = data.pattern,
               .values = given.empty() ? Buffer() : unpackLevels(storage, given, data.values)};
    checkDataBytes(levels.back().endByte(storage.texel), "data.size: the decoded texels");
    if (given.empty() && data.compression == Compression::Bc1) plain.values = opaque(hostTexels(plain, {levels[0]}));
    const Buffer texels = hostTexels(plain, levels);
    for (const Level& level : std::span(levels).subspan(given.size()))
        appendBlocks(data.compression, level, texels, blocks);
    return Buffer(std::move(blocks));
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
    const std::vector<Level> levels = hostLevels(scenario);
    const std::size_t total = bytesOfLevels(hostStorage(data), levels);
    checkDataBytes(total, "data.size: the data");
    if (data.values.size() == total) return data.values;

    static RecentCache<std::pair<Data, std::vector<Level>>, Buffer> cache(
        2, [](const auto& /*key*/, const Buffer& made) -> const void* { return made.data(); });
    return cache.get({data, levels},
                     [&] { return isCompressed(data) ? hostBlocks(scenario, levels) : hostTexels(data, levels); });
}

} // namespace texelscope
