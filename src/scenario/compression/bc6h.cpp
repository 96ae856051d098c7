#include "scenario/compression/partitions.hpp"
#include "scenario/tables/scalar.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace texelscope {
namespace {

struct Bc6hMode {
    int code;
    std::size_t subsets;
    int endBits;
    std::array<int, 3> differenceBits; ///< later end points are differences from the first, unless these are 0
    /// Runs of bits as they are stored, each as its channel, its end point, and its first and last bit in hexadecimal.
    std::string_view layout;
};

// clang-format off
constexpr auto bc6hModes = std::to_array<Bc6hMode>({
    {0b00000, 2, 10, {5, 5, 5},
     "g244 b244 b344 r009 g009 b009 r104 g344 g203 g104 b300 g303 b104 b311 b203 r204 b322 r304 b333"},
    {0b00001, 2, 7, {6, 6, 6},
     "g255 g345 r006 b301 b244 g006 b255 b322 g244 b006 b333 b354 r105 g203 g105 g303 b105 b203 r205 r305"},
    {0b00010, 2, 11, {5, 4, 4},
     "r009 g009 b009 r104 r0aa g203 g103 g0aa b300 g303 b103 b0aa b311 b203 r204 b322 r304 b333"},
    {0b00110, 2, 11, {4, 5, 4},
     "r009 g009 b009 r103 r0aa g344 g203 g104 g0aa g303 b103 b0aa b311 b203 r203 b300 b322 r303 g244 b333"},
    {0b01010, 2, 11, {4, 4, 5},
     "r009 g009 b009 r103 r0aa b244 g203 g103 g0aa b300 g303 b104 b0aa b203 r203 b312 r303 b343"},
    {0b01110, 2, 9, {5, 5, 5},
     "r008 b244 g008 g244 b008 b344 r104 g344 g203 g104 b300 g303 b104 b311 b203 r204 b322 r304 b333"},
    {0b10010, 2, 8, {6, 5, 5},
     "r007 g344 b244 g007 b322 g244 b007 b334 r105 g203 g104 b300 g303 b104 b311 b203 r205 r305"},
    {0b10110, 2, 8, {5, 6, 5},
     "r007 b300 b244 g007 g254 b007 g355 b344 r104 g344 g203 g105 g303 b104 b311 b203 r204 b322 r304 b333"},
    {0b11010, 2, 8, {5, 5, 6},
     "r007 b311 b244 g007 b255 g244 b007 b354 r104 g344 g203 g104 b300 g303 b105 b203 r204 b322 r304 b333"},
    {0b11110, 2, 6, {0, 0, 0},
     "r005 g344 b301 b244 g005 g255 b255 b322 g244 b005 g355 b333 b354 r105 g203 g105 g303 b105 b203 r205 r305"},
    {0b00011, 1, 10, {0, 0, 0},
     "r009 g009 b009 r109 g109 b109"},
    {0b00111, 1, 11, {9, 9, 9},
     "r009 g009 b009 r108 r0aa g108 g0aa b108 b0aa"},
    {0b01011, 1, 12, {8, 8, 8},
     "r009 g009 b009 r107 r0ba g107 g0ba b107 b0ba"},
    {0b01111, 1, 16, {4, 4, 4},
     "r009 g009 b009 r103 r0fa g103 g0fa b103 b0fa"},
});
// clang-format on

using WideEnds = std::array<std::array<int, 3>, 4>;

int widenedTo16Bits(int value, int bits, bool isSigned) {
    if (bits == 16 || value == 0) return value;
    const int magnitudeBits = isSigned ? bits - 1 : bits;
    const int largest = isSigned ? INT16_MAX : UINT16_MAX;
    const int magnitude = std::abs(value);
    const int wide = magnitude >= (1 << magnitudeBits) - 1 ? largest : (2 * magnitude + 1) << (15 - bits);
    return value < 0 ? -wide : wide;
}

/// Scales by 31/32, which ends the range at the largest finite float16.
int halfBitsOf(int wide, bool isSigned) {
    constexpr int halfSignBit = 0x8000;
    const int magnitude = std::abs(wide) * 31 >> (isSigned ? 5 : 6);
    return wide < 0 && magnitude != 0 ? halfSignBit | magnitude : magnitude;
}

WideEnds readBc6hEnds(BitReader& bits, const Bc6hMode& mode, bool isSigned) {
    const auto digit = [](char c) { return c <= '9' ? c - '0' : c - 'a' + 10; };
    constexpr std::size_t runLetters = 5;
    WideEnds ends{};
    for (std::size_t at = 0; at < mode.layout.size(); at += runLetters) {
        const std::string_view run = mode.layout.substr(at);
        int& value = ends[static_cast<std::size_t>(digit(run[1]))][std::string_view("rgb").find(run[0])];
        const int first = digit(run[2]);
        const int last = digit(run[3]);
        if (first <= last) value |= bits.take(last - first + 1) << first;
        for (int bit = first; first > last && bit >= last; --bit) value |= bits.take(1) << bit;
    }
    const std::array<int, 3> base = ends[0];
    for (std::size_t end = 0; end < ends.size(); ++end) {
        for (std::size_t channel = 0; channel < 3; ++channel) {
            int value = ends[end][channel];
            if (end > 0 && mode.differenceBits[channel] != 0)
                value = (base[channel] + signExtended(value, mode.differenceBits[channel])) & ((1 << mode.endBits) - 1);
            ends[end][channel] =
                widenedTo16Bits(isSigned ? signExtended(value, mode.endBits) : value, mode.endBits, isSigned);
        }
    }
    return ends;
}

} // namespace

Block decodeBc6h(const std::byte* bytes, bool isSigned) {
    Block block;
    block.texels.fill({0, 0, 0, floatToHalf(1)});
    BitReader bits(bytes);
    int code = bits.take(2);
    if (code > 1) code |= bits.take(3) << 2;
    const auto mode = std::ranges::find(bc6hModes, code, &Bc6hMode::code);
    if (mode == bc6hModes.end()) return block;
    block.mode = static_cast<int>(mode - bc6hModes.begin()) + 1;

    BlockPart& part = block.parts[0] = {.channels = 3, .subsets = mode->subsets};
    const WideEnds ends = readBc6hEnds(bits, *mode, isSigned);
    block.partition = static_cast<std::size_t>(bits.take(mode->subsets == 2 ? 5 : 0));
    const int indexBits = mode->subsets == 2 ? 3 : 4;
    readIndices(bits, indexBits, block.partition, part);
    for (std::size_t channel = 0; channel < 3; ++channel) {
        for (std::size_t end = 0; end < ends.size(); ++end)
            part.ends[end / 2][end % 2][channel] = halfBitsOf(ends[end][channel], isSigned);
        for (std::size_t i = 0; i < texelsPerBlock; ++i) {
            const std::size_t first = 2 * static_cast<std::size_t>(part.subsetOf[i]);
            block.texels[i][channel] = halfBitsOf(
                stepBetween(ends[first][channel], ends[first + 1][channel], part.indices[i], indexBits), isSigned);
        }
    }
    return block;
}

} // namespace texelscope
