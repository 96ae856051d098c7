#include "base/limits.hpp"
#include "support/data_loading.hpp"

#include <numeric>
#include <tiffio.h>

namespace texelscope::test {
namespace {

struct TestPage {
    TexelFormat format{ScalarType::Uint8, 1};
    std::uint32_t width = 2;
    std::uint32_t height = 1;
    int compression = COMPRESSION_NONE;
    bool tiled = false;
    bool planar = false;
    int photometric = PHOTOMETRIC_MINISBLACK;
    const char* description = "";
    std::array<double, 2> resolution{72, 72};
};

constexpr std::uint32_t testBlockSide = 16;

void writeTiffTags(TIFF* tiff, const TestPage& page) {
    constexpr std::array sampleFormats{SAMPLEFORMAT_INT, SAMPLEFORMAT_UINT, SAMPLEFORMAT_IEEEFP};
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, page.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, page.height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(page.format.channels));
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * bytesOf(page.format.type)));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, sampleFormats.at(static_cast<std::size_t>(kindOf(page.format.type))));
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, page.compression);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, page.photometric);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, page.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, page.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, testBlockSide);
    if (page.tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, testBlockSide);
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, page.description);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, page.resolution[0]);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, page.resolution[1]);
    std::array<std::uint16_t, 256> ramp{10 * 257, 20 * 257};
    if (page.photometric == PHOTOMETRIC_PALETTE)
        TIFFSetField(tiff, TIFFTAG_COLORMAP, ramp.data(), ramp.data(), ramp.data());
}

void writeTiffBlocks(TIFF* tiff, const TestPage& page, std::size_t firstValue) {
    const std::size_t channels = page.format.channels;
    const std::size_t samples = page.planar ? 1 : channels;
    const std::size_t width = page.tiled ? testBlockSide : page.width;
    std::uint32_t index = 0;
    for (std::size_t plane = 0; plane < channels / samples; ++plane) {
        for (std::size_t top = 0; top < page.height; top += testBlockSide) {
            const std::size_t rows =
                page.tiled ? testBlockSide : std::min<std::size_t>(testBlockSide, page.height - top);
            for (std::size_t left = 0; left < page.width; left += width) {
                std::vector<double> values(rows * width * samples);
                for (std::size_t i = 0; i < values.size(); ++i) {
                    const std::size_t texel = (top + i / samples / width) * page.width + left + i / samples % width;
                    values[i] = static_cast<double>(firstValue + texel * channels + plane + i % samples);
                }
                Bytes block = packScalars(page.format.type, values);
                (page.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, index++, block.data(),
                                                                            std::ssize(block));
            }
        }
    }
}

/// The values count up from 0 through all pages.
std::string tiffOf(const std::vector<TestPage>& pages, const char* mode = "w") {
    const TemporaryFolder folder;
    const std::filesystem::path path = folder.path() / "a.tif";
    TIFF* tiff = TIFFOpen(path.c_str(), mode);
    std::size_t firstValue = 0;
    for (const TestPage& page : pages) {
        writeTiffTags(tiff, page);
        writeTiffBlocks(tiff, page, firstValue);
        TIFFWriteDirectory(tiff);
        firstValue += page.format.channels * page.width * page.height;
    }
    TIFFClose(tiff);
    return readFile(path, limits::mebibyte);
}

} // namespace

TEST(TiffFiles, EveryArrangementGivesTheSameValues) {
    std::vector<double> expected(std::size_t{20} * 18 * 3);
    std::iota(expected.begin(), expected.end(), 0);
    for (const ScalarType type :
         {ScalarType::Uint16, ScalarType::Int32, ScalarType::Float16, ScalarType::Float32, ScalarType::Float64}) {
        for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE}) {
            for (const unsigned way : {0U, 1U, 2U, 3U}) {
                const TestPage page{{type, 3}, 20, 18, compression, (way & 1U) != 0, (way & 2U) != 0};
                const Data data = loadContent("a.tif", tiffOf({page}, way == 3 ? "wb8" : "w"));
                EXPECT_EQ(dataFormat(data), page.format);
                EXPECT_EQ(data.size, (Extent{20, 18, 0}));
                EXPECT_EQ(valuesOf(data), expected) << keyOf(type) << compression << way;
            }
        }
    }
}

TEST(TiffFiles, PagesOfOneKindAreSlices) {
    const std::string stack = tiffOf({{}, {.width = 1}, {}});
    EXPECT_EQ(sizeAndValues(loadContent("a.tif", stack)), "2x1x2: 0 1 3 4");
    EXPECT_THAT(readNotesOf(loadContent("a.tif", stack)), HasSubstr("1 of its 3 pages"));
    EXPECT_EQ(sizeAndValues(loadContent("a.tif", stack, {}, {.part = "2"})), "1x1: 2");
    EXPECT_THAT(refusalOf("a.tif", stack, {}, {.part = "4"}), HasSubstr("\"1\" to \"3\""));
    EXPECT_THAT(refusalOf("a.tif", stack.substr(0, stack.size() - 60)), HasSubstr("truncated"));
}

TEST(TiffFiles, APaletteIsLookedUpAndWhiteAtZeroIsNoted) {
    EXPECT_EQ(sizeAndValues(loadContent("a.tif", tiffOf({{.photometric = PHOTOMETRIC_PALETTE}}))),
              "2x1: 10 10 10 20 20 20");
    const Data inverted = loadContent("a.tif", tiffOf({{.photometric = PHOTOMETRIC_MINISWHITE}}));
    EXPECT_EQ(sizeAndValues(inverted), "2x1: 0 1");
    EXPECT_THAT(readNotesOf(inverted), HasSubstr("0 stands for white"));
    EXPECT_THAT(refusalOf("a.tif", tiffOf({{.format = {ScalarType::Uint8, 5}}})), HasSubstr("5 channels"));
}

TEST(TiffFiles, InksAndLabAreNoted) {
    const auto notesOn = [](std::size_t channels, int photometric) {
        return readNotesOf(
            loadContent("a.tif", tiffOf({{.format = {ScalarType::Uint8, channels}, .photometric = photometric}})));
    };
    EXPECT_THAT(notesOn(4, PHOTOMETRIC_SEPARATED), HasSubstr("CMYK"));
    for (const int lab : {PHOTOMETRIC_CIELAB, PHOTOMETRIC_ICCLAB, PHOTOMETRIC_ITULAB})
        EXPECT_THAT(notesOn(3, lab), HasSubstr("Lab, not RGB"));
    EXPECT_EQ(notesOn(3, PHOTOMETRIC_RGB), "");
}

TEST(TiffFiles, StacksStateTheirSpacing) {
    const auto spacing = [](const char* description, double across, double down) {
        const TestPage page{.description = description, .resolution = {across, down}};
        return loadContent("a.tif", tiffOf({page, page})).spacingOfFiles;
    };
    EXPECT_THAT(spacing("ImageJ=1.54\nslices=2\nunit=micron\nspacing=2.5\n", 10, 5), ElementsAre(0.1, 0.2, 2.5));
    EXPECT_THAT(spacing("ImageJ=1.54\nslices=2\nunit=mm\n", 4, 4), ElementsAre(0.25, 0.25, 1));
    EXPECT_THAT(spacing("ImageJ=1.54\nunit=nm\nzunit=\\u00B5m\nspacing=0.2\n", 0.1, 0.1), ElementsAre(10, 10, 200));
    EXPECT_THAT(spacing(R"({"shape": [2, 1, 2], "spacing": 3})", 2, 2), ElementsAre(0.5, 0.5, 3));
    EXPECT_THAT(
        spacing(R"(<Pixels PhysicalSizeX="0.5" PhysicalSizeY="0.5" PhysicalSizeZ="900" PhysicalSizeZUnit="nm">)", 72,
                72),
        ElementsAre(0.5, 0.5, 0.9));
    EXPECT_THAT(spacing("", 200, 100), ElementsAre(1, 2, 1));
    EXPECT_EQ(spacing("", 72, 72), evenSpacing);
}

} // namespace texelscope::test
