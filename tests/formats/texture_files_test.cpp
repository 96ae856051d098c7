#include "formats/scenarios/scenario_file.hpp"
#include "support/data_loading.hpp"
#include "support/desk.hpp"
#include "support/texture_files.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/scenario/editing.hpp"

namespace texelscope::test {
namespace {

std::string bytesAsText(const Data& data) {
    return {reinterpret_cast<const char*>(data.values.data()), data.values.size()};
}

Scenario scenarioNaming(std::string_view name, std::string_view content, std::string_view more = "") {
    const TemporaryFolder folder;
    writeFileAtomically(folder.path() / name, content);
    return readScenario(fmt::format("[data]\nfiles = '{}'\n{}", name, more), folder.path() / "a.toml").scenario;
}

} // namespace

TEST(TextureFiles, DdsImagesAreSortedByLevel) {
    const std::string file = dx10Header({2, 1, 0, 2, 1, 2}, 61) + "aaAbbB";
    EXPECT_EQ(bytesAsText(loadContent("a.dds", file)), "aabbAB");
    const Scenario s = scenarioNaming("a.dds", file);
    EXPECT_EQ(s.resource, (Resource{.type = ResourceType::MipmappedArray, .layered = true, .levels = 2}));
    EXPECT_EQ(s.texture.readMode, ReadMode::NormalizedFloat);
}

TEST(TextureFiles, BlocksStayAsTheyAreAndSettleTheResource) {
    std::string blocks;
    for (int i = 0; i < 96; ++i) blocks += static_cast<char>(i * 37 + 1);
    const FileCounts cube{.faces = 6};
    for (const auto& [name, file] : {std::pair{"a.dds", dx10Header(cube, 99) + blocks},
                                     {"a.ktx", ktx1Header(cube, 0x8E8D) + dwords({16}) + blocks},
                                     {"a.ktx2", ktx2File(cube, 146, 0, {blocks})}}) {
        const Scenario s = scenarioNaming(name, file);
        EXPECT_EQ(bytesAsText(s.data), blocks) << name;
        EXPECT_EQ(writtenChannel(s).kind, ChannelKind::Bc7Srgb) << name;
        EXPECT_EQ(s.fetch.function, Function::TexCubemap) << name;
    }
}

TEST(TextureFiles, TheScenarioHasTheLastWord) {
    const Scenario s = scenarioNaming("a.dds", fourCcHeader({.levels = 2}, "DXT1") + "1234567887654321",
                                      "[resource]\ntype = 'array'\n[texture]\nreadMode = 'elementType'");
    EXPECT_EQ(bytesAsText(s.data), "12345678");
    EXPECT_EQ(s.texture.readMode, ReadMode::ElementType);
}

TEST(TextureFiles, LayoutsThatCudaLacksBecomeRgba) {
    const Data bgra = loadContent("a.dds", dx10Header({1, 1}, 87) + "bgra");
    EXPECT_EQ(bytesAsText(bgra), "rgba");
    EXPECT_THAT(readNotesOf(bgra), HasSubstr("rewritten as 8-bit RGBA"));
    EXPECT_THAT(
        valuesOf(loadContent("a.dds", ddsHeader({1, 1}, dwords({0x40, 0, 16, 0xF800, 0x7E0, 0x1F, 0})) + "\x10\xF8")),
        ElementsAre(255, 0, 132, 255));
    EXPECT_EQ(bytesAsText(loadContent("a.ktx", ktx1Header({1, 2}, 0x8051) + dwords({8}) + "rgb_xyz_")),
              "rgb\xFFxyz\xFF");
}

TEST(TextureFiles, EachPackedTypeOfKtx1HasItsOwnBits) {
    constexpr std::size_t rgb = 0x1907;
    constexpr std::size_t rgba = 0x1908;
    constexpr std::size_t bgra = 0x80E1;
    constexpr std::size_t abgr = 0x8000;
    constexpr std::size_t bgraInteger = 0x8D9B;
    struct Packed {
        std::size_t type;
        std::size_t format;
        std::size_t word;
        std::string values;
    };
    const std::string tenBits = std::to_string(1U | 2U << 10 | 3U << 20 | 1U << 30);
    const std::vector<Packed> pixels{{0x8032, rgb, 0b111'001'01, "255 36 85 255"},
                                     {0x8362, rgb, 0b01'001'111, "255 36 85 255"},
                                     {0x8363, rgb, 0b11111'000001'00001, "255 4 8 255"},
                                     {0x8364, rgb, 0b00001'000001'11111, "255 4 8 255"},
                                     {0x8033, rgba, 0x1234, "17 34 51 68"},
                                     {0x8365, rgba, 0x4321, "17 34 51 68"},
                                     {0x8365, bgra, 0x4123, "17 34 51 68"},
                                     {0x8033, abgr, 0x4321, "17 34 51 68"},
                                     {0x8034, rgba, 0b11111'00010'00001'0, "255 16 8 0"},
                                     {0x8366, rgba, 0b0'00001'00010'11111, "255 16 8 0"},
                                     {0x8366, bgra, 0b1'11111'00010'00001, "255 16 8 255"},
                                     {0x8035, rgba, 0x01020304, "1 2 3 4"},
                                     {0x8035, bgra, 0x03020104, "1 2 3 4"},
                                     {0x8367, rgba, 0x04030201, "1 2 3 4"},
                                     {0x8367, bgra, 0x04010203, "1 2 3 4"},
                                     {0x8036, rgba, 1U << 22 | 2U << 12 | 3U << 2 | 1U, tenBits},
                                     {0x8368, rgba, 1U | 2U << 10 | 3U << 20 | 1U << 30, tenBits},
                                     {0x8368, bgra, 3U | 2U << 10 | 1U << 20 | 1U << 30, tenBits},
                                     {0x8368, bgraInteger, 3U | 2U << 10 | 1000U << 20 | 1U << 30, "1000 2 3 1"},
                                     {0x8C3B, rgb, 15U << 6 | (16U << 6 | 32U) << 11 | 14U << 27, "1 3 0.5 1"},
                                     {0x8C3E, rgb, 256U | 384U << 9 | 64U << 18 | 16U << 27, "1 1.5 0.25 1"}};
    for (const Packed& pixel : pixels) {
        // The internal format has no say in how they are stored.
        for (const std::size_t internal : {pixel.format, std::size_t{0x8058}, std::size_t{0x8D62}}) {
            const std::string file = ktx1Pixel(pixel.type, pixel.format, internal, dwords({pixel.word}));
            EXPECT_EQ(sizeAndValues(loadContent("a.ktx", file)), "1x1: " + pixel.values) << std::hex << pixel.type;
        }
    }
    EXPECT_EQ(scenarioNaming("a.ktx", ktx1Pixel(0x8036, rgba, 0x8059, "abcd")).channel.kind, ChannelKind::Unorm1010102);
}

TEST(TextureFiles, PlainPixelsOfKtx1HaveTheirStoredTypeAndOrder) {
    const auto read = [](const std::string& file) { return sizeAndValues(loadContent("a.ktx", file)); };
    EXPECT_EQ(read(ktx1Pixel(0x1406, 0x1903, 0x822D, dwords({0x3FC00000}))), "1x1: 1.5") << "floats for R16F";
    EXPECT_EQ(read(ktx1Pixel(0x1401, 0x1907, 0x8D62, "\1\2\3")), "1x1: 1 2 3 255") << "bytes for RGB565";
    EXPECT_EQ(read(ktx1Pixel(0x1403, 0x80E0, 0x8054, dwords({0x00020003, 1}).substr(0, 6))), "1x1: 1 2 3 65535");
    EXPECT_EQ(read(ktx1Pixel(0x1401, 0x80E1, 0x93A1, "\3\2\1\4")), "1x1: 1 2 3 4");
    EXPECT_EQ(read(ktx1Pixel(0x1401, 0x8000, 0x8058, "\4\3\2\1")), "1x1: 1 2 3 4");
    EXPECT_TRUE(scenarioNaming("a.ktx", ktx1Pixel(0x1401, 0x80E1, 0x8C43, "abcd")).texture.sRGB);
    EXPECT_EQ(scenarioNaming("a.ktx", ktx1Pixel(0x1401, 0x8D99, 0x8D7C, "abcd")).texture.readMode,
              ReadMode::ElementType);

    std::string bigEndian = ktx1Pixel(0x8364, 0x1907, 0x8D62, std::string{0, 0x1F});
    for (auto word = bigEndian.begin() + 12; word != bigEndian.end() - 4; word += 4) std::reverse(word, word + 4);
    EXPECT_EQ(read(bigEndian), "1x1: 255 0 0 255");
}

TEST(TextureFiles, ADdsVolumeNeedsNoCap) {
    const auto read = [](std::size_t flags, std::string header, const std::string& pixels) {
        header.replace(8, 4, dwords({flags})).replace(24, 4, dwords({2}));
        return loadContent("a.dds", header + pixels);
    };
    constexpr std::size_t depthFlag = 0x800000;
    for (const std::string& header :
         {ddsHeader({1, 1}, dwords({0x20000, 0, 8, 0xFF, 0, 0, 0})), dx10Header({1, 1}, 61)}) {
        EXPECT_EQ(sizeAndValues(read(depthFlag, header, "\1\2")), "1x1x2: 1 2");
        EXPECT_EQ(sizeAndValues(read(0, header, "\1\2")), "1x1x2: 1 2");
        EXPECT_EQ(sizeAndValues(read(depthFlag, header, "\1")), "1x1: 1");
        EXPECT_THAT(readNotesOf(read(0, header, "\1\2\3")), HasSubstr("1 of its 3 bytes"));
    }
    EXPECT_EQ(bytesAsText(read(depthFlag, dx10Header({.width = 2, .height = 1, .levels = 2}, 61), "abcdE")), "abcdE");
}

TEST(TextureFiles, TenBitMasksAreReadAsTheirWriterMeantThem) {
    constexpr std::uint32_t redLow = 1U | 2U << 10 | 3U << 20;
    const std::string exchanged = ddsHeader({1, 1}, dwords({0x41, 0, 32, 0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000}));
    const Scenario byD3dx = scenarioNaming("a.dds", exchanged + dwords({redLow}));
    EXPECT_THAT(valuesOf(byD3dx.data), ElementsAre(redLow));
    EXPECT_EQ(byD3dx.channel.kind, ChannelKind::Unorm1010102);
    EXPECT_THAT(readNotesOf(byD3dx.data), HasSubstr("D3DX"));
    const std::string byNvtt = std::string(exchanged).replace(68, 4, "NVTT") + dwords({3U | 2U << 10 | 1U << 20});
    EXPECT_THAT(valuesOf(loadContent("a.dds", byNvtt)), ElementsAre(redLow));
    const std::string noAlpha = ddsHeader({1, 1}, dwords({0x40, 0, 32, 0x3FF, 0xFFC00, 0x3FF00000, 0}));
    EXPECT_THAT(valuesOf(loadContent("a.dds", noAlpha + dwords({redLow}))), ElementsAre(redLow | 3U << 30));
}

TEST(TextureFiles, KtxRowsMayBePaddedWithoutSayingSo) {
    const std::string header = ktx1Header({2, 2}, 0x8229);
    for (const std::string& level : {dwords({8}) + "ab__cd__", dwords({4}) + "ab__cd__", dwords({4}) + "abcd"})
        EXPECT_EQ(bytesAsText(loadContent("a.ktx", header + level)), "abcd");
}

TEST(TextureFiles, SupercompressionIsUndone) {
    EXPECT_EQ(bytesAsText(loadContent("a.ktx2", ktx2File({1, 1}, 37, 2, {abcdInZstandard()}))), "abcd");
    EXPECT_EQ(bytesAsText(loadContent("a.ktx2", ktx2File({1, 1}, 37, 3, {abcdInZlib()}))), "abcd");
}

TEST(TextureFiles, RefusalsNameTheirCause) {
    const std::vector<std::array<std::string, 2>> files{
        {fourCcHeader({16384, 16384}, "DXT5") + "short", "truncated"},
        {fourCcHeader({1U << 30, 4}, "DXT5"), "must be from 1 to"},
        {fourCcHeader({.levels = 9}, "DXT1"), "at most 3"},
        {fourCcHeader({.height = 8, .faces = 6}, "DXT1"), "six square"},
        {fourCcHeader({}, "UYVY"), "UYVY"},
        {dx10Header({}, 45), "DXGI format 45"},
        {ktx1Pixel(0x84FA, 0x84F9, 0x88F0, "abcd"), "of type 0x84fa"},
        {ktx1Header({}, 0x9274), "ETC2"},
        {ktx1Header({}, 0x83F1) + dwords({4}) + "12345678", "stated as 4 bytes"},
        {ktx2File({}, 0, 1, {""}), "Basis"},
        {ktx2File({}, 157, 0, {""}), "ASTC"},
        {ktx2File({16384, 16384}, 37, 2, {abcdInZstandard()}), "does not hold"},
        {ktx2File({1, 1}, 37, 3, {"nonsense"}), "zlib"}};
    for (const auto& [content, cause] : files) EXPECT_THAT(refusalOf("a", content), HasSubstr(cause));
}

TEST(TextureFiles, OpenInTheWindowAndOnTheCommandLineAndSurviveEdits) {
    const TemporaryFolder folder;
    const std::filesystem::path file = folder.path() / "a.dds";
    writeFileAtomically(file, fourCcHeader({6, 4, 0, 0, 1, 3}, "DXT1") + "abcdefghijklmnopqrstuvwxyz012345");
    EXPECT_EQ(texelscopeCommand({"run", file.string(), "--backend", "cpu"}).exitCode, 0);
    Desk desk;
    openPaths(desk.workspace, {file});
    desk.settle();
    EXPECT_EQ(desk.workspace.scenario().fetch.function, Function::Tex2DLod);
    EXPECT_THAT(faultIds(desk.workspace.findings()), IsEmpty());
    const auto numberOf = [](auto choice) { return FieldValue{{static_cast<double>(choice)}}; };
    for (const auto& [id, value] : {std::pair{FieldId::DataCompression, numberOf(Compression::Bc6h)},
                                    {FieldId::DataCompression, numberOf(Compression::None)},
                                    {FieldId::DataCompression, numberOf(Compression::Bc1)},
                                    {FieldId::ResourceType, numberOf(ResourceType::Array)},
                                    {FieldId::DataSize, {{9, 9, 0}}},
                                    {FieldId::DataCompression, numberOf(Compression::Bc5)}}) {
        setField(desk.workspace, id, value);
        EXPECT_THAT(desk.workspace.dialogue.status, IsEmpty());
        const ScenarioFile saved = saveScenario(desk.workspace.scenario(), folder.path() / "a.toml");
        EXPECT_TRUE(loadScenario(saved.path).scenario == saved.scenario) << saved.text;
        if (id == FieldId::ResourceType) {
            EXPECT_EQ(bytesAsText(saved.scenario.data), "abcdefghijklmnop");
        }
    }
}

TEST(TextureFiles, RawBytesAreBlocksAndPicturesAreEncoded) {
    EXPECT_EQ(bytesAsText(scenarioNaming("a.bin", "12345678", "size = [3, 3]\ncompression = 'bc4'").data), "12345678");
    const Data grey = scenarioNaming("a.pgm", "P2 2 1 255 200 10", "compression = 'bc4'").data;
    EXPECT_THAT(valuesOf(grey), ElementsAre(200, 10, 0x48, 0x82, 0x24, 0x48, 0x82, 0x24));
    EXPECT_THAT(errorOf([] { scenarioNaming("a.bin", "123", "size = [8, 4]\ncompression = 'bc4'"); }),
                HasSubstr("bc4 blocks needs 16"));
}

} // namespace texelscope::test
