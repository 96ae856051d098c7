#include "support/data_loading.hpp"

namespace texelscope::test {
namespace {

using namespace std::string_literals;

std::string bmpOf(int width, int height, int bits, int compression, const std::string& colours,
                  const std::string& pixels) {
    constexpr int headerBytes = 54;
    const int planesAndBits = 1 | bits << 16;
    std::string content = "BM";
    for (const int word :
         {0, 0, headerBytes + static_cast<int>(colours.size()), 40, width, height, planesAndBits, compression}) {
        for (int shift = 0; shift < 32; shift += 8) content += static_cast<char>(word >> shift);
    }
    content.resize(headerBytes);
    return content + colours + pixels;
}

} // namespace

TEST(NetpbmFiles, TextAndBinaryOfEveryDepth) {
    const std::vector<std::pair<std::string, std::string>> files{{"P1\n3 2\n010\n1 1 0", "3x2: 0 1 0 1 1 0"},
                                                                 {"P2 # a\n2 1\n#b\n1000\n7 1000\n", "2x1: 7 1000"},
                                                                 {"P3 1 1 15 1 2 3", "1x1: 1 2 3"},
                                                                 {"P4 3 2\n\x40\xC0", "3x2: 0 1 0 1 1 0"},
                                                                 {"P5 3 1 255\n\n #", "3x1: 10 32 35"},
                                                                 {"P5\r\n2 1\r\n255\r\nab", "2x1: 97 98"},
                                                                 {"P6 1 1 65535\n\1\2\3\4\5\6", "1x1: 258 772 1286"},
                                                                 {"Pf\n1 2\n-1.0\n\0\0\x80\x3F\0\0\0\x40"s, "1x2: 2 1"},
                                                                 {"Pf\n1 1\n1.0\n\x3F\x80\0\0"s, "1x1: 1"}};
    for (const auto& [content, values] : files)
        EXPECT_EQ(sizeAndValues(loadContent("a.pnm", content)), values) << content;
    EXPECT_THAT(refusalOf("a.pgm", "P5 60000 60000 255\nab"), HasSubstr("truncated"));
    EXPECT_THAT(refusalOf("a.pgm", "P2 2 1 9 1 10"), HasSubstr("from 0 to 9"));
}

TEST(BmpFiles, RowsComeTopFirstAndColoursAsRgb) {
    const std::string greys = "\5\5\5\0\7\7\7\0"s;
    const std::vector<std::pair<std::string, std::string>> files{
        {bmpOf(1, 2, 24, 0, "", "\3\2\1\0\6\5\4\0"s), "1x2: 4 5 6 1 2 3"},
        {bmpOf(1, -2, 24, 0, "", "\3\2\1\0\6\5\4\0"s), "1x2: 1 2 3 4 5 6"},
        {bmpOf(1, 1, 32, 0, "", "\3\2\1\4"), "1x1: 1 2 3 4"},
        {bmpOf(2, 1, 32, 0, "", "\3\2\1\0\6\5\4\0"s), "2x1: 1 2 3 4 5 6"},
        {bmpOf(1, 1, 16, 3, "\0\xF8\0\0\xE0\x07\0\0\x1F\0\0\0"s, "\xE0\x07"), "1x1: 0 255 0"},
        {bmpOf(1, 1, 8, 0, "\3\2\1\0"s, "\0"s), "1x1: 1 2 3"},
        {bmpOf(3, 1, 1, 0, greys, "\xA0"), "3x1: 7 5 7"},
        {bmpOf(3, 2, 8, 1, greys, "\3\1\0\0\0\3\0\1\0\0\0\1"s), "3x2: 5 7 5 7 7 7"},
        {bmpOf(3, 1, 4, 2, greys, "\3\x10\0\1"s), "3x1: 7 5 7"}};
    for (const auto& [content, values] : files) EXPECT_EQ(sizeAndValues(loadContent("a.bmp", content)), values);
    EXPECT_THAT(refusalOf("a.bmp", bmpOf(9000, 9000, 24, 0, "", "abc")), HasSubstr("truncated"));
    EXPECT_THAT(refusalOf("a.bmp", bmpOf(1, 1, 8, 0, greys, "\2")), HasSubstr("no colour 2"));
}

TEST(RadianceFiles, FlatAndRunLengthCoded) {
    const std::string header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";
    const std::string pixels = "\x80\x40\x20\x81\x80\0\0\x83"s;
    EXPECT_EQ(sizeAndValues(loadContent("a.hdr", header + "-Y 2 +X 1\n" + pixels)), "1x2: 1 0.5 0.25 4 0 0");
    EXPECT_EQ(sizeAndValues(loadContent("a.hdr", header + "+Y 2 +X 1\n" + pixels)), "1x2: 4 0 0 1 0.5 0.25");
    EXPECT_EQ(sizeAndValues(loadContent("a.hdr", header + "-Y 1 +X 3\n" + pixels + "\1\1\1\1")),
              "3x1: 1 0.5 0.25 4 0 0 4 0 0");
    const std::string coded = header + "-Y 1 +X 8\n\2\2\0\x08\x88\1\x86\2\2\3\4\x88\5\x88\x88"s;
    EXPECT_EQ(sizeAndValues(loadContent("a.hdr", coded)), "8x1: 1 2 5 1 2 5 1 2 5 1 2 5 1 2 5 1 2 5 1 3 5 1 4 5");
    EXPECT_THAT(refusalOf("a.hdr", coded.substr(0, coded.size() - 1)), HasSubstr("truncated"));
    EXPECT_THAT(refusalOf("a.hdr", header + "-Y 1 +X 8\n\2\2\0\x08\x89\1"s), HasSubstr("a run of 9"));
}

TEST(ImageFiles, StateTheShapeOfTheirPixels) {
    std::string bmp = bmpOf(1, 1, 24, 0, "", "abc_");
    EXPECT_EQ(loadContent("a.bmp", bmp).spacingOfFiles, evenSpacing);
    bmp[38] = 100;
    bmp[42] = 50;
    EXPECT_THAT(loadContent("a.bmp", bmp).spacingOfFiles, ElementsAre(1, 2, 1));
    EXPECT_THAT(loadContent("a.hdr", "#?RADIANCE\nPIXASPECT=2\n\n-Y 1 +X 1\nabc\x80").spacingOfFiles,
                ElementsAre(1, 2, 1));
}

} // namespace texelscope::test
