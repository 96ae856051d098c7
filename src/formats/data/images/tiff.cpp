#include "base/text.hpp"
#include "formats/data/decoding.hpp"
#include "formats/data/images/tiff_description.hpp"
#include "scenario/data/host_data.hpp"

namespace texelscope {
namespace {

/// What pages must share to be slices of one volume.
struct TiffPixels {
    std::size_t width;
    std::size_t height;
    std::size_t samples;
    std::size_t bits;
    std::uint16_t sampleFormat;
    std::uint16_t photometric;
    bool operator==(const TiffPixels&) const = default;

    [[nodiscard]] ChannelKind kind() const {
        if (sampleFormat == SAMPLEFORMAT_IEEEFP) return ChannelKind::Float;
        return sampleFormat == SAMPLEFORMAT_INT ? ChannelKind::Signed : ChannelKind::Unsigned;
    }
    [[nodiscard]] bool hasPalette() const { return photometric == PHOTOMETRIC_PALETTE; }
};

struct TiffPage {
    std::uint64_t offset;
    bool isAuxiliary; ///< a thumbnail or a mask
    TiffPixels pixels;
};

std::vector<TiffPage> pagesOf(const TiffFile& tiff, const EncodedFile& input) {
    std::vector<TiffPage> pages;
    while (true) {
        report(input.progress, 0, 1);
        pages.push_back(
            {TIFFCurrentDirOffset(tiff.get()),
             (tiff.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0,
             {tiff.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH), tiff.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH),
              tiff.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1), tiff.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1),
              tiff.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT),
              tiff.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)}});
        if (TIFFLastDirectory(tiff.get()) != 0) return pages;
        tiff.check(TIFFReadDirectory(tiff.get()) != 0);
    }
}

/// The page of that number, or else all that are like the first proper one.
std::vector<TiffPage> pagesToRead(std::vector<TiffPage> pages, const std::string& wanted) {
    if (!wanted.empty()) {
        for (std::size_t i = 0; i < pages.size(); ++i) {
            if (wanted == std::to_string(i + 1)) return {pages[i]};
        }
        refuse("it has no page \"{}\"; data.part can be \"1\" to \"{}\"", printable(wanted), pages.size());
    }
    const TiffPage first = *std::ranges::min_element(pages, {}, &TiffPage::isAuxiliary);
    std::erase_if(pages, [&](const TiffPage& page) {
        return page.isAuxiliary != first.isAuxiliary || page.pixels != first.pixels;
    });
    return pages;
}

TexelFormat texelFormatOf(const TiffPixels& pixels) {
    if (pixels.samples == 0 || pixels.samples > 4)
        refuse("the TIFF has {} channels; 1 to 4 are possible", pixels.samples);
    if (pixels.sampleFormat > SAMPLEFORMAT_VOID)
        refuse("the TIFF holds complex numbers; save their two parts as channels");
    if (pixels.hasPalette() && (pixels.samples != 1 || pixels.bits > 16 || pixels.kind() != ChannelKind::Unsigned))
        refuse("a TIFF with both a palette and {} of {} bits is not read", counted(pixels.samples, "channel"),
               pixels.bits);
    if (pixels.hasPalette() || pixels.photometric == PHOTOMETRIC_YCBCR) return {ScalarType::Uint8, 3};
    if (pixels.photometric == PHOTOMETRIC_LOGL || pixels.photometric == PHOTOMETRIC_LOGLUV)
        refuse("a LogLuv TIFF is not read; save it with floats, or as OpenEXR");
    if (pixels.bits == 64) return {ScalarType::Float64, pixels.samples};
    const bool packed = pixels.kind() == ChannelKind::Unsigned && pixels.bits < 16;
    const auto type = scalarType(pixels.kind(), static_cast<int>(packed ? roundUp(pixels.bits, 8) : pixels.bits));
    if (!type) refuse("a TIFF with such values of {} bits is not read; save it with 8, 16 or 32", pixels.bits);
    return {*type, pixels.samples};
}

void turnToPage(const TiffFile& tiff, const TiffPage& page) {
    tiff.check(TIFFSetSubDirectory(tiff.get(), page.offset) != 0);
}

/// Whatever can be known before memory is taken for the pixels.
void checkPage(const TiffFile& tiff, const TiffPage& page, std::size_t fileBytes) {
    turnToPage(tiff, page);
    const auto compression = tiff.tag<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (TIFFIsCODECConfigured(compression) == 0)
        refuse("TIFF compression {} is not read; save it with Deflate, LZW or none", compression);
    if (tiff.tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1)
        refuse("a TIFF with a whole volume in one page is not read; save a page for each slice");
    const TiffPixels& pixels = page.pixels;
    if (compression == COMPRESSION_NONE)
        requireBytes(saturatingProduct({pixels.width, pixels.height, pixels.bits}) / 8, fileBytes);
    const std::uint32_t blocks =
        TIFFIsTiled(tiff.get()) != 0 ? TIFFNumberOfTiles(tiff.get()) : TIFFNumberOfStrips(tiff.get());
    for (std::uint32_t block = 0; block < blocks; ++block) {
        const std::uint64_t length = TIFFGetStrileByteCount(tiff.get(), block);
        if (length == 0) refuse("the TIFF is damaged or sparse: it holds nothing for some of its pixels");
        requireBytes(std::min(TIFFGetStrileOffset(tiff.get(), block), tooLarge) + std::min(length, tooLarge),
                     fileBytes);
    }
}

/// The palette as 8-bit colours. Some programs write those, where the format asks for 16 bits.
std::vector<std::array<std::byte, 3>> paletteOf(const TiffFile& tiff, const TiffPixels& pixels) {
    if (!pixels.hasPalette()) return {};
    std::array<std::uint16_t*, 3> ramps{};
    tiff.check(TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &ramps[0], &ramps[1], &ramps[2]) != 0);
    std::vector<std::array<std::byte, 3>> palette(std::size_t{1} << pixels.bits);
    const bool wide = std::ranges::any_of(
        ramps, [&](const std::uint16_t* ramp) { return std::ranges::max(std::span(ramp, palette.size())) > 255; });
    for (std::size_t i = 0; i < palette.size(); ++i) {
        for (std::size_t c = 0; c < 3; ++c) palette[i][c] = static_cast<std::byte>(ramps[c][i] >> (wide ? 8 : 0));
    }
    return palette;
}

/// Puts the rows of a page's strips or tiles in their places.
struct TiffRowWriter {
    const TiffPixels& pixels;
    TexelFormat format;
    std::size_t samplesInBlock; ///< 1 where each channel has blocks of its own
    std::vector<std::array<std::byte, 3>> palette;

    void write(std::span<const std::byte> row, std::size_t texels, std::size_t plane, std::byte* out) const {
        const std::size_t valueBytes = bytesOf(format.type);
        const bool whole = pixels.bits == 8 * valueBytes && palette.empty();
        if (whole && samplesInBlock == format.channels) {
            std::memcpy(out, row.data(), texels * format.bytes());
            return;
        }
        for (std::size_t i = 0; i < texels * samplesInBlock; ++i) {
            const std::size_t place = i / samplesInBlock * format.channels + i % samplesInBlock + plane;
            if (whole) std::memcpy(out + place * valueBytes, &row[i * valueBytes], valueBytes);
            else if (palette.empty()) storeScalar(format.type, out, place, packedValue(row, i, pixels.bits));
            else std::ranges::copy(palette[paletteIndex(row, i)], out + place);
        }
    }

    [[nodiscard]] std::size_t paletteIndex(std::span<const std::byte> row, std::size_t i) const {
        // libtiff has put 16-bit values in this machine's byte order.
        return pixels.bits == 16 ? static_cast<std::size_t>(loadScalar(ScalarType::Uint16, row.data(), i))
                                 : packedValue(row, i, pixels.bits);
    }
};

/// Only libtiff's RGBA interface makes colours of luminance and subsampled chroma.
void readYCbCrPage(const TiffFile& tiff, const TiffPixels& pixels, std::span<std::byte> out) {
    std::vector<std::uint32_t> colours(pixels.width * pixels.height);
    tiff.check(TIFFReadRGBAImageOriented(tiff.get(), static_cast<std::uint32_t>(pixels.width),
                                         static_cast<std::uint32_t>(pixels.height), colours.data(),
                                         tiff.tag<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT), 1) != 0);
    for (std::size_t i = 0; i < out.size(); ++i)
        out[i] = static_cast<std::byte>(colours[i / 3] >> (8 * (i % 3)) & 0xFF);
}

template <class Advance>
void readPage(const TiffFile& tiff, const TiffPage& page, TexelFormat format, std::span<std::byte> out,
              Advance advance) {
    turnToPage(tiff, page);
    const TiffPixels& pixels = page.pixels;
    if (pixels.photometric == PHOTOMETRIC_YCBCR) {
        advance(0);
        readYCbCrPage(tiff, pixels, out);
        return;
    }
    const bool tiled = TIFFIsTiled(tiff.get()) != 0;
    const std::size_t planes =
        tiff.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? pixels.samples : 1;
    const std::size_t blockWidth = tiled ? tiff.tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : pixels.width;
    const std::size_t blockHeight =
        tiled ? tiff.tag<std::uint32_t>(TIFFTAG_TILELENGTH)
              : std::min<std::size_t>(tiff.tag(TIFFTAG_ROWSPERSTRIP, std::numeric_limits<std::uint32_t>::max()),
                                      pixels.height);
    tiff.check(blockWidth != 0 && blockHeight != 0);
    const TiffRowWriter writer{pixels, format, pixels.samples / planes, paletteOf(tiff, pixels)};
    const std::size_t rowBytes = divideUp(blockWidth * writer.samplesInBlock * pixels.bits, 8);
    checkDataBytes(saturatingProduct({rowBytes, blockHeight}), "one of its tiles");
    Bytes block(rowBytes * blockHeight);
    const auto readBlock = tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    std::uint32_t index = 0;
    for (std::size_t plane = 0; plane < planes; ++plane) {
        for (std::size_t top = 0; top < pixels.height; top += blockHeight) {
            advance(top);
            const std::size_t rows = std::min(blockHeight, pixels.height - top);
            for (std::size_t left = 0; left < pixels.width; left += blockWidth) {
                tiff.check(readBlock(tiff.get(), index++, block.data(), std::ssize(block)) >=
                           static_cast<tmsize_t>(rows * rowBytes));
                for (std::size_t y = 0; y < rows; ++y) {
                    writer.write(std::span(block).subspan(y * rowBytes, rowBytes),
                                 std::min(blockWidth, pixels.width - left), plane,
                                 &out[((top + y) * pixels.width + left) * format.bytes()]);
                }
            }
        }
    }
}

void notePages(DecodedFile& file, std::span<const TiffPage> all, std::size_t read, const TiffDescription& description) {
    if (all.size() == 1 && description.images() > 1)
        refuse(
            "ImageJ wrote its slices without a page for each, or it is truncated; save it as an OME-TIFF or as NRRD");
    if (read < static_cast<std::size_t>(std::ranges::count(all, false, &TiffPage::isAuxiliary))) {
        file.note(FieldId::DataPart,
                  "{} of its {} pages differ from the first in size or format, and were left out; data.part = \"2\" "
                  "reads page 2 alone",
                  all.size() - read, all.size());
    }
    const std::size_t channels = description.channels();
    if (read > 1 && channels > file.format.channels) {
        file.note(FieldId::DataPart,
                  "the pages hold {} channels, and each page was read as a slice; data.part = \"1\" reads page 1 alone",
                  channels);
    }
}

/// What the values stand for, where that is neither grey nor RGB.
std::string_view unusualMeaning(const TiffFile& tiff, const TiffPixels& pixels) {
    switch (pixels.photometric) {
    case PHOTOMETRIC_MINISWHITE: return "0 stands for white";
    case PHOTOMETRIC_SEPARATED:
        return tiff.tag<std::uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK
                   ? "the channels are CMYK inks, not RGBA"
                   : "the channels are inks, not RGBA";
    case PHOTOMETRIC_CIELAB:
        return pixels.kind() == ChannelKind::Unsigned
                   ? "the channels are CIE Lab, not RGB, with a negative a or b in the upper half of the range"
                   : "the channels are CIE Lab, not RGB";
    case PHOTOMETRIC_ICCLAB:
    case PHOTOMETRIC_ITULAB: return "the channels are CIE Lab, not RGB, with an offset added to a and b";
    case PHOTOMETRIC_CFA: return "the pixels are a sensor's mosaic of colours";
    default: return {};
    }
}

} // namespace

DecodedFile decodeTiff(const EncodedFile& input) {
    const TiffFile tiff(input.content);
    const TiffDescription description(tiff);
    const std::vector<TiffPage> all = pagesOf(tiff, input);
    const std::vector<TiffPage> pages = pagesToRead(all, input.options.part);
    const TiffPixels& pixels = pages[0].pixels;
    const TexelFormat format = texelFormatOf(pixels);
    for (const TiffPage& page : pages) checkPage(tiff, page, input.content.size());

    DecodedFile file = allocateImage(format, pixels.width, pixels.height, pages.size() > 1 ? pages.size() : 0);
    const std::size_t pageBytes = file.bytes.size() / pages.size();
    for (std::size_t z = 0; z < pages.size(); ++z) {
        const auto advance = [&](std::size_t y) {
            report(input.progress, z * pixels.height + y, pages.size() * pixels.height);
        };
        readPage(tiff, pages[z], format, std::span(file.bytes).subspan(z * pageBytes, pageBytes), advance);
    }
    if (pixels.bits == 64 && pixels.kind() != ChannelKind::Float)
        widenIntegers(file.bytes, pixels.kind(), input.stated);

    turnToPage(tiff, pages[0]);
    file.spacing = description.spacing(tiff);
    if (input.options.part.empty()) notePages(file, all, pages.size(), description);
    if (const std::string_view meaning = unusualMeaning(tiff, pixels); !meaning.empty())
        file.note(FieldId::DataFiles, "{}; the values were kept as they are stored", meaning);
    if (tiff.tag<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT) != ORIENTATION_TOPLEFT)
        file.note(FieldId::DataFiles,
                  "a tag asks viewers to turn or mirror the image; the rows were kept as they are stored");
    return file;
}

} // namespace texelscope
