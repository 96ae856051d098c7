#include "scenario/data/data_source.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "scenario/data/host_data.hpp"

#include <fmt/ranges.h>

namespace texelscope {
namespace {

/// Blocks keep their places as texels do, and are never decoded for it.
Buffer refitBlocks(const Data& before, const Data& after) {
    const StorageFormat storage = hostStorage(before);
    const Extent old = atLeastOne(before.size);
    const Extent now = atLeastOne(after.size);
    if (storage.bytes(old) == storage.bytes(now)) return before.values;
    checkDataBytes(storage.bytes(now), "the converted data");
    Bytes bytes(storage.bytes(now));
    for (std::size_t z = 0; z < std::min(old[2], now[2]); ++z) {
        for (std::size_t row = 0; row < storage.rows(std::min(old[1], now[1])); ++row) {
            const auto start = [&](const Extent& size) {
                return (z * storage.rows(size[1]) + row) * storage.rowBytes(size[0]);
            };
            std::copy_n(&before.values[start(old)], storage.rowBytes(std::min(old[0], now[0])), &bytes[start(now)]);
        }
    }
    return Buffer(std::move(bytes));
}

Buffer refitValues(const Data& before, const Data& after) {
    if (isCompressed(before)) return refitBlocks(before, after);
    const TexelFormat from = dataFormat(before);
    const TexelFormat to = dataFormat(after);
    const Level old{atLeastOne(before.size)};
    const Level now{atLeastOne(after.size)};
    const bool sameTexels = old.texels() == now.texels();
    if (sameTexels && from == to) return before.values;

    const std::size_t texels = sameTexels ? before.values.size() / from.bytes() : now.texels();
    checkDataBytes(saturatingProduct({texels, to.bytes()}), "the converted data");
    Bytes bytes(texels * to.bytes());
    for (std::size_t i = 0; i < texels; ++i) {
        const Extent at{i % now.size[0], i / now.size[0] % now.size[1], i / now.size[0] / now.size[1]};
        if (!sameTexels && (at[0] >= old.size[0] || at[1] >= old.size[1] || at[2] >= old.size[2])) continue;
        const std::size_t source = sameTexels ? i : old.index(at[0], at[1], at[2]);
        for (std::size_t channel = 0; channel < std::min(from.channels, to.channels); ++channel) {
            storeScalar(to.type, bytes.data(), i * to.channels + channel,
                        loadScalar(from.type, before.values.data(), source * from.channels + channel));
        }
    }
    return Buffer(std::move(bytes));
}

Data relabelled(Data data, const DataLayout& layout) {
    const TexelFormat before = dataFormat(data);
    data.type = layout.type.value_or(data.type);
    if (layout.channels) data.channels = static_cast<int>(*layout.channels);
    if (isCompressed(data) && dataFormat(data) != before)
        refuse("{} blocks have a type and channels of their own; set the compression to none first",
               keyOf(data.compression));
    data.size = layout.size.value_or(data.size);
    return data;
}

Conversion changesOnly(const Data& data, Conversion step) {
    if (step.to.type == data.type) step.to.type.reset();
    if (step.to.channels == dataFormat(data).channels) step.to.channels.reset();
    if (step.to.size == data.size) step.to.size.reset();
    return step;
}

} // namespace

bool hasSource(const Data& data) { return !data.files.empty() || !data.convert.empty(); }

std::vector<std::filesystem::path> filesRead(const Scenario& scenario) {
    std::vector<std::filesystem::path> files = filesRead(scenario.data);
    if (!scenario.fetch.pointFile.path.empty()) files.push_back(scenario.fetch.pointFile.path);
    return files;
}

std::vector<std::filesystem::path> filesRead(const Data& data) {
    std::vector<std::filesystem::path> files = data.files;
    files.insert(files.end(), data.namedFiles.begin(), data.namedFiles.end());
    return files;
}

DataLayout layoutOf(const Data& data) { return {data.type, dataFormat(data).channels, data.size}; }

Data converted(Data data, const Conversion& step) {
    const Conversion change = changesOnly(data, step);
    if (change == Conversion()) return data;
    const bool generated = data.values.empty();
    if (generated) {
        data.values = hostBytes({.data = data});
        data.stated = layoutOf(data);
    }
    Data next = relabelled(data, change.to);
    next.values = refitValues(data, next);
    if (change.keep) {
        const auto kept = next.values.view().first(
            std::min(saturatingProduct({*change.keep, hostStorage(next).blockBytes}), next.values.size()));
        next.values = Buffer(Bytes(kept.begin(), kept.end()));
    }
    if (generated || hasSource(data)) next.convert.push_back(change);
    return next.convert.size() > limits::conversions ? detached(std::move(next)) : next;
}

Data withLayout(Data data, const DataLayout& layout) {
    if (data.values.empty()) return relabelled(std::move(data), layout);
    return converted(std::move(data), {layout});
}

Data detached(Data data) {
    data.files.clear();
    data.stated = {};
    data.readOptions = {};
    data.readNotes.clear();
    data.namedFiles.clear();
    if (data.spacingOfFiles != evenSpacing) data.spacing = spacingOf(data);
    data.spacingOfFiles = evenSpacing;
    data.convert.clear();
    return data;
}

Data storedIn(Data data, const std::filesystem::path& file) {
    data = detached(std::move(data));
    data.files = {file};
    data.stated = layoutOf(data);
    return data;
}

std::string readNotesAsAside(const Data& data) {
    std::string text;
    for (const ReadNote& note : data.readNotes) text += fmt::format(" ({})", note.message);
    return text;
}

std::string describe(const Conversion& step) {
    std::vector<std::string> parts;
    if (step.to.type) parts.emplace_back(keyOf(*step.to.type));
    if (step.to.channels) parts.push_back(counted(*step.to.channels, "channel"));
    if (step.to.size) parts.push_back("size " + describe(*step.to.size));
    if (step.keep) parts.push_back("the first " + counted(*step.keep, "texel"));
    return fmt::format("to {}", fmt::join(parts, ", "));
}

} // namespace texelscope
