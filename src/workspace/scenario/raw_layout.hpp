#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

/// What the user must say of raw binary.
struct RawLayout {
    ScalarType type = ScalarType::Float32;
    int channels = 1;
    std::array<int, 3> size{256, 256, 0};
    std::uint64_t offset = 0; ///< the bytes of a header
    std::uint64_t fileBytes = 0;
    bool bigEndian = false;

    [[nodiscard]] DataLayout request() const;
    /// The file's size beside what this layout needs.
    [[nodiscard]] std::string fit() const;
};

/// A guess from a name such as "skull_256x256x128_uint8.raw" and from the size of the file.
RawLayout suggestRawLayout(const std::filesystem::path& file, std::uint64_t fileBytes);

} // namespace texelscope
