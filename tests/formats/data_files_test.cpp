#include "diagnose/diagnose.hpp"
#include "formats/data/data_files.hpp"
#include "formats/data/encoders.hpp"
#include "formats/scenarios/scenario_file.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "labs/labs.hpp"
#include "model/model.hpp"
#include "support/data_loading.hpp"
#include "support/testing.hpp"

#include <ImfRgbaFile.h>
#include <zlib.h>

namespace texelscope::test {
namespace {

Data loadFixture(std::string_view name, const DataLayout& request = {}) {
    return loadDataFiles(std::array{dataFile(name)}, request);
}

} // namespace

TEST(DataFiles, PngValuesArriveUnchanged) {
    const Data rgb = loadFixture("rgb.png");
    EXPECT_EQ(dataFormat(rgb), (TexelFormat{ScalarType::Uint8, 3}));
    EXPECT_EQ(rgb.size, (Extent{4, 2, 0}));
    EXPECT_EQ(valuesOf(rgb)[23], 230);
    EXPECT_EQ(valuesOf(loadFixture("interlaced.png")), valuesOf(rgb));
    EXPECT_THAT(valuesOf(loadFixture("grey16.png")), ElementsAre(0, 9000, 18000, 27000, 36000, 45000, 54000, 63000));
    EXPECT_THAT(valuesOf(loadFixture("grey-alpha.png")), ElementsAre(5, 6, 7, 8));
    EXPECT_THAT(valuesOf(loadFixture("palette.png")),
                ElementsAre(10, 20, 30, 0, 40, 50, 60, 255, 40, 50, 60, 255, 10, 20, 30, 0));
}

TEST(DataFiles, JpegAndExr) {
    const std::vector<double> jpeg = valuesOf(loadContent("照片 1.JPG", fixture("flat.jpg")));
    ASSERT_EQ(jpeg.size(), 16U * 16 * 3);
    EXPECT_NEAR(jpeg[0], 200, 1);
    EXPECT_NEAR(jpeg[2], 50, 1);

    const TemporaryFolder folder;
    const std::array paths{folder.path() / "a.exr"};
    {
        const std::array pixels{Imf::Rgba(0.5F, 2, -3, 1), Imf::Rgba(1000, 0, 0.25F, 0)};
        Imf::RgbaOutputFile file(paths[0].c_str(), 2, 1);
        file.setFrameBuffer(pixels.data(), 1, 2);
        file.writePixels(1);
    }
    EXPECT_EQ(loadDataFiles(paths).type, ScalarType::Float16);
    EXPECT_THAT(valuesOf(loadDataFiles(paths)), ElementsAre(0.5, 2, -3, 1, 1000, 0, 0.25, 0));
}

TEST(DataFiles, NpyOrdersAndShapes) {
    const Data fortran = loadFixture("fortran-big-endian.npy");
    EXPECT_EQ(fortran.size, (Extent{5, 3, 2}));
    for (std::size_t i = 0; i < 30; ++i) EXPECT_EQ(valuesOf(fortran)[i], static_cast<double>(i));
    EXPECT_EQ(loadFixture("volume-rg.npy").size, (Extent{4, 3, 2}));
    EXPECT_EQ(loadFixture("volume-rg.npy").channels, 2);
    EXPECT_THAT(errorOf([] { loadFixture("int64.npy"); }), HasSubstr("type = \"int32\" converts them"));
    EXPECT_THAT(valuesOf(loadFixture("int64.npy", {ScalarType::Int32})), ElementsAre(1, -2, 3));
    EXPECT_THAT(errorOf([] { loadFixture("int64.npy", {ScalarType::Uint8}); }),
                HasSubstr("value number 2, -2, does not fit"));
}

TEST(DataFiles, CsvAsPeopleSaveIt) {
    for (const char* content : {"1.5,2\n3,-4\n", "\uFEFF1,5;2\r\n\r\n3;-4\r\n", "Run 7\nleft\tright\n1.5\t2\n3\t-4",
                                "\"1,5\",\"2\"\n3,-4,\n", "sep=;\n1.5 ; 2\r3 ; -4\r", "# note\n1.5  2\n3 -4"}) {
        const Data data = loadContent("a.CSV", content);
        EXPECT_THAT(valuesOf(data), ElementsAre(1.5, 2, 3, -4)) << content;
        EXPECT_EQ(data.size, (Extent{2, 2, 0})) << content;
    }
    EXPECT_THAT(errorOf([] { loadContent("a.csv", "1,2\n3\n4,5"); }), HasSubstr("line 2 has 1 value"));
    EXPECT_THAT(errorOf([] { loadContent("a.csv", "1,2\n3,x"); }),
                HasSubstr("line 2, column 2: \"x\" is not a number"));
    EXPECT_THAT(errorOf([] { loadContent("a.tsv", "1,234\t2\n"); }),
                HasSubstr("decimal mark or a thousands separator"));
}

TEST(DataFiles, RawNeedsItsLayout) {
    EXPECT_THAT(errorOf([] { loadContent("a.dat", "abcd"); }), HasSubstr("state its type and size"));
    EXPECT_THAT(valuesOf(loadContent("a.dat", "abcd", {ScalarType::Uint8, 1, Extent{2, 2, 0}})),
                ElementsAre(97, 98, 99, 100));
    EXPECT_THAT(errorOf([] { loadContent("a.dat", "abcd", {ScalarType::Uint8, 1, Extent{5, 0, 0}}); }),
                HasSubstr("holds 4 bytes"));
}

TEST(DataFiles, RawTakesAHeaderAndEitherByteOrder) {
    const DataLayout layout{ScalarType::Uint16, 1, Extent{2, 0, 0}};
    EXPECT_EQ(sizeAndValues(loadContent("a.raw", "abc\1\2\3\4", layout, {.offset = 3})), "2: 513 1027");
    EXPECT_EQ(sizeAndValues(loadContent("a.gif", "GIF89\1\2\3\4", layout, {.offset = 5, .bigEndian = true})),
              "2: 258 772");
    EXPECT_THAT(refusalOf("a.raw", "abc\1\2\3\4", layout), HasSubstr("data.offset = 3 skips it"));
    EXPECT_THAT(refusalOf("a.raw", "abc", layout, {.offset = 4}), HasSubstr("past the end"));
    EXPECT_EQ(sizeAndValues(loadContent("mips.raw", "\1\1\2\2\3\3", layout)), "2: 257 514 771");
}

TEST(DataFiles, RawThatHappensToLookLikeSomethingElseStaysRaw) {
    const DataLayout layout{ScalarType::Uint8, 1, Extent{4, 0, 0}};
    EXPECT_EQ(sizeAndValues(loadContent("a.vol", "GIF8", layout)), "4: 71 73 70 56");
    EXPECT_EQ(sizeAndValues(loadContent("a.dat", "1 2\n", layout)), "4: 49 32 50 10");
    EXPECT_EQ(sizeAndValues(loadContent("a.dat", "1.0 2.0\n", {ScalarType::Float32, 1, Extent{2, 0, 0}})), "2: 1 2");
}

TEST(DataFiles, FormatsThatAreNotReadAreNamed) {
    const std::vector<std::array<std::string, 3>> files{{"IM0001", std::string(128, '\0') + "DICM", "DICOM"},
                                                        {"a.nii.gz", "\x1F\x8B\x08", "NIfTI"},
                                                        {"a.csv", "\x1F\x8B\x08", "gzip"},
                                                        {"a.bin", "\x89HDF\r\n", "HDF5"},
                                                        {"a.mat", "", "MATLAB"},
                                                        {"a.png", "RIFF1234WEBP", "WebP"},
                                                        {"a.XLSX", "PK\x03\x04", "Excel"},
                                                        {"a.mhd", "NDims = 3\n", "MetaImage"},
                                                        {"a.hdr", "ENVI\nsamples = 3\n", "ENVI"},
                                                        {"a", "DDS v3d", "PVM"}};
    for (const auto& [name, content, format] : files)
        EXPECT_THAT(refusalOf(name, content),
                    testing::AllOf(HasSubstr(format), HasSubstr("does not read"), Not(HasSubstr("raw"))));
}

TEST(DataFiles, JpegsThatOnlyDrawAWarningAreRead) {
    const std::string whole = fixture("flat.jpg");
    const std::vector<double> pixels = valuesOf(loadContent("a.jpg", whole));
    const std::string padded = std::string(whole).insert(whole.find("\xFF\xDA"), 3, '\0');
    EXPECT_EQ(valuesOf(loadContent("a.jpg", padded)), pixels);
    EXPECT_EQ(valuesOf(loadContent("a.jpg", whole.substr(0, whole.size() - 2))), pixels);
    EXPECT_THAT(refusalOf("a.jpg", whole.substr(0, whole.size() - 6)), HasSubstr("truncated"));
}

TEST(DataFiles, AShortLastAxisIsNotedWhereItMayBeX) {
    const std::string npy = encodeNpy(ScalarType::Uint8, std::array<std::size_t, 3>{2, 2, 3}, Bytes(12));
    EXPECT_THAT(readNotesOf(loadContent("a.npy", npy)), HasSubstr("data.channels = 1 reads a volume"));
    EXPECT_THAT(loadContent("a.npy", npy, {.channels = 1}).readNotes, IsEmpty());
}

TEST(DataFiles, ReadOptionsAreSavedAndTheirNotesAreFindings) {
    const TemporaryFolder folder;
    const std::filesystem::path path = folder.path() / "s.toml";
    writeFileAtomically(folder.path() / "a.csv", "0;1\n1.5;2\n;\n3;4\n");
    writeFileAtomically(folder.path() / "a.raw", "abcde");
    for (const char* keys :
         {"files = 'a.csv'",
          "files = 'a.csv'\nheaderLines = 0\nindexColumns = 1\nseparator = ';'\nskipEmptyRows = true",
          "files = 'a.raw'\ntype = 'int16'\nsize = [2]\noffset = 1\nbigEndian = true\nconvert = {type = 'float32'}"}) {
        const Scenario scenario = readScenario(fmt::format("[data]\n{}", keys), path).scenario;
        saveScenario(scenario, path);
        EXPECT_TRUE(loadScenario(path).scenario == scenario) << keys;
        EXPECT_THAT(errorOf([&] { parse(shareableText(scenario)); }), IsEmpty()) << keys;
    }
    const Scenario plain = readScenario("data.files = 'a.csv'", path).scenario;
    EXPECT_THAT(writeScenario(plain, folder.path()), HasSubstr("[data]\nfiles = [\"a.csv\"]\n\n"));
    const Findings findings = diagnoseTexture(plain);
    const Finding* note = findingCalled(findings, "data-read-as");
    ASSERT_NE(note, nullptr);
    EXPECT_EQ(note->severity, Severity::Note);
    EXPECT_EQ(note->field, FieldId::DataHeaderLines);
}

TEST(DataFiles, AKeyThatCannotActIsRefusedByItsName) {
    EXPECT_THAT(errorOf([] { parse("data.offset = 4"); }), HasSubstr("data.offset: this says how files are read"));
    EXPECT_THAT(refusalOf("a.png", fixture("rgb.png"), {}, {.part = "x"}),
                HasSubstr("data.part does not apply to a PNG"));
    EXPECT_THAT(errorOf([] { parse("data.convert = [{channels = 5}]"); }), HasSubstr("data.convert: 5 is not allowed"));
    EXPECT_THAT(errorOf([] { parse("data.convert = [{typ = 'uint8'}]"); }), HasSubstr("data.convert.typ: unknown key"));
}

TEST(DataFiles, TruncatedAndLyingFilesAreRefused) {
    for (const char* name : {"rgb.png", "flat.jpg", "volume-rg.npy"}) {
        EXPECT_THAT(errorOf([&] { loadContent(name, fixture(name).substr(0, fixture(name).size() - 25)); }),
                    HasSubstr("truncated"))
            << name;
    }
    std::string lying = fixture("rgb.png");
    lying[18] = lying[22] = 0x40;
    const uLong checksum = crc32(0, reinterpret_cast<const Bytef*>(&lying[12]), 17);
    for (std::size_t i = 0; i < 4; ++i) lying[29 + i] = static_cast<char>(checksum >> (24 - 8 * i));
    EXPECT_THAT(errorOf([&] { loadContent("a.png", lying); }), HasSubstr("header claims 16388 x 16386"));
}

TEST(DataFiles, ImagesStackAndMustMatch) {
    const Scenario s = readScenario("[data]\nfiles = ['grey16.png', 'grey16.png', 'grey16.png']\n[resource]\nlayered = "
                                    "true\n[fetch]\npoints = [[1.5, 1.5, 2]]",
                                    dataFile("a.toml"))
                           .scenario;
    EXPECT_EQ(s.data.size, (Extent{4, 2, 3}));
    EXPECT_THAT(valuesOf(runModel(s)), ElementsAre(45000));
    EXPECT_THAT(errorOf([] { loadDataFiles(std::array{dataFile("rgb.png"), dataFile("flat.jpg")}); }),
                HasSubstr("stacked files must match"));
}

TEST(DataFiles, AFixedRgbScenarioMovesWithItsFolder) {
    const TemporaryFolder root;
    std::filesystem::create_directories(root.path() / "a b/图");
    std::filesystem::copy_file(dataFile("rgb.png"), root.path() / "a b/图/rgb.png");
    const Scenario rgb = readScenario("[data]\nfiles = ['图/rgb.png']\n[fetch]\npoints = [[1.5, 0.5], [0.5, 1.5]]",
                                      root.path() / "a b/s.toml")
                             .scenario;
    EXPECT_EQ(runModel(rgb).status(), "cudaErrorInvalidChannelDescriptor");
    saveScenario(repairScenario(rgb).result, root.path() / "a b/s.toml");
    std::filesystem::rename(root.path() / "a b", root.path() / "moved");
    EXPECT_THAT(valuesOf(runModel(loadScenario(root.path() / "moved/s.toml").scenario)),
                ElementsAre(30, 40, 50, 0, 120, 130, 140, 0));
}

TEST(DataFiles, ALargeVolumeLoadsAndCanBeCancelled) {
    const TemporaryFolder folder;
    constexpr std::size_t side = 256;
    Bytes volume(side * side * side);
    volume[(200 * side + 100) * side + 50] = std::byte{77};
    writeFileAtomically(folder.path() / "v.npy", encodeNpy(ScalarType::Uint8, std::array{side, side, side}, volume));
    const std::string text = "[data]\nfiles = 'v.npy'\n[fetch]\npoints = [[50.5, 100.5, 200.5], [100.5, 50.5, 200.5]]";
    EXPECT_THAT(valuesOf(runModel(readScenario(text, folder.path() / "s.toml").scenario)), ElementsAre(77, 0));
    Progress progress;
    progress.cancelled = true;
    EXPECT_THROW(readScenario(text, folder.path() / "s.toml", &progress), Cancelled);
}

} // namespace texelscope::test
