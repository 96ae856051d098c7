#include "formats/data/textures/pixel_formats.hpp"

#include <algorithm>

namespace texelscope {
namespace {

// Blocks have more than one row where a container also has them as typeless, or as RGB with no alpha.
// clang-format off
constexpr auto numberedFormats = [] {
    using enum ScalarType;
    using enum Meaning;
    using enum Compression;
    constexpr TexelFormat bytes{Uint8, 1};
    constexpr ChannelMasks bgr{0xFF0000, 0xFF00, 0xFF};
    constexpr ChannelMasks bgra{0xFF0000, 0xFF00, 0xFF, 0xFF000000};
    return std::to_array<NumberedFormat>({
        { 61,   9, 0x8229, {{Uint8, 1}, Normalized}},
        { 49,  16, 0x822B, {{Uint8, 2}, Normalized}},
        {  0,  23, 0x8051, {{Uint8, 3}, Normalized}},
        { 28,  37, 0x8058, {{Uint8, 4}, Normalized}},
        {  0,  15, 0x8FBD, {{Uint8, 1}, Srgb}},
        {  0,  22, 0x8FBE, {{Uint8, 2}, Srgb}},
        {  0,  29, 0x8C41, {{Uint8, 3}, Srgb}},
        { 29,  43, 0x8C43, {{Uint8, 4}, Srgb}},
        { 63,  10, 0x8F94, {{Int8, 1}, Normalized}},
        { 51,  17, 0x8F95, {{Int8, 2}, Normalized}},
        {  0,  24, 0x8F96, {{Int8, 3}, Normalized}},
        { 31,  38, 0x8F97, {{Int8, 4}, Normalized}},
        { 62,  13, 0x8232, {{Uint8, 1}}},
        { 50,  20, 0x8238, {{Uint8, 2}}},
        {  0,  27, 0x8D7D, {{Uint8, 3}}},
        { 30,  41, 0x8D7C, {{Uint8, 4}}},
        { 64,  14, 0x8231, {{Int8, 1}}},
        { 52,  21, 0x8237, {{Int8, 2}}},
        {  0,  28, 0x8D8F, {{Int8, 3}}},
        { 32,  42, 0x8D8E, {{Int8, 4}}},
        { 56,  70, 0x822A, {{Uint16, 1}, Normalized}},
        { 35,  77, 0x822C, {{Uint16, 2}, Normalized}},
        {  0,  84, 0x8054, {{Uint16, 3}, Normalized}},
        { 11,  91, 0x805B, {{Uint16, 4}, Normalized}},
        { 58,  71, 0x8F98, {{Int16, 1}, Normalized}},
        { 37,  78, 0x8F99, {{Int16, 2}, Normalized}},
        {  0,  85, 0x8F9A, {{Int16, 3}, Normalized}},
        { 13,  92, 0x8F9B, {{Int16, 4}, Normalized}},
        { 57,  74, 0x8234, {{Uint16, 1}}},
        { 36,  81, 0x823A, {{Uint16, 2}}},
        {  0,  88, 0x8D77, {{Uint16, 3}}},
        { 12,  95, 0x8D76, {{Uint16, 4}}},
        { 59,  75, 0x8233, {{Int16, 1}}},
        { 38,  82, 0x8239, {{Int16, 2}}},
        {  0,  89, 0x8D89, {{Int16, 3}}},
        { 14,  96, 0x8D88, {{Int16, 4}}},
        { 54,  76, 0x822D, {{Float16, 1}}},
        { 34,  83, 0x822F, {{Float16, 2}}},
        {  0,  90, 0x881B, {{Float16, 3}}},
        { 10,  97, 0x881A, {{Float16, 4}}},
        { 42,  98, 0x8236, {{Uint32, 1}}},
        { 17, 101, 0x823C, {{Uint32, 2}}},
        {  7, 104, 0x8D71, {{Uint32, 3}}},
        {  3, 107, 0x8D70, {{Uint32, 4}}},
        { 43,  99, 0x8235, {{Int32, 1}}},
        { 18, 102, 0x823B, {{Int32, 2}}},
        {  8, 105, 0x8D83, {{Int32, 3}}},
        {  4, 108, 0x8D82, {{Int32, 4}}},
        { 41, 100, 0x822E, {{Float32, 1}}},
        { 16, 103, 0x8230, {{Float32, 2}}},
        {  6, 106, 0x8815, {{Float32, 3}}},
        {  2, 109, 0x8814, {{Float32, 4}}},
        { 65,   0, 0x8040, {{Uint8, 1}, Normalized}},
        {  0,   0, 0x8045, {{Uint8, 2}, Normalized}},
        { 24,  64, 0x8059, {{Uint32, 1}, TenBits}},
        {  0,  58, 0x0000, {{Uint32, 1}, TenBits, None, {0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000}}},
        { 25,  68, 0x906F, {{Uint32, 1}, AsStored, None, tenBitMasks}},
        { 26, 122, 0x8C3A, {{Uint32, 1}, SmallFloats}},
        { 67, 123, 0x8C3D, {{Uint32, 1}, SharedExponent}},
        {  0,  51, 0x0000, {{Uint8, 4}, Normalized}},
        {  0,  57, 0x0000, {{Uint8, 4}, Srgb}},
        { 87,  44, 0x0000, {{Uint8, 4}, Normalized, None, bgra}},
        { 91,  50, 0x0000, {{Uint8, 4}, Srgb, None, bgra}},
        { 88,   0, 0x0000, {{Uint8, 4}, Normalized, None, bgr}},
        { 93,   0, 0x0000, {{Uint8, 4}, Srgb, None, bgr}},
        {  0,  30, 0x0000, {{Uint8, 3}, Normalized, None, bgr}},
        {  0,  36, 0x0000, {{Uint8, 3}, Srgb, None, bgr}},
        { 85,   4, 0x8D62, {{Uint8, 2}, Normalized, None, {0xF800, 0x07E0, 0x001F}}},
        { 86,   8, 0x0000, {{Uint8, 2}, Normalized, None, {0x7C00, 0x03E0, 0x001F, 0x8000}}},
        {115,   0, 0x0000, {{Uint8, 2}, Normalized, None, {0x0F00, 0x00F0, 0x000F, 0xF000}}},
        {  0,   2, 0x8056, {{Uint8, 2}, Normalized, None, {0xF000, 0x0F00, 0x00F0, 0x000F}}},
        {  0,   3, 0x0000, {{Uint8, 2}, Normalized, None, {0x00F0, 0x0F00, 0xF000, 0x000F}}},
        {  0,   5, 0x0000, {{Uint8, 2}, Normalized, None, {0x001F, 0x07E0, 0xF800}}},
        {  0,   6, 0x8057, {{Uint8, 2}, Normalized, None, {0xF800, 0x07C0, 0x003E, 0x0001}}},
        {  0,   7, 0x0000, {{Uint8, 2}, Normalized, None, {0x003E, 0x07C0, 0xF800, 0x0001}}},
        { 71, 133, 0x83F1, {bytes, Normalized, Bc1}},
        { 70, 131, 0x83F0, {bytes, Normalized, Bc1}},
        { 72, 134, 0x8C4D, {bytes, Srgb, Bc1}},
        {  0, 132, 0x8C4C, {bytes, Srgb, Bc1}},
        { 74, 135, 0x83F2, {bytes, Normalized, Bc2}},
        { 73,   0, 0x0000, {bytes, Normalized, Bc2}},
        { 75, 136, 0x8C4E, {bytes, Srgb, Bc2}},
        { 77, 137, 0x83F3, {bytes, Normalized, Bc3}},
        { 76,   0, 0x0000, {bytes, Normalized, Bc3}},
        { 78, 138, 0x8C4F, {bytes, Srgb, Bc3}},
        { 80, 139, 0x8DBB, {bytes, Normalized, Bc4}},
        { 79,   0, 0x0000, {bytes, Normalized, Bc4}},
        { 81, 140, 0x8DBC, {bytes, Normalized, Bc4Signed}},
        { 83, 141, 0x8DBD, {bytes, Normalized, Bc5}},
        { 82,   0, 0x0000, {bytes, Normalized, Bc5}},
        { 84, 142, 0x8DBE, {bytes, Normalized, Bc5Signed}},
        { 95, 143, 0x8E8F, {bytes, AsStored, Bc6h}},
        { 94,   0, 0x0000, {bytes, AsStored, Bc6h}},
        { 96, 144, 0x8E8E, {bytes, AsStored, Bc6hSigned}},
        { 98, 145, 0x8E8C, {bytes, Normalized, Bc7}},
        { 97,   0, 0x0000, {bytes, Normalized, Bc7}},
        { 99, 146, 0x8E8D, {bytes, Srgb, Bc7}},
    });
}();
// clang-format on

} // namespace

const PixelFormat* pixelFormatBy(std::uint32_t NumberedFormat::* numbering, std::uint32_t number) {
    const auto found = std::ranges::find(numberedFormats, number, numbering);
    return number == 0 || found == numberedFormats.end() ? nullptr : &found->format;
}

} // namespace texelscope
