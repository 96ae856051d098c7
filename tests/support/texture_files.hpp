#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace texelscope::test {

/// Numbers of 32 bits, the least significant byte first.
inline std::string dwords(std::initializer_list<std::size_t> numbers) {
    std::string bytes;
    for (const std::size_t number : numbers) {
        for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
    }
    return bytes;
}

struct FileCounts {
    std::size_t width = 4;
    std::size_t height = 4;
    std::size_t depth = 0;
    std::size_t layers = 0;
    std::size_t faces = 1;
    std::size_t levels = 1;

    [[nodiscard]] std::string asInKtx() const { return dwords({width, height, depth, layers, faces, levels}); }
};

/// `pixels` are the 28 bytes from the flags to the alpha mask.
inline std::string ddsHeader(const FileCounts& counts, const std::string& pixels) {
    const std::size_t caps = (counts.faces == 6 ? 0xFE00U : 0U) | (counts.depth != 0 ? 0x200000U : 0U);
    return "DDS " + dwords({124, 0, counts.height, counts.width, 0, counts.depth, counts.levels}) +
           std::string(44, '\0') + dwords({32}) + pixels + dwords({0, caps, 0, 0, 0});
}

inline std::string fourCcHeader(const FileCounts& counts, const std::string& code) {
    return ddsHeader(counts, dwords({4}) + code + std::string(20, '\0'));
}

inline std::string dx10Header(const FileCounts& counts, std::size_t dxgi) {
    return fourCcHeader(counts, "DX10") +
           dwords({dxgi, counts.depth != 0 ? 4U : 3U, counts.faces == 6 ? 4U : 0U, counts.layers, 0});
}

inline std::string ktx1Header(const FileCounts& counts, std::size_t internalFormat) {
    return "\xABKTX 11\xBB\r\n\x1A\n" + dwords({0x04030201, 0, 1, 0, internalFormat, 0}) + counts.asInKtx() +
           dwords({0});
}

/// One pixel, by the last three arguments that describe it to glTexImage2D.
inline std::string ktx1Pixel(std::size_t type, std::size_t format, std::size_t internalFormat, std::string pixel) {
    pixel.resize((pixel.size() + 3) / 4 * 4);
    return "\xABKTX 11\xBB\r\n\x1A\n" + dwords({0x04030201, type, 1, format, internalFormat, 0}) +
           FileCounts{1, 1}.asInKtx() + dwords({0, pixel.size()}) + pixel;
}

inline std::string ktx2File(const FileCounts& counts, std::size_t vulkan, std::size_t scheme,
                            const std::vector<std::string>& levels) {
    std::string file =
        "\xABKTX 20\xBB\r\n\x1A\n" + dwords({vulkan, 1}) + counts.asInKtx() + dwords({scheme}) + std::string(32, '\0');
    const std::size_t start = file.size() + 24 * levels.size();
    std::string values;
    for (const std::string& level : levels) {
        file += dwords({start + values.size(), 0, level.size(), 0, 0, 0});
        values += level;
    }
    return file + values;
}

/// The four bytes "abcd", in a stored block of each kind of stream.
inline std::string abcdInZstandard() { return dwords({0xFD2FB528, 0x00210420}) + std::string(1, '\0') + "abcd"; }
inline std::string abcdInZlib() { return "\x78\x01\x01" + dwords({0xFFFB0004}) + "abcd\x03\xD8\x01\x8B"; }

} // namespace texelscope::test
