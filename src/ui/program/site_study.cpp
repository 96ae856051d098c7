#include "ui/program/site_study.hpp"

#include "ui/program/program_scene.hpp"

#include <cmath>
#include <future>

namespace texelscope {

namespace {

template <class Item> Buffer bytesOfItems(const std::vector<Item>& items) {
    const auto bytes = std::as_bytes(std::span(items));
    return Buffer(Bytes(bytes.begin(), bytes.end()));
}

void layOutThreads(ThreadPicture& picture, const SiteFetches& fetches, const SiteChoice& choice) {
    Extent reach = choice.replayed ? threadSidesOf(fetches.launch()) : Extent{1, 1, 1};
    if (choice.replayed) picture.mostFetches = choice.replayed->nthValues.mostVisits;
    std::optional<ThreadNumber> last;
    for (std::size_t i = 0, inRow = 0; i < fetches.size(); ++i) {
        const ThreadNumber thread = fetches[i].by;
        const Extent position = positionOf(fetches.launch(), thread);
        for (std::size_t axis = 0; axis < reach.size(); ++axis) reach[axis] = std::max(reach[axis], position[axis] + 1);
        inRow = std::exchange(last, thread) == thread ? inRow + 1 : 1;
        picture.mostFetches = std::max(picture.mostFetches, inRow);
    }
    picture.width = reach[0];
    picture.slices = reach[2];
    picture.cells = {reach[0], reach[1]};
    constexpr std::size_t longestRow = 16;
    if (reach[1] > 1 || reach[0] <= longestRow) return;
    const Extent size = textureLevels(fetches.scenario())[0].size;
    const bool fitsTexture = size[1] > 1 && reach[0] % size[0] == 0;
    const std::size_t columns =
        fitsTexture ? size[0] : std::bit_ceil(static_cast<std::size_t>(std::sqrt(static_cast<double>(reach[0]))));
    picture.cells = {columns, divideUp(reach[0], columns)};
}

std::vector<float> valuesByThread(const ThreadPicture& picture, const SiteFetches& fetches, const SiteChoice& choice) {
    const std::size_t channels = picture.format.channels;
    std::vector<float> values(picture.cells[0] * picture.cells[1] * channels, std::numeric_limits<float>::quiet_NaN());
    if (choice.replayed && !choice.replayed->nthValues.values.empty()) {
        const ThreadValues& all = choice.replayed->nthValues;
        const std::size_t inSlice = all.hasValue.size() / picture.slices;
        const std::size_t first = std::min(choice.threadSlice, picture.slices - 1) * inSlice;
        for (std::size_t i = 0; i < std::min(inSlice * channels, values.size()); ++i) {
            std::uint32_t word = 0;
            std::memcpy(&word, &all.values[(first * channels + i) * sizeof word], sizeof word);
            if (all.hasValue[first + i / channels] != std::byte{0})
                values[i] = static_cast<float>(wordValue(kindOf(fetches.site().type), word));
        }
        return values;
    }
    std::optional<ThreadNumber> last;
    for (std::size_t i = 0, nth = 0; i < fetches.size(); ++i) {
        const SeenFetch fetch = fetches[i];
        nth = std::exchange(last, fetch.by) == fetch.by ? nth + 1 : 0;
        const Extent position = positionOf(fetches.launch(), fetch.by);
        const std::size_t first = picture.cellOf(position) * channels;
        if (nth != choice.nthFetch || position[2] != choice.threadSlice || position[0] >= picture.width ||
            first >= values.size())
            continue;
        for (std::size_t c = 0; c < channels; ++c)
            values[first + c] = static_cast<float>(wordValue(kindOf(fetches.site().type), fetch.value[c]));
    }
    return values;
}

void markChanges(ThreadPicture& picture, std::span<const float> now, const SiteChoice& choice, std::uint32_t launch) {
    const CheckResult& earlier = choice.earlier->result;
    const std::optional<std::size_t> site = likeSite(choice.run->result.trace, earlier.trace, choice.site);
    if (!site || earlier.trace.sites[*site].type != choice.run->result.trace.sites[choice.site].type) return;
    const std::vector<float> old =
        valuesByThread(picture, SiteFetches(earlier.trace, earlier.detail, *site, launch), choice);
    std::vector<std::uint8_t> changed(now.size() / picture.format.channels);
    for (std::size_t i = 0; i < now.size(); ++i)
        changed[i / picture.format.channels] |= static_cast<std::uint8_t>(asWord(now[i]) != asWord(old[i]));
    picture.changedCount = static_cast<std::size_t>(std::ranges::count(changed, 1));
    picture.changed = bytesOfItems(changed);
}

ThreadPicture threadPictureOf(const SiteFetches& fetches, const SiteChoice& choice) {
    constexpr std::size_t mostCells = 1 << 24;
    ThreadPicture picture{.format = {ScalarType::Float32, componentsOf(fetches.site().type)}};
    layOutThreads(picture, fetches, choice);
    if (fetches.size() == 0 || saturatingProduct({picture.cells[0], picture.cells[1]}) > mostCells) return picture;
    const std::vector<float> values = valuesByThread(picture, fetches, choice);
    picture.values = bytesOfItems(values);
    picture.statistics.components.resize(picture.format.channels);
    for (std::size_t i = 0; i < values.size(); ++i)
        picture.statistics.components[i % picture.format.channels].add(values[i]);
    if (choice.earlier && fetches.isComplete()) markChanges(picture, values, choice, fetches.launch().number);
    return picture;
}

} // namespace

SiteStudy::SiteStudy(const SiteChoice& choice)
    : fetches(choice.run->result.trace, choice.run->result.detail, choice.site, choice.launch,
              SiteFetches::IfCut::TakeSample),
      texture{{fetches.scenario()}} {
    // The two halves take about as long.
    auto picture = std::async(std::launch::async, [&] { return threadPictureOf(fetches, choice); });
    coverage = choice.replayed ? choice.replayed->coverage : coverageOf(fetches);
    coversAll = choice.replayed || fetches.isComplete();
    threads = picture.get();
    prepareInspection(texture);
    Bytes flags(coverage.reads.size());
    std::ranges::transform(coverage.reads.view(), flags.begin(),
                           [](std::uint32_t reads) { return static_cast<std::byte>(reads == 0); });
    unread = Buffer(std::move(flags));
}

} // namespace texelscope
