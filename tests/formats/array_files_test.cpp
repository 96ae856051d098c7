#include "base/limits.hpp"
#include "formats/data/encoders.hpp"
#include "formats/lessons/lesson_bundle.hpp"
#include "support/data_loading.hpp"

#include <zip.h>
#include <zlib.h>

namespace texelscope::test {
namespace {

std::string npyOf(std::string_view bytes) {
    return encodeNpy(ScalarType::Uint8, std::array{bytes.size()}, std::as_bytes(std::span(bytes)));
}

std::string zipOf(const std::vector<std::pair<const char*, std::string>>& entries, int method) {
    const TemporaryFolder folder;
    const std::filesystem::path path = folder.path() / "a.zip";
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE, nullptr);
    for (const auto& [name, content] : entries) {
        const zip_int64_t index =
            zip_file_add(archive, name, zip_source_buffer(archive, content.data(), content.size(), 0), 0);
        zip_set_file_compression(archive, static_cast<zip_uint64_t>(index), method, 0);
    }
    zip_close(archive);
    return readFile(path, limits::mebibyte);
}

std::string gzipped(const char* content) {
    const TemporaryFolder folder;
    const std::filesystem::path path = folder.path() / "a.gz";
    gzFile file = gzopen(path.c_str(), "wb");
    gzputs(file, content);
    gzclose(file);
    return readFile(path, limits::mebibyte);
}

} // namespace

TEST(NpzFiles, TheLargestArrayIsReadUnlessOneIsNamed) {
    for (const int method : {ZIP_CM_STORE, ZIP_CM_DEFLATE}) {
        const std::string npz = zipOf({{"x.npy", npyOf("ab")}, {"z.npy", npyOf("cde")}}, method);
        EXPECT_EQ(sizeAndValues(loadContent("a.npz", npz)), "3: 99 100 101");
        EXPECT_THAT(readNotesOf(loadContent("a.npz", npz)), HasSubstr("data.part chooses among \"x\" and \"z\""));
        const Data named = loadContent("a.npz", npz, {}, {.part = "x"});
        EXPECT_EQ(sizeAndValues(named) + readNotesOf(named), "2: 97 98");
        EXPECT_THAT(refusalOf("a.npz", npz, {}, {.part = "y"}), HasSubstr("no array \"y\""));
        EXPECT_THAT(refusalOf("a.npz", npz.substr(0, npz.size() / 2)), HasSubstr("truncated"));
    }
}

TEST(NpzFiles, DamageAndOtherArchivesAreRefused) {
    std::string npz = zipOf({{"z.npy", npyOf("cde")}}, ZIP_CM_STORE);
    npz[npz.find("cde")] = 'x';
    EXPECT_THAT(refusalOf("a.npz", npz), HasSubstr("CRC"));
    EXPECT_THAT(refusalOf("a.zip", zipOf({{"a.csv", "1"}}, ZIP_CM_STORE)), HasSubstr("zip archive with no .npy"));
}

TEST(NrrdFiles, EachEncodingAndByteOrder) {
    const std::string header = "NRRD0004\n# note\ntype: unsigned short\ndimension: 3\nsizes: 1 1 2\ntype:=mine\n";
    const std::string packed = header + "endian: big\nencoding: gzip\n\n" + gzipped("\1\2\3\4");
    for (const std::string& content : {header + "endian: big\nencoding: raw\n\n\1\2\3\4", packed,
                                       header + "endian: little\r\nencoding: raw\r\nbyte skip: -1\r\n\r\nabc\2\1\4\3",
                                       header + "encoding: ASCII\nline skip: 1\n\nskipped\n258\n772\n"})
        EXPECT_EQ(sizeAndValues(loadContent("a.nrrd", content)), "1x1x2: 258 772") << content;
    EXPECT_THAT(refusalOf("a.nrrd", packed.substr(0, packed.size() - 10)), HasSubstr("truncated"));
    EXPECT_THAT(refusalOf("a.nrrd", header + "endian: big\nencoding: raw\n\n\1"), HasSubstr("truncated"));
    EXPECT_THAT(refusalOf("a.nrrd", header + "encoding: bzip2\n\n"), HasSubstr("bzip2 encoding is not read"));
    EXPECT_THAT(refusalOf("a.nrrd", "NRRD0004\ntype: float\ndimension: 2\nsizes: 99999 99999\n\n"),
                HasSubstr("over the limit"));
}

TEST(NrrdFiles, ValuesMayBeInAnotherFileAndChannelsOnAnyAxis) {
    const TemporaryFolder folder;
    const std::array paths{folder.path() / "a.nhdr"};
    writeFileAtomically(folder.path() / "a b.raw", "\1\2\3\4\5\6");
    const auto read = [&](std::string_view axes) {
        writeFileAtomically(
            paths[0], fmt::format("NRRD0005\ntype: uchar\ndimension: 2\nencoding: raw\ndata file: a b.raw\n{}", axes));
        return sizeAndValues(loadDataFiles(paths));
    };
    EXPECT_EQ(read("sizes: 3 2"), "3x2: 1 2 3 4 5 6");
    EXPECT_EQ(read("sizes: 3 2\nkinds: RGB-color domain"), "2: 1 2 3 4 5 6");
    EXPECT_EQ(read("sizes: 3 2\nkinds: domain vector"), "3: 1 4 2 5 3 6");
}

TEST(NrrdFiles, SurplusBytesNeedAByteSkip) {
    const std::string header = "NRRD0004\ntype: uchar\ndimension: 1\nsizes: 2\n";
    const auto read = [&](const std::string& rest) { return sizeAndValues(loadContent("a.nrrd", header + rest)); };
    EXPECT_THAT(refusalOf("a.nrrd", header + "encoding: raw\n\n\1\2\3"), HasSubstr("2 bytes, and there are 3"));
    for (const std::string& packed : {gzipped("\1\2\3"), gzipped("\1\2") + gzipped("\3")}) {
        EXPECT_THAT(refusalOf("a.nrrd", fmt::format("{}encoding: gzip\n\n{}", header, packed)), HasSubstr("byte skip"));
        EXPECT_EQ(read("encoding: gzip\nbyte skip: 1\n\n" + packed), "2: 2 3");
        EXPECT_EQ(read("encoding: gzip\nbyte skip: 0\n\n" + packed), "2: 1 2");
    }
    EXPECT_THAT(refusalOf("a.nrrd", header + "encoding: text\n\n1 2 3"), HasSubstr("there are more"));
    EXPECT_EQ(read("encoding: raw\nbyte skip: 0\n\n\1\2\3"), "2: 1 2");
    EXPECT_EQ(read("encoding: raw\n\n\1\2\r\n"), "2: 1 2");
}

TEST(ZipFiles, FromPowerShellHaveBackslashes) {
    const TemporaryFolder folder;
    const auto read = [&](const std::vector<std::pair<const char*, std::string>>& entries) {
        writeFileAtomically(folder.path() / "a.zip", zipOf(entries, ZIP_CM_DEFLATE));
        return readBundle(folder.path() / "a.zip");
    };
    const Lesson lesson = read({{"week\\empty\\", ""},
                                {"week\\data\\", ""},
                                {"week\\data\\t.csv", "1,2\r\n"},
                                {"week\\other.toml", ""},
                                {"week\\lesson.toml", "[[step]]\r\nscenario.data.files = 'data/t.csv'\r\n"}});
    EXPECT_THAT(valuesOf(lesson.steps[0].scenario()->start.data), ElementsAre(1, 2));
    EXPECT_THAT(errorOf([&] { read({{"lesson.toml", ""}, {"..\\x", ""}}); }), HasSubstr("outside the bundle"));
}

} // namespace texelscope::test
