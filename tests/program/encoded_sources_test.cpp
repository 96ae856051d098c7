#include "program/compiler_input.hpp"
#include "support/checking.hpp"

#include <nlohmann/json.hpp>

namespace texelscope::test {

class EncodedSources : public testing::Test {
protected:
    void SetUp() override { SKIP_WITHOUT_RUNTIME(); }

    std::string add(const std::string& name, std::string_view text, Encoding encoding) {
        return folder.add(name, encodeText(text, encoding));
    }

    /// Each header is reached in another way, and only through one that no compiler can read.
    BuildOptions addMixedProgram() {
        add("inc/plain.h", "#pragma once\n#include \"deep/wide.h\"\n", Encoding::Utf8);
        add("inc/deep/wide.h", "#pragma once\n# include \"../../shared/kernel.cuh\"\nconst char* wide = \"宽\";\n",
            Encoding::Utf16Big);
        add("shared/kernel.cuh",
            "#pragma once\n__global__ void fill(int* p) { // 各スレッドが番号を求める機能\r\n p[threadIdx.x] = "
            "1;\r\n}\r\n",
            Encoding::Cp932);
        add("inc/big5.h", "const char* big5 = \"每個執行緒把自己的編號寫入陣列成功\";\n", Encoding::Cp950);
        add("src/named.h", "const char* named = \"名\";\n", Encoding::Utf16Little);
        const std::string far = add("far/far.h", "const char* far = \"遠\";\n", Encoding::Utf16Little);
        std::filesystem::create_directory_symlink("shared", folder.path() / "linked");
        const std::string source = fmt::format(R"(#include <plain.h>
#include "big5.h"
#include "../linked/kernel.cuh"
#include "{}"
#define QUOTED(name) #name
#include QUOTED(named.h)
#include <cstdio>
int main() {{
    int* p;
    cudaMalloc(&p, 4);
    fill<<<1, 2>>>(p);
    printf("%s %s %s %s", wide, big5, named, far);
}})",
                                               far);
        return {.files = {folder.add("src/main.cu", source)}, .includeFolders = {(folder.path() / "inc").string()}};
    }

    ProgramFolder folder;
};

TEST_F(EncodedSources, AreCheckedAndFixedAsVisualStudioSavesThem) {
    folder.add("utf-16.cuh", fixture("programs/encodings/utf-16.cuh.bin"));
    for (const auto& [name, encoding, output] : {std::tuple{"gbk.cu", Encoding::Cp936, "计算完成\n"},
                                                 {"shift-jis.cu", Encoding::Cp932, "おわり\n"},
                                                 {"utf-16.cu", Encoding::Utf16Little, "完成\n"}}) {
        const std::string file = folder.add(name, fixture(fmt::format("programs/encodings/{}.bin", name)));
        const auto report = nlohmann::json::parse(texelscopeCommand({"check", "--json", file}).output);
        EXPECT_EQ(report["output"], output);
        EXPECT_EQ(report["findings"][0]["id"], "out-of-bounds");
        EXPECT_EQ(report["findings"][0]["line"], 5);

        const std::string fixed = (folder.path() / "fixed.cu").string();
        EXPECT_EQ(texelscopeCommand({"fix", file, "-o", fixed, "--allow-writes"}).exitCode, 0);
        const DecodedText before = readSource(file, {});
        const DecodedText after = readSource(fixed, {});
        EXPECT_EQ(after.encoding, encoding);
        EXPECT_NE(after.text, before.text);
        EXPECT_THAT(after.text, testing::StartsWith(before.text.substr(0, before.text.find("    p[i]"))));
        EXPECT_EQ(std::ranges::count(after.text, '\r'), std::ranges::count(after.text, '\n'));
    }
}

TEST_F(EncodedSources, HeadersCompileHoweverTheyAreReached) {
    const CheckResult result = checkProgram({.build = addMixedProgram()});
    ASSERT_THAT(faultsOf(result), ElementsAre("3 out-of-bounds"));
    EXPECT_EQ(result.run.value().output, "宽 每個執行緒把自己的編號寫入陣列成功 名 遠");
    const SourceLine line = findingOf(result, "out-of-bounds").place.line();
    EXPECT_EQ(identityOf(line.file), identityOf(folder.path() / "shared/kernel.cuh"));
    EXPECT_THAT(result.sources.texts().at(line.file), HasSubstr("機能\r\n"));
}

TEST_F(EncodedSources, NvccTakesTheSameInput) {
    if (nvcc().empty()) GTEST_SKIP() << "needs nvcc";
    const BuildOptions options = addMixedProgram();
    const TemporaryFolder scratch;
    const CompilerInput input = prepareInput(options, scratch.path());
    std::vector<std::string> command{nvcc().string(), "-E", input.files.at(options.files[0])};
    std::ranges::replace_copy(input.flags, std::back_inserter(command), std::string("-iquote"), std::string("-I"));
    const Finished done = execute(command);
    EXPECT_EQ(done.exitCode, 0);
    for (const char* text : {"\"宽\"", "成功\"", "\"名\"", "\"遠\"", "p[threadIdx.x] = 1;"})
        EXPECT_NE(done.output.find(text), std::string::npos) << text;
}

TEST_F(EncodedSources, AnEditedHeaderIsReachedThroughUneditedOnes) {
    folder.add("outer.h", "#include \"inner.h\"\n");
    const std::string inner = folder.add("inner.h", "const int code = 1;\n");
    const std::string file = folder.add("a.cu", "#include \"outer.h\"\nint main() { return code; }\n");
    const CheckResult result = checkProgram({.build = {.files = {file}, .edited = {{inner, "const int code = 2;"}}}});
    EXPECT_EQ(result.run.value().process.exitCode, 2);
}

TEST_F(EncodedSources, ACommentTooShortToBeToldHidesNoLine) {
    const std::string file = add("a.cu", "int main() { // 機能\r\n    return 7;\r\n}\r\n", Encoding::Cp932);
    EXPECT_EQ(checkProgram({.build = {.files = {file}}}).run.value().process.exitCode, 7);
}

TEST_F(EncodedSources, AWrongGuessIsCorrectedWithAFlag) {
    const std::string header = add("a.h", "const char* done = \"完成\";\n", Encoding::Cp936);
    const std::string file =
        add("a.cu", "#include <cstdio>\n#include \"a.h\"\nint main() { printf(\"%s機能\", done); }\n", Encoding::Cp932);
    EXPECT_THAT(texelscopeCommand({"check", file}).output, HasSubstr("--encoding"));
    EXPECT_THAT(texelscopeCommand({"check", "--encoding", "shift-jis", "--encoding", header + "=GBK", file}).output,
                testing::StartsWith("完成機能"));
    EXPECT_EQ(texelscopeCommand({"check", "--encoding", "klingon", file}).exitCode, 2);
}

} // namespace texelscope::test
