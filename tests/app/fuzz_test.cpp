#include "app/lesson.hpp"
#include "capture/binaries.hpp"
#include "capture/capture.hpp"
#include "capture/ptx.hpp"
#include "diagnose/diagnose.hpp"
#include "model/model.hpp"
#include "scenario/assets.hpp"
#include "scenario/formats/decoders.hpp"
#include "support/testing.hpp"

#include <fstream>
#include <random>

// Mutation fuzzing of the readers written here. A reader may accept its input or throw UserError, and nothing else.
// TEXELSCOPE_FUZZ_RUNS makes it longer; the sanitizer build is the one to run it in.
namespace texelscope::test {
namespace {

std::string mutated(std::string text, std::mt19937& random) {
    constexpr auto tokens =
        std::to_array<std::string_view>({"0",    "-1",  "1",    "7",    "65537", "2147483647", "99999999999999999999",
                                         "1e39", "nan", "-inf", "[]",   "[",     "\"",         ",",
                                         "\n",   "{}",  "null", "true", ".",     "\xFF"});
    for (auto edits = 1 + random() % 2; edits > 0 && !text.empty(); --edits) {
        const std::size_t at = random() % text.size();
        const std::size_t digit = std::min(text.find_first_of("0123456789", at), text.size() - 1);
        switch (random() % 8) {
        case 0: text[at] = static_cast<char>(random()); break;
        case 1: text.erase(at, random() % 12); break;
        case 2: text.insert(at, text.substr(random() % text.size(), random() % 40)); break;
        case 3: text.resize(at); break;
        default: text.replace(digit, 1, tokens[random() % tokens.size()]);
        }
    }
    return text;
}

void fuzz(const std::vector<std::string>& seeds, const std::function<void(const std::string&)>& read) {
    std::mt19937 random(static_cast<unsigned>(countFrom("TEXELSCOPE_FUZZ_SEED", 1)));
    const std::size_t runs = countFrom("TEXELSCOPE_FUZZ_RUNS", 300);
    std::size_t accepted = 0;
    for (std::size_t run = 0; run < runs; ++run) {
        const std::string input = mutated(seeds[random() % seeds.size()], random);
        ASSERT_NO_THROW(accepted += errorOf([&] { read(input); }).empty() ? 1 : 0) << input;
    }
    EXPECT_GT(accepted, runs / 50) << "the mutations are too crude to get past the first check";
}

std::vector<std::string> contentsOf(std::string_view folder) {
    std::vector<std::string> contents;
    for (const Asset& file : assetsIn(folder)) contents.emplace_back(file.content);
    return contents;
}

} // namespace

TEST(Fuzz, Scenarios) {
    fuzz(contentsOf("presets/"), [](const std::string& text) {
        const Scenario s = parse(text);
        if (s.lab != Lab::Texture || texelCount(s.data.size) > 5000 || Coordinates(s).size() > 5000 ||
            s.upload.srcPitch > 5000U)
            return;
        const Outcome outcome = runModel(s);
        diagnoseTexture(s, {}, &outcome);
    });
}

TEST(Fuzz, WhatItFoundStaysRefused) {
    EXPECT_THAT(errorOf([] { parse("version = 1e39"); }), testing::HasSubstr("newer than this Texelscope"));
    EXPECT_THAT(errorOf([] { parse("[!]"); }), testing::HasSubstr("not valid TOML"));
    const TemporaryFolder folder;
    std::ofstream(folder.path() / "1.jsonl") << "{\"count\":1e20}\n";
    EXPECT_THAT(decodeCapture(folder.path()).problems, testing::Contains(testing::HasSubstr("not a whole number")));
}

TEST(Fuzz, Lessons) {
    fuzz(contentsOf("lessons/"), [](const std::string& text) { readLesson(text, "a.toml"); });
}

TEST(Fuzz, Npy) {
    fuzz({fixture("fortran-big-endian.npy"), fixture("int64.npy"), fixture("volume-rg.npy")},
         [](const std::string& bytes) { decodeNpy(bytes, {}, nullptr); });
}

TEST(Fuzz, Csv) {
    fuzz({"a,b\n1.5,2\n3,4\n", "Title\r\n\"1,5\";2\r\n3;4e2\r\n",
          std::string("\xFF\xFE"
                      "1\0\t\0"
                      "2\0",
                      8)},
         [](const std::string& text) { decodeCsv(text, {}, nullptr); });
}

TEST(Fuzz, Captures) {
    const TemporaryFolder folder;
    std::filesystem::copy(dataFile("capture"), folder.path());
    fuzz({fixture("capture/1.jsonl")}, [&](const std::string& log) {
        std::ofstream(folder.path() / "1.jsonl") << log;
        decodeCapture(folder.path());
    });
    fuzz({fixture("capture/kernels.ptx"), fixture("capture/lz4.fatbin"), fixture("capture/zstd.fatbin")},
         [](const std::string& image) {
             for (const std::string& ptx : ptxInImage(image)) fetchesInPtx(ptx);
         });
}

} // namespace texelscope::test
