#include "base/limits.hpp"
#include "model/model.hpp"
#include "support/checking.hpp"
#include "trace/trace_file.hpp"

#include <nlohmann/json.hpp>

namespace texelscope::test {
namespace {

Finished checkInShell(const ProgramFolder& folder, const std::string& input, const std::string& arguments,
                      const std::vector<std::string>& environment = {}) {
    return execute({"/bin/sh", "-c", fmt::format(R"(cd "$1" && echo {} | "$0" check {})", input, arguments),
                    builtProgram("texelscope").string(), folder.path().string()},
                   environment);
}

} // namespace

TEST(CheckCommand, TakesSeveralFilesWithFlagsArgumentsAndInput) {
    SKIP_WITHOUT_RUNTIME();
    const ProgramFolder folder;
    folder.add("my headers/common.cuh", "__constant__ int scale = SCALE;\ntexture<float, 1> table;\n");
    folder.add("a.cu", "#include <common.cuh>\n__global__ void k(int n) { printf(\"%d\\n\", n * scale); }\n"
                       "void launch(int n) { k<<<1, 1>>>(n); cudaDeviceSynchronize(); }\n");
    folder.add("b.cu", "#include <common.cuh>\n");
    folder.add("plain.c", "int triple(int new) { return 3 * new; }\n");
    folder.add("main.cpp", "#include <iostream>\nstruct float4 {};\nvoid launch(int);\nextern \"C\" int triple(int);\n"
                           "int main(int, char** words) { int n; std::cin >> n; launch(triple(n)); std::cout << "
                           "words[1] << words[2]; std::cerr << \"e\"; return 3; }\n");
    const Finished done =
        checkInShell(folder, "7", "-I 'my headers' main.cpp a.cu b.cu plain.c -DSCALE=2 --json -- --json 'x y'");
    EXPECT_EQ(done.exitCode, 0);
    const auto json = nlohmann::json::parse(done.output);
    EXPECT_EQ(json["output"], "42\n--jsonx y");
    EXPECT_EQ(json["error_output"], "e");
    EXPECT_EQ(json["exit_code"], 3);
    EXPECT_EQ(json["findings"][0]["file"], "my headers/common.cuh");
    EXPECT_EQ(json["findings"][0]["line"], 2);
}

TEST(CheckCommand, ReadsSourceAsWindowsSavesIt) {
    SKIP_WITHOUT_RUNTIME();
    const ProgramFolder folder;
    folder.add("near.h", "const int size = 4;\r\n");
    const std::string source = "#include \"near.h\"\r\nint main() {\r\n    cudaFree((void*)&size);\r\n}\r\n";
    std::string wide = "\xFF\xFE";
    for (const char letter : source) wide += {letter, 0};
    for (const std::string& text : {source, "\xEF\xBB\xBF" + source, wide}) {
        folder.add("a.cu", text);
        const Finished done = checkInShell(folder, "", "a.cu");
        EXPECT_EQ(done.exitCode, 1);
        EXPECT_THAT(done.output, HasSubstr("a.cu:3: error: cudaFree fails with cudaErrorInvalidValue"));
        EXPECT_THAT(done.output, HasSubstr("      3 | cudaFree((void*)&size);\n"));
    }
}

TEST(CheckCommand, TakesNvccsFlagsAndNeedsNoOtherCompiler) {
    SKIP_WITHOUT_RUNTIME();
    const ProgramFolder folder;
    folder.add("a.cu", "#include <algorithm>\n__global__ void k(int n) { printf(\"%d\\n\", std::max(n, 2)); }\n"
                       "int main() { k<<<1, 1>>>(7); cudaDeviceSynchronize(); }");
    EXPECT_EQ(checkInShell(folder, "", "a.cu").exitCode, 1);
    const Finished done = checkInShell(folder, "", "-O2 -arch=sm_80 --expt-relaxed-constexpr a.cu", {"PATH=/nowhere"});
    EXPECT_EQ(done.exitCode, 0);
    EXPECT_THAT(done.output, testing::StartsWith("7\n"));
}

TEST(CheckCommand, RefusesWhatItCannotUse) {
    SKIP_WITHOUT_RUNTIME();
    const ProgramFolder folder;
    for (const char* name : {"a.cu", "a.h", "used/a.toml"}) folder.add(name, "");
    const std::array<std::pair<const char*, const char*>, 5> cases{{{"missing.cu", "missing.cu"},
                                                                    {"used/a.toml", "texelscope run"},
                                                                    {"a.h", "only headers"},
                                                                    {"a.cu -I nowhere", "no such folder"},
                                                                    {"a.cu -o used", "name another folder"}}};
    for (const auto& [arguments, message] : cases) {
        const Finished done = checkInShell(folder, "", arguments);
        EXPECT_EQ(done.exitCode, 2) << arguments;
        EXPECT_THAT(done.output, HasSubstr(message));
    }
}

TEST(CheckCommand, SavesATraceAndScenariosThatGiveTheProgramsOwnValues) {
    SKIP_WITHOUT_RUNTIME();
    const ProgramFolder folder;
    folder.add("a.cu", readFile(sourceRoot() / "assets/programs/1-all-zeros.cu", limits::mebibyte));
    const auto json = nlohmann::json::parse(checkInShell(folder, "", "a.cu -D FIXED -o out --json").output);
    const Scenario scenario = loadScenario(folder.path() / json["sites"][0]["scenario"].get<std::string>()).scenario;
    EXPECT_THAT(valuesOf(runModel(scenario)), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));

    const Trace trace = loadTrace(folder.path() / "out");
    EXPECT_EQ(trace.calls.at(0).name, "cudaMalloc");
    EXPECT_EQ(trace.calls[0].arguments, "40 bytes");
    EXPECT_EQ(trace.calls[0].when.place.line(), (SourceLine{"a.cu", 22}));
    EXPECT_EQ(trace.allocations.size(), 2U);
    EXPECT_EQ(trace.copies.at(1).from.address, trace.allocations[1].address);
    EXPECT_EQ(trace.launches.at(0).block, (Index3{32, 1, 1}));
    EXPECT_EQ(trace.sites.at(0).fetches.at(9).thread[0], 9);
}

} // namespace texelscope::test
