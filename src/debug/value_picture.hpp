#pragma once

#include "debug/debugger.hpp"
#include "outcome/outcome.hpp"

namespace texelscope {

/// How a buffer's bytes are taken as a picture.
struct BufferLayout {
    TexelFormat format;
    Extent size{1, 1, 1};   ///< its slices follow each other with no gap
    std::size_t pitch = 0;  ///< 0 where its rows do too
    std::size_t offset = 0; ///< of a mip level

    [[nodiscard]] std::size_t rowDistance() const { return std::max(pitch, size[0] * format.bytes()); }
    [[nodiscard]] std::size_t byteOf(std::size_t cell) const {
        return offset + cell / size[0] * rowDistance() + cell % size[0] * format.bytes();
    }
    /// Empty for padding, and outside it.
    [[nodiscard]] std::optional<std::size_t> cellAt(std::size_t byte) const;
    bool operator==(const BufferLayout&) const = default;
};

/// From how it was allocated, copied or indexed. `bytes` are its contents.
BufferLayout layoutOf(const BufferFacts& buffer, std::span<const std::byte> bytes, std::size_t level = 0);
/// With as many rows or slices as it takes for all of `bytes`. A height of 0 stands for one slice.
BufferLayout fittedLayout(BufferLayout layout, std::size_t bytes);
/// One long row is folded into about a square.
std::size_t foldedWidth(std::size_t count);

/// Numbers in rows and slices, with no padding.
struct ValuePicture {
    TexelFormat format;
    Extent size{1, 1, 1};
    Buffer values;    ///< the last row or slice may be short
    Buffer isMissing; ///< a byte for each cell; empty where all have a value
    Statistics statistics;
    std::optional<std::size_t> firstNan;

    /// It works out the last two.
    ValuePicture(TexelFormat ofCell, const Extent& sides, Buffer cells, Buffer missing = {});

    [[nodiscard]] std::size_t cellCount() const { return values.size() / format.bytes(); }
    [[nodiscard]] bool has(std::size_t cell) const {
        return cell < cellCount() && (isMissing.empty() || isMissing[cell] == std::byte{0});
    }
    [[nodiscard]] double valueAt(std::size_t cell, std::size_t channel) const {
        return loadScalar(format.type, values.data(), cell * format.channels + channel);
    }
    [[nodiscard]] std::string textAt(std::size_t cell) const;
    [[nodiscard]] Extent placeOf(std::size_t cell) const {
        return {cell % size[0], cell / size[0] % size[1], cell / size[0] / size[1]};
    }
    [[nodiscard]] std::size_t cellAt(const Extent& place) const {
        return (place[2] * size[1] + place[1]) * size[0] + place[0];
    }
};
using ValuePicturePtr = std::shared_ptr<const ValuePicture>;

ValuePicture pictureOf(const Snapshot& snapshot, const BufferLayout& layout);
/// `sides` are the launch's. A 64-bit integer or a pointer becomes a double.
ValuePicture pictureOf(const ThreadValues& threads, const SourceType& type, std::size_t channels, const Extent& sides);

/// As .npy or .csv where the path ends so, and otherwise as raw binary.
void savePicture(const ValuePicture& picture, const std::filesystem::path& path);

} // namespace texelscope
