#include "support/data_loading.hpp"

namespace texelscope::test {
namespace {

struct TextReading {
    const char* content;
    const char* values;
    const char* note;
};

void expectReadings(std::initializer_list<TextReading> readings) {
    for (const TextReading& reading : readings) {
        const Data data = loadContent("a.csv", reading.content);
        EXPECT_EQ(sizeAndValues(data), reading.values) << reading.content;
        EXPECT_THAT(readNotesOf(data), HasSubstr(reading.note)) << reading.content;
    }
}

} // namespace

TEST(TextFiles, MissingValuesKeepTheirPlaces) {
    for (const char* missing : {"", "\"\"", "NA", "NaN", "#N/A", "#DIV/0!", "null", "None", "<NA>", "-"})
        EXPECT_EQ(sizeAndValues(loadContent("a.csv", fmt::format("a\n{0}\n1.5\n{0}\n2\n", missing))),
                  "4: nan 1.5 nan 2")
            << missing;
    expectReadings({{"#N/A\n1\nNA\n", "3: nan 1 nan", "2 missing values, from line 1 on"},
                    {"1,2\n,\n3,4\n,\n", "2x4: 1 2 nan nan 3 4 nan nan", "data.skipEmptyRows = true"},
                    {"a\tb\n\t\n1\t\n\t2\n", "2x3: nan nan 1 nan nan 2", "from line 2"},
                    {"NA NA\n1 2\n", "2x2: nan nan 1 2", "from line 1"},
                    {"1,\n3,4\n", "2x2: 1 nan 3 4", "on line 1"},
                    {"a,b\n1,\n3,\n", "2x2: 1 nan 3 nan", "from line 2"},
                    {",2.5\n3.5,4\n", "2x2: nan 2.5 3.5 4", "data.headerLines = 1 and data.indexColumns = 1"},
                    {"\n5\n6\n", "2: 5 6", "data.headerLines = 0 reads them"},
                    {"5\n\n6\n\n7\n\n8\n", "4: 5 6 7 8", "every other line is blank"}});
    EXPECT_THAT(refusalOf("a.csv", "1,2\n3,NA\n", {ScalarType::Int32}),
                HasSubstr("line 2, column 2: \"NA\" is a missing value"));
}

TEST(TextFiles, LabelsAreNoTexels) {
    for (const char* content :
         {",a,b\n0,1.5,2\n1,3,4\n", ",0,1\n0,1.5,2\n1,3,4\n", ",0,1\n17,1.5,2\n4,3,4\n", "\ta\tb\n7\t1.5\t2\n9\t3\t4\n",
          "Unnamed: 0,a,b\n0,1.5,2\n1,3,4\n", "index,a,b\n0,1.5,2\n1,3,4\n", "id,0,1\n0,1.5,2\n1,3,4\n",
          ",,a,b\n0,0,1.5,2\n0,1,3,4\n", "day,a,b\n2024-01-01,1.5,2\n2024-01-02,3,4\n", ",0,1\nx,1.5,2\ny,3,4\n",
          "\"\",\"V1\",\"V2\"\n\"1\",1.5,2\n\"2\",3,4\n", "\"\";\"V1\";\"V2\"\n\"1\";1,5;2\n\"2\";3;4\n",
          "\"V1\" \"V2\"\n\"1\" 1.5 2\n\"2\" 3 4\n", "V1\tV2\n1\t1.5\t2\n2\t3\t4\n", "k,0,1\nx,1.5,2\ny,3,4\n",
          "first 1.5 2\nsecond 3 4\n"}) {
        const Data data = loadContent("a.csv", content);
        EXPECT_EQ(sizeAndValues(data), "2x2: 1.5 2 3 4") << content;
        EXPECT_THAT(readNotesOf(data), HasSubstr("data.indexColumns = 0")) << content;
    }
}

TEST(TextFiles, WhatMayBeLabelsIsKeptAndNoted) {
    expectReadings({{"0,1\n2.5,3\n", "2x2: 0 1 2.5 3", "data.headerLines = 1"},
                    {"0\n2.5\n3\n", "3: 0 2.5 3", "data.headerLines = 1"},
                    {"c,2020,2021\nw,1.5,2.0\nx,3.0,4.0\n", "2x3: 2020 2021 1.5 2 3 4", "data.headerLines = 1"},
                    {",a,a\n,1,2\n0,1.5,2\n1,3,4\n", "2x3: 1 2 1.5 2 3 4", "data.headerLines = 2"},
                    {"1\n2.5\n3.0\n", "3: 1 2.5 3", "data.headerLines = 1"},
                    {"1.5,2,\n4,5,\n", "2x2: 1.5 2 4 5", "a data.size that is 3 wide"},
                    {"0,5\n0,25\n", "2x2: 0 5 0 25", "data.separator"},
                    {"id,a\n1,5\n2,7\n", "2x2: 1 5 2 7", "data.indexColumns = 1"},
                    {"a\n1,5\n3,25\n", "2x2: 1 5 3 25", "data.separator"},
                    {"a\nabout 1\n2\n3\n", "2: 2 3", "data.headerLines = 1 makes it data"},
                    {"a,b\n-,-\n2,3\n", "2x2: nan nan 2 3", "data.headerLines = 2"},
                    {"１．５\n2\n3\n", "2: 2 3", "data.headerLines = 0"},
                    {"1.5x\n2\n3\n", "2: 2 3", "data.headerLines = 0"}});
}

TEST(TextFiles, KeysSayOtherwise) {
    const auto read = [](std::string_view content, const ReadOptions& options) {
        const Data data = loadContent("a.csv", content, {}, options);
        return sizeAndValues(data) + readNotesOf(data);
    };
    EXPECT_EQ(read("0,1\n2.5,3\n", {.headerLines = 1}), "2: 2.5 3");
    EXPECT_EQ(read("0,1\n2.5,3\n", {.headerLines = 0}), "2x2: 0 1 2.5 3");
    EXPECT_EQ(read("id,a\n1,5\n2,7\n", {.indexColumns = 1}), "2: 5 7");
    EXPECT_EQ(read(",a\n0,5\n1,7\n", {.indexColumns = 0}), "2x2: 0 5 1 7");
    EXPECT_EQ(read("a\n1,5\n3,25\n", {.separator = ";"}), "2: 1.5 3.25");
    EXPECT_EQ(sizeAndValues(loadContent("a.csv", "1,\n3,\n", {.size = Extent{2, 2, 0}})), "2x2: 1 nan 3 nan");
    EXPECT_THAT(refusalOf("a.csv", "id,2020,2021\n10,1.5,2\n20,3,4\n"), HasSubstr("say data.headerLines = 1"));
    EXPECT_EQ(read("1,2\n,\n3,4\n", {.skipEmptyRows = true}), "2x2: 1 2 3 4");
    EXPECT_EQ(sizeAndValues(loadContent("a.csv", "1,2\n3,4\n,\n", {.size = Extent{2, 2, 0}})), "2x2: 1 2 3 4");
    EXPECT_THAT(refusalOf("a.csv", ",a\n0,5\n1,7\n", {.size = Extent{2, 2, 0}}), HasSubstr("data.indexColumns = 0"));
    EXPECT_THAT(refusalOf("a.csv", "1,2\n", {}, {.indexColumns = 2}), HasSubstr("no values are left"));
}

TEST(TextFiles, PlainTablesGetNoNoteWhateverTheirName) {
    for (const char* content :
         {"a,b\n1.5,2\n3,4\n", "1.5,2\n3,4\n\t\n", "Run 7\nx y\n1.5 2\n\n3 4\n", "1.5,2\r\r\n3,4\r\r\n",
          "Title,\n,\na,b\n1.5,2\n3,4\n", "  1.5D+00  2.0D+00\n  3.0D+00  4.0D+00\n"}) {
        for (const char* name : {"a.csv", "a.dat", "fort.10"}) {
            const Data data = loadContent(name, content);
            EXPECT_EQ(sizeAndValues(data) + readNotesOf(data), "2x2: 1.5 2 3 4") << content;
        }
    }
    EXPECT_THAT(refusalOf("a.dat", "1 2\n3 4\n5\n"), HasSubstr("line 2"));
}

} // namespace texelscope::test
