#include "base/text.hpp"
#include "formats/data/decoding.hpp"
#include "formats/data/stated_spacing.hpp"

#include <cmath>

namespace texelscope {
namespace {

/// Three mantissas and the exponent that they share.
using Rgbe = std::array<std::uint8_t, 4>;

struct RadianceAxis {
    bool isX;
    bool reversed; ///< it runs from the right, or from the bottom
    std::size_t length;

    [[nodiscard]] std::size_t place(std::size_t i) const { return reversed ? length - 1 - i : i; }
};

RadianceAxis takeAxis(std::string_view& resolution) {
    const std::string_view name = takeWord(resolution);
    if (name != "-Y" && name != "+Y" && name != "-X" && name != "+X")
        refuse("its header is truncated or damaged: no size such as \"-Y 480 +X 640\" follows it");
    return {name[1] == 'X', name == "+Y" || name == "-X", headerCount(takeWord(resolution), "size")};
}

void checkRun(std::size_t run, std::size_t room) {
    if (run == 0 || run > room) refuse("it is damaged: a run of {} pixels does not fit its row", run);
}

/// Each of the four bytes is run-length coded by itself.
void takeCodedPlanes(std::string_view& rest, std::span<Rgbe> scanline) {
    constexpr std::size_t longestLiteral = 128;
    for (std::size_t plane = 0; plane < 4; ++plane) {
        for (std::size_t x = 0; x < scanline.size();) {
            const std::size_t code = takeByte(rest);
            const bool repeats = code > longestLiteral;
            const std::size_t run = repeats ? code - longestLiteral : code;
            checkRun(run, scanline.size() - x);
            const std::string_view values = takeBytes(rest, repeats ? 1 : run);
            for (std::size_t i = 0; i < run; ++i)
                scanline[x++][plane] = static_cast<std::uint8_t>(values[repeats ? 0 : i]);
        }
    }
}

/// Whole pixels. One of (1, 1, 1, n) repeats the last, and each further one gives the count's next byte.
void takePixels(std::string_view& rest, std::span<Rgbe> scanline) {
    for (std::size_t x = 0, shift = 0; x < scanline.size();) {
        const Rgbe pixel{takeByte(rest), takeByte(rest), takeByte(rest), takeByte(rest)};
        if (x == 0 || pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
            scanline[x++] = pixel;
            shift = 0;
            continue;
        }
        const std::size_t run = std::size_t{pixel[3]} << shift;
        if (run != 0) checkRun(run, scanline.size() - x);
        std::ranges::fill(scanline.subspan(x, run), scanline[x - 1]);
        x += run;
        shift = std::min<std::size_t>(shift + 8, 32);
    }
}

void takeScanline(std::string_view& rest, std::span<Rgbe> scanline) {
    const std::size_t width = scanline.size();
    const std::array mark{'\2', '\2', static_cast<char>(width >> 8), static_cast<char>(width & 0xFF)};
    if (width < 0x8000 && rest.starts_with(std::string_view(mark.data(), mark.size()))) {
        takeBytes(rest, mark.size());
        takeCodedPlanes(rest, scanline);
    } else {
        takePixels(rest, scanline);
    }
}

/// Without the half step that Radiance's own tools add, so that 0 and 1 stay exact, as graphics programs read them.
std::array<float, 3> colourOf(const Rgbe& pixel) {
    constexpr int exponentBias = 128 + 8;
    const float scale = pixel[3] == 0 ? 0 : std::ldexp(1.0F, pixel[3] - exponentBias);
    return {static_cast<float>(pixel[0]) * scale, static_cast<float>(pixel[1]) * scale,
            static_cast<float>(pixel[2]) * scale};
}

} // namespace

DecodedFile decodeRadiance(const EncodedFile& input) {
    std::string_view rest = input.content;
    bool isXyz = false;
    double pixelHeight = 1;
    for (std::string_view line = takeLine(rest); !line.empty(); line = takeLine(rest)) {
        constexpr std::string_view aspectKey = "PIXASPECT=";
        isXyz = isXyz || line.starts_with("FORMAT=32-bit_rle_xyze");
        if (line.starts_with(aspectKey)) pixelHeight *= parseNumber(trimmed(line.substr(aspectKey.size()))).value_or(1);
    }
    std::string_view resolution = takeLine(rest);
    const RadianceAxis across = takeAxis(resolution);
    const RadianceAxis along = takeAxis(resolution);
    if (across.isX == along.isX) refuse("its header is damaged: it names one axis twice");
    requireBytes(saturatingProduct({across.length, sizeof(Rgbe)}), rest.size());

    const RadianceAxis& xAxis = along.isX ? along : across;
    const RadianceAxis& yAxis = along.isX ? across : along;
    DecodedFile file = allocateImage({ScalarType::Float32, 3}, xAxis.length, yAxis.length);
    file.spacing = spacingFromDensity(pixelHeight, 1);
    std::vector<Rgbe> scanline(along.length);
    for (std::size_t line = 0; line < across.length; ++line) {
        report(input.progress, line, across.length);
        takeScanline(rest, scanline);
        for (std::size_t i = 0; i < along.length; ++i) {
            const std::size_t texel =
                yAxis.place(along.isX ? line : i) * xAxis.length + xAxis.place(along.isX ? i : line);
            const std::array<float, 3> colour = colourOf(scanline[i]);
            std::memcpy(&file.bytes[texel * sizeof colour], colour.data(), sizeof colour);
        }
    }
    if (isXyz) file.note(FieldId::DataFiles, "the channels are CIE X, Y and Z, and were not converted to RGB");
    return file;
}

} // namespace texelscope
