#include "capture/capture.hpp"
#include "support/fuzz_targets.hpp"
#include "support/testing.hpp"

#include <fstream>
#include <random>

// A quick, seeded mutation of each reader's inputs. `./dev fuzz` goes deeper.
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

} // namespace

class EachReader : public testing::TestWithParam<std::size_t> {};

TEST_P(EachReader, AcceptsOrRefusesMutatedInput) {
    const FuzzTarget& target = fuzzTargets()[GetParam()];
    const std::vector<std::string> seeds = target.seeds();
    std::mt19937 random(static_cast<unsigned>(countFrom("TEXELSCOPE_FUZZ_SEED", 1)));
    const std::size_t runs = countFrom("TEXELSCOPE_FUZZ_RUNS", 300);
    std::size_t accepted = 0;
    for (std::size_t run = 0; run < runs; ++run) {
        const std::string input = mutated(seeds[random() % seeds.size()], random);
        ASSERT_NO_THROW(accepted += errorOf([&] { target.read(input); }).empty() ? 1 : 0) << input;
    }
    EXPECT_GT(accepted, runs / 50) << "the mutations are too crude to get past the first check";
}

INSTANTIATE_TEST_SUITE_P(Fuzz, EachReader, testing::Range<std::size_t>(0, fuzzTargets().size()),
                         [](const auto& reader) { return fuzzTargets()[reader.param].name; });

TEST(Fuzz, WhatItFoundIsRead) { EXPECT_EQ(parse("notes = \"\"\"a \\\n  é\"\"\"").notes, "a é"); }

TEST(Fuzz, WhatItFoundStaysRefused) {
    EXPECT_THAT(errorOf([] { parse("version = 1e39"); }), testing::HasSubstr("newer than this Texelscope"));
    EXPECT_THAT(errorOf([] { parse("[!]"); }), testing::HasSubstr("not valid TOML"));
    EXPECT_THAT(errorOf([] { parse("[données]"); }), testing::HasSubstr("not valid TOML"));
    const TemporaryFolder folder;
    std::ofstream(folder.path() / "1.jsonl") << "{\"count\":1e20}\n";
    EXPECT_THAT(decodeCapture(folder.path()).problems, testing::Contains(testing::HasSubstr("not a whole number")));
}

} // namespace texelscope::test
