#include "scenario/compression/recompression.hpp"

#include "scenario/compression/packing.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/data/host_data.hpp"
#include "scenario/fetches/coordinates.hpp"

#include <utility>

namespace texelscope {
namespace {

double fullScaleOf(ScalarType type) { return kindOf(type) == ChannelKind::Float ? 1 : highestOf(type); }

bool isZeroEverywhere(const Buffer& values, TexelFormat format, std::size_t channel) {
    for (std::size_t i = channel; i < values.size() / bytesOf(format.type); i += format.channels) {
        if (loadScalar(format.type, values.data(), i) != 0) return false;
    }
    return true;
}

/// RGB is padded to four channels with zeros, and BC1 would turn every such texel black.
bool alphaIsPadding(const Buffer& values, TexelFormat format) {
    return format.channels == 4 && isZeroEverywhere(values, format, 3);
}

/// The same picture in another format: integers are fractions of their range, grey fills RGB, and an alpha that is
/// new or mere padding is opaque.
Buffer asColours(const Buffer& values, TexelFormat from, TexelFormat to, std::size_t texels) {
    const std::size_t given = alphaIsPadding(values, from) ? 3 : from.channels;
    if (from == to && given == from.channels) return values;
    checkDataBytes(saturatingProduct({texels, to.bytes()}), "the decoded texels");
    Bytes bytes(texels * to.bytes());
    const double scale = fullScaleOf(to.type) / fullScaleOf(from.type);
    const bool grey = from.channels == 1 && to.channels == 4;
    for (std::size_t channel = 0; channel < to.channels; ++channel) {
        const std::size_t source = grey && channel < 3 ? 0 : channel;
        const double missing = channel == 3 ? fullScaleOf(to.type) : 0;
        for (std::size_t i = 0; i < texels; ++i) {
            storeScalar(to.type, bytes.data(), i * to.channels + channel,
                        source < given ? scale * loadScalar(from.type, values.data(), i * from.channels + source)
                                       : missing);
        }
    }
    return Buffer(std::move(bytes));
}

} // namespace

Data recompressed(const Scenario& scenario, Compression compression) {
    Data data = scenario.data;
    if (compression == data.compression) return data;
    const StorageFormat before = hostStorage(data);
    const std::vector<Level> levels = givenLevels(scenario);
    const bool generated = levels.empty() || (data.files.empty() && hasSource(data));
    // Encoding adds the fourth channel itself, so an RGB file that was only padded can stay the source.
    const bool onlyPadded = !data.files.empty() && data.convert == std::vector<Conversion>{{.to = {.channels = 4}}} &&
                            alphaIsPadding(data.values, before.texel) &&
                            !isZeroEverywhere(data.values, before.texel, 2);
    if (onlyPadded) data.convert.clear();
    if (!data.convert.empty()) data = detached(std::move(data));

    data.compression = compression;
    const TexelFormat listed = isCompressed(data) ? TexelFormat{ScalarType::Uint8, 1} : before.texel;
    data.type = listed.type;
    data.channels = static_cast<int>(listed.channels);
    data.values = generated ? Buffer() : unpackLevels(before, levels, data.values);
    if (generated || !isCompressed(data)) return data;

    const Buffer texels = asColours(data.values, before.texel, hostStorage(data).texel, levels.back().endTexel());
    Bytes blocks;
    for (const Level& level : levels) appendBlocks(compression, level, texels, blocks);
    data.values = Buffer(std::move(blocks));
    return data;
}

Scenario withRecompressedData(const Scenario& scenario, Data data) {
    Scenario next = scenario;
    next.data = std::move(data);
    next.channel = {.assigned = scenario.channel.assigned};
    next.texture.readMode = info(texelOf(next).type).normalizable ? ReadMode::NormalizedFloat : ReadMode::ElementType;
    if (scenario.fetch.type == naturalFetchType(scenario)) next.fetch.type = naturalFetchType(next);
    return next;
}

} // namespace texelscope
