#include "debug/value_picture.hpp"

#include "base/text.hpp"
#include "formats/data/encoders.hpp"

#include <cmath>
#include <fmt/ranges.h>
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>

namespace texelscope {

namespace {

struct Summary {
    std::vector<ComponentStatistics> components;
    std::size_t firstNan = tooLarge;
};

/// Floats are by far the commonest, and have a loop of their own.
template <class Load> Summary summaryOf(const ValuePicture& picture, Load load) {
    constexpr std::size_t cellsAtOnce = 1 << 16;
    const std::size_t channels = picture.format.channels;
    const std::byte* const isMissing = picture.isMissing.data();
    const auto addCells = [&](const tbb::blocked_range<std::size_t>& cells, Summary summary) {
        for (std::size_t channel = 0; channel < channels; ++channel) {
            ComponentStatistics own = summary.components[channel];
            for (std::size_t cell = cells.begin(); cell != cells.end(); ++cell) {
                if (isMissing != nullptr && isMissing[cell] != std::byte{0}) continue;
                const double value = load(cell * channels + channel);
                if (value > own.min && value < own.max && value != 0) continue;
                own.add(value);
                if (std::isnan(value)) summary.firstNan = std::min(summary.firstNan, cell);
            }
            summary.components[channel] = own;
        }
        return summary;
    };
    const auto join = [](Summary left, const Summary& right) {
        for (std::size_t c = 0; c < left.components.size(); ++c) left.components[c].merge(right.components[c]);
        left.firstNan = std::min(left.firstNan, right.firstNan);
        return left;
    };
    return tbb::parallel_reduce(tbb::blocked_range<std::size_t>(0, picture.cellCount(), cellsAtOnce),
                                Summary{std::vector<ComponentStatistics>(channels)}, addCells, join);
}

bool hasFlag(std::span<const std::byte> flags, int flag) {
    return !flags.empty() && std::memchr(flags.data(), flag, flags.size()) != nullptr;
}

Buffer unlessAllZero(Bytes flags) { return hasFlag(flags, 1) ? Buffer(std::move(flags)) : Buffer(); }

/// A line for each row, or for each cell where the last row is short.
std::string csvOf(const ValuePicture& picture) {
    const std::size_t width = picture.cellCount() % picture.size[0] == 0 ? picture.size[0] : 1;
    std::string text;
    for (std::size_t cell = 0; cell < picture.cellCount(); ++cell) {
        for (std::size_t c = 0; c < picture.format.channels; ++c)
            text += (picture.has(cell) ? formatScalar(picture.format.type, picture.valueAt(cell, c)) : "nan") + ",";
        if ((cell + 1) % width == 0) text.back() = '\n';
    }
    return text;
}

std::string npyOf(const ValuePicture& picture) {
    std::vector<std::size_t> shape{picture.size[2], picture.size[1], picture.size[0]};
    if (texelCount(picture.size) != picture.cellCount()) shape = {picture.cellCount()};
    while (shape.size() > 1 && shape[0] == 1) shape.erase(shape.begin());
    if (picture.format.channels > 1) shape.push_back(picture.format.channels);
    return encodeNpy(picture.format.type, shape, picture.values.view());
}

} // namespace

ValuePicture::ValuePicture(TexelFormat ofCell, const Extent& sides, Buffer cells, Buffer missing)
    : format(ofCell), size(sides), values(std::move(cells)), isMissing(std::move(missing)) {
    const std::byte* const bytes = values.data();
    const auto loadFloat = [bytes](std::size_t index) {
        float value = 0;
        std::memcpy(&value, bytes + index * sizeof value, sizeof value);
        return double{value};
    };
    const Summary summary = format.type == ScalarType::Float32
                                ? summaryOf(*this, loadFloat)
                                : summaryOf(*this, [&](std::size_t i) { return loadScalar(format.type, bytes, i); });
    statistics = {cellCount() - static_cast<std::size_t>(std::ranges::count(isMissing.view(), std::byte{1})),
                  summary.components};
    if (summary.firstNan != tooLarge) firstNan = summary.firstNan;
}

std::string ValuePicture::textAt(std::size_t cell) const {
    std::vector<std::string> texts;
    texts.reserve(format.channels);
    for (std::size_t c = 0; c < format.channels; ++c) texts.push_back(formatScalar(format.type, valueAt(cell, c)));
    return texts.size() == 1 ? texts[0] : fmt::format("{{{}}}", fmt::join(texts, ", "));
}

ValuePicture pictureOf(const Snapshot& snapshot, const BufferLayout& layout) {
    const std::size_t cellBytes = layout.format.bytes();
    const std::size_t rowBytes = layout.size[0] * cellBytes;
    const std::size_t rows = saturatingProduct({layout.size[1], layout.size[2]});
    const bool isWhole = layout.offset == 0 && layout.rowDistance() == rowBytes &&
                         snapshot.bytes.size() % cellBytes == 0 &&
                         saturatingProduct({rows, rowBytes}) >= snapshot.bytes.size();
    Bytes packed;
    Bytes isMissing;
    isMissing.reserve(snapshot.bytes.size() / cellBytes);
    for (std::size_t row = 0, first = layout.offset; row < rows && first < snapshot.bytes.size();
         ++row, first += layout.rowDistance()) {
        const std::size_t cells = std::min(rowBytes, snapshot.bytes.size() - first) / cellBytes;
        if (!isWhole) packed.insert(packed.end(), &snapshot.bytes[first], &snapshot.bytes[first] + cells * cellBytes);
        const std::byte* const marks = &snapshot.marks[first];
        isMissing.resize(isMissing.size() + cells);
        for (std::size_t i = 0; std::byte& flag : std::span(isMissing).last(cells))
            flag = ~marks[i++ * cellBytes] & std::byte{byte_marks::filled};
    }
    return {layout.format, layout.size, isWhole ? snapshot.bytes : Buffer(std::move(packed)),
            unlessAllZero(std::move(isMissing))};
}

ValuePicture pictureOf(const ThreadValues& threads, const SourceType& type, std::size_t channels, const Extent& sides) {
    const std::size_t width = sides[1] * sides[2] == 1 ? foldedWidth(sides[0]) : sides[0];
    const Extent size{width, width != sides[0] ? divideUp(sides[0], width) : sides[1], sides[2]};
    Bytes isMissing = hasFlag(threads.hasValue.view(), 0) ? threads.hasValue.copy() : Bytes();
    for (std::byte& flag : isMissing) flag ^= std::byte{1};
    if (const std::optional<ScalarType> scalar = scalarTypeOf(type))
        return {{*scalar, channels}, size, threads.values, unlessAllZero(std::move(isMissing))};
    Bytes doubles(threads.hasValue.size() * sizeof(double));
    for (std::size_t i = 0; i < threads.hasValue.size(); ++i)
        storeScalar(ScalarType::Float64, doubles.data(), i,
                    Value{"", &type, threads.values.view().subspan(i * type.bytes, type.bytes)}.number());
    return {{ScalarType::Float64}, size, Buffer(std::move(doubles)), unlessAllZero(std::move(isMissing))};
}

void savePicture(const ValuePicture& picture, const std::filesystem::path& path) {
    const std::string ending = lowerCase(path.extension().string());
    if (ending == ".csv") writeFileAtomically(path, csvOf(picture));
    else if (ending == ".npy") writeFileAtomically(path, npyOf(picture));
    else writeFileAtomically(path, {reinterpret_cast<const char*>(picture.values.data()), picture.values.size()});
}

} // namespace texelscope
