#include "debug/comparison.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/data/data_files.hpp"

#include <cmath>

namespace texelscope {

namespace {

std::size_t numberCountOf(const ValuePicture& picture) { return picture.cellCount() * picture.format.channels; }

/// For numbers that say nothing of themselves.
ScalarType typeFitting(const ValuePicture& picture, std::size_t bytes, std::string_view name) {
    for (const ScalarType type : {picture.format.type, ScalarType::Float32, ScalarType::Float64}) {
        if (bytes == numberCountOf(picture) * bytesOf(type)) return type;
    }
    refuse("{} has {} bytes, and the picture has {}: {} numbers of {}", name, bytes, picture.values.size(),
           numberCountOf(picture), keyOf(picture.format.type));
}

/// Text has no type, and must lose no digit that the picture has. Empty for other files.
std::optional<ScalarType> typeForText(const ValuePicture& picture, const std::filesystem::path& file) {
    const std::string ending = lowerCase(file.extension().string());
    if (ending != ".csv" && ending != ".tsv" && ending != ".txt") return std::nullopt;
    const ScalarType own = picture.format.type;
    return own == ScalarType::Float32 || own == ScalarType::Float16 ? own : ScalarType::Float64;
}

/// Two NaNs are alike, and so are two infinities of one sign.
double differenceOf(double own, double wanted) {
    return own == wanted || (std::isnan(own) && std::isnan(wanted)) ? 0 : own - wanted;
}

/// The mean is left as a sum.
void addDifference(DifferenceFigures& figures, std::size_t cell, std::size_t channel, double difference) {
    if (std::isfinite(difference)) figures.meanSquare += difference * difference;
    if (std::isnan(figures.worstDifference) || std::abs(difference) <= std::abs(figures.worstDifference)) return;
    figures.worst = cell;
    figures.worstChannel = channel;
    figures.worstDifference = difference;
}

} // namespace

PictureComparison compare(const ValuePicture& picture, ScalarType type, Buffer numbers, std::string_view name,
                          Buffer isMissing) {
    const std::size_t channels = picture.format.channels;
    if (numbers.size() != numberCountOf(picture) * bytesOf(type))
        refuse("{} has {} numbers, and the picture has {}", name, numbers.size() / bytesOf(type),
               numberCountOf(picture));
    if (isMissing.size() != picture.cellCount()) isMissing = {};
    PictureComparison result{.reference = std::make_shared<const ValuePicture>(
                                 TexelFormat{type, channels}, picture.size, std::move(numbers), std::move(isMissing))};
    // Doubles may differ by less than the least float.
    const ScalarType differenceType =
        picture.format.type == ScalarType::Float64 ? ScalarType::Float64 : ScalarType::Float32;
    Bytes differences(numberCountOf(picture) * bytesOf(differenceType));
    Bytes missing(picture.cellCount());
    result.ofChannels.resize(channels);
    for (std::size_t cell = 0; cell < picture.cellCount(); ++cell) {
        if (!picture.has(cell) || !result.reference->has(cell)) {
            missing[cell] = std::byte{1};
            continue;
        }
        bool differs = false;
        for (std::size_t c = 0; c < channels; ++c) {
            const double difference = differenceOf(picture.valueAt(cell, c), result.reference->valueAt(cell, c));
            if (difference == 0) continue;
            differs = true;
            storeScalar(differenceType, differences.data(), cell * channels + c, difference);
            addDifference(result.all, cell, c, difference);
            addDifference(result.ofChannels[c], cell, c, difference);
            ++result.ofChannels[c].differing;
        }
        ++result.compared;
        result.all.differing += differs ? 1 : 0;
    }
    const auto cells = static_cast<double>(std::max<std::size_t>(result.compared, 1));
    result.all.meanSquare /= cells * static_cast<double>(channels);
    for (DifferenceFigures& figures : result.ofChannels) figures.meanSquare /= cells;
    result.difference = std::make_shared<const ValuePicture>(
        TexelFormat{differenceType, channels}, picture.size, Buffer(std::move(differences)),
        result.compared == picture.cellCount() ? Buffer() : Buffer(std::move(missing)));
    return result;
}

PictureComparison compareWithFile(const ValuePicture& picture, const std::filesystem::path& file) {
    const std::string name = file.filename().string();
    const auto load = [&](const DataLayout& layout) {
        const Data data = loadDataFiles({&file, 1}, layout);
        const Extent size = atLeastOne(data.size);
        // The same count in another shape would compare the wrong cells with no sign of it.
        if (size[1] > 1 && picture.size[1] > 1 && texelCount(size) == picture.cellCount() &&
            size[0] != picture.size[0] && !layout.size)
            refuse("{} is {}, and the picture is {}. Change the picture's shape if the file's is right", name,
                   describe(size), describe(picture.size));
        return compare(picture, data.type, data.values, name);
    };
    try {
        return load({.type = typeForText(picture, file)});
    } catch (const ConversionNeeded& needed) {
        return load({.type = needed.offered});
    } catch (const LayoutNeeded&) {
        const std::string text = readFile(file, limits::dataBytes);
        const std::span bytes = std::as_bytes(std::span(text));
        return compare(picture, typeFitting(picture, bytes.size(), name), Buffer(Bytes(bytes.begin(), bytes.end())),
                       name);
    }
}

PictureComparison compareWithArray(const ValuePicture& picture, const HostArray& array) {
    const std::string_view name = array.name.empty() ? std::string_view("that array") : array.name;
    return compare(picture, array.type ? *array.type : typeFitting(picture, array.bytes.size(), name), array.bytes,
                   name);
}

} // namespace texelscope
