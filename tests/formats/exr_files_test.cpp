#include "base/limits.hpp"
#include "support/data_loading.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>

namespace texelscope::test {
namespace {

using ExrPart = std::vector<const char*>;

/// One pixel, whose channels hold 1, 2, 3 and so on in the order given.
std::string exrOf(const std::vector<ExrPart>& parts) {
    std::vector<Imf::Header> headers;
    for (const ExrPart& part : parts) {
        Imf::Header& header = headers.emplace_back(1, 1);
        header.setName(fmt::format("part{}", headers.size() - 1));
        header.setType(Imf::SCANLINEIMAGE);
        for (const char* channel : part) header.channels().insert(channel, Imf::Channel(Imf::FLOAT));
    }
    const TemporaryFolder folder;
    const std::filesystem::path path = folder.path() / "a.exr";
    {
        Imf::MultiPartOutputFile file(path.c_str(), headers.data(), static_cast<int>(headers.size()));
        const std::array<float, 4> values{1, 2, 3, 4};
        std::size_t next = 0;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            Imf::FrameBuffer frame;
            for (const char* channel : parts[i])
                frame.insert(channel, Imf::Slice::Make(Imf::FLOAT, &values.at(next++), headers[i].dataWindow()));
            Imf::OutputPart part(file, static_cast<int>(i));
            part.setFrameBuffer(frame);
            part.writePixels(1);
        }
    }
    return readFile(path, limits::mebibyte);
}

} // namespace

TEST(ExrFiles, ChannelsComeInATexelsOrder) {
    for (const ExrPart& part : std::vector<ExrPart>{{"diffuse.R", "diffuse.G", "diffuse.B", "diffuse.A"},
                                                    {"r", "g", "b", "a"},
                                                    {"X", "Y", "Z", "W"},
                                                    {"a.b.red", "a.b.green", "a.b.blue", "a.b.alpha"}}) {
        const Data data = loadContent("a.exr", exrOf({part}));
        EXPECT_EQ(sizeAndValues(data) + readNotesOf(data), "1x1: 1 2 3 4") << part[0];
    }
    EXPECT_EQ(sizeAndValues(loadContent("a.exr", exrOf({{"X", "Y", "Z"}}))), "1x1: 1 2 3");
    EXPECT_EQ(sizeAndValues(loadContent("a.exr", exrOf({{"Y", "A"}}))), "1x1: 1 2");
}

TEST(ExrFiles, ThePictureIsReadAndAKeyChoosesAnotherLayer) {
    const std::string layered = exrOf({{"AO.R", "Combined.R", "Combined.G", "Z"}});
    EXPECT_EQ(sizeAndValues(loadContent("a.exr", layered)), "1x1: 2 3");
    EXPECT_THAT(readNotesOf(loadContent("a.exr", layered)), HasSubstr("data.part chooses among the rest: \"AO\""));
    EXPECT_EQ(sizeAndValues(loadContent("a.exr", layered, {}, {.part = "AO"})), "1x1: 1");
    EXPECT_EQ(sizeAndValues(loadContent("a.exr", layered, {}, {.part = "Z"})), "1x1: 4");
    EXPECT_EQ(sizeAndValues(loadContent("a.exr", layered, {}, {.part = "Combined.G,Combined.R"})), "1x1: 3 2");
    EXPECT_THAT(refusalOf("a.exr", layered, {}, {.part = "N"}), HasSubstr("data.part can be \"AO\", \"Combined\""));

    const std::string parts = exrOf({{"Z"}, {"R", "G", "B"}});
    EXPECT_EQ(sizeAndValues(loadContent("a.exr", parts)), "1x1: 2 3 4");
    EXPECT_EQ(sizeAndValues(loadContent("a.exr", parts, {}, {.part = "part0"})), "1x1: 1");
    EXPECT_THAT(refusalOf("a.exr", parts.substr(0, parts.size() - 5)), HasSubstr("truncated"));
}

TEST(ExrFiles, LuminanceAndChromaBecomeColour) {
    const TemporaryFolder folder;
    const std::array paths{folder.path() / "a.exr"};
    {
        const std::vector pixels(16, Imf::Rgba(0.75F, 0.5F, 0.25F));
        const Imath::Box2i window({-2, 4}, {1, 7});
        Imf::RgbaOutputFile file(paths[0].c_str(), window, window, Imf::WRITE_YC);
        file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, 4);
        file.writePixels(4);
    }
    const std::vector<double> values = valuesOf(loadDataFiles(paths));
    ASSERT_EQ(values.size(), 48U);
    for (std::size_t i = 0; i < values.size(); ++i)
        EXPECT_NEAR(values[i], 0.75 - 0.25 * static_cast<double>(i % 3), 0.02);
}

} // namespace texelscope::test
