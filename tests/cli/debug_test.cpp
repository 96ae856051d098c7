#include "support/checking.hpp"

#include <nlohmann/json.hpp>

namespace texelscope::test {

class DebugInTerminal : public testing::Test {
protected:
    void SetUp() override {
        SKIP_WITHOUT_RUNTIME();
        SKIP_WITHOUT_SCRATCH_LAYER();
        folder.add("a.cu", R"(texture<float, 1> table;
__global__ void gather(float* out, int more) {
    const int i = blockIdx.x * 8 + threadIdx.x;
    const float sum = tex1Dfetch(table, i) + more;
    out[15 - i] = sum;
}
int main() {
    float *in, *result;
    cudaMallocManaged(&in, 64);
    cudaMalloc(&result, 64);
    for (int i = 0; i < 16; ++i) in[i] = i * i;
    cudaBindTexture(nullptr, table, in, 64);
    fputs("started", fopen("log.txt", "w"));
    fflush(nullptr);
    for (int more : {0, 100}) gather<<<2, 8>>>(result, more);
}
)");
    }

    Finished debug(const std::string& arguments) {
        return execute({"/bin/sh", "-c", R"(cd "$1" && "$0" debug a.cu </dev/null )" + arguments,
                        builtProgram("texelscope").string(), folder.path().string()});
    }

    ProgramFolder folder;
};

TEST_F(DebugInTerminal, AnElementGivesItsLastWritersStepsAsJson) {
    const auto before = folder.contents();
    const Finished done = debug("--element 'out[4]' --json");
    ASSERT_EQ(done.exitCode, 0) << done.output;
    const auto json = nlohmann::json::parse(done.output);
    EXPECT_EQ(json["launch"], 2);
    EXPECT_EQ(json["kernel"], "gather");
    EXPECT_EQ(json["block"].dump() + json["thread"].dump(), "[1,0,0][3,0,0]");
    const nlohmann::json& step = json["steps"].at(2);
    EXPECT_EQ(step["file"], "a.cu");
    EXPECT_EQ(step["line"], 4);
    EXPECT_EQ(step["set"], nlohmann::json::parse(R"({"sum": 221})"));
    EXPECT_EQ(step["fetches"],
              nlohmann::json::parse(R"([{"function": "tex1Dfetch", "coordinates": [11], "value": [121]}])"));
    EXPECT_EQ(folder.contents(), before);
}

TEST_F(DebugInTerminal, AThreadOfAnEarlierLaunchIsPrintedInPart) {
    EXPECT_EQ(debug("--launch 1 --thread 9 --steps 3-4").output,
              R"(Launch 1, gather: thread (9, 0, 0), which is threadIdx (1, 0, 0) of block (1, 0, 0). 4 steps.
a.cu
    4  const float sum = tex1Dfetch(table, i) + more;
         -> tex1Dfetch(9) gives 81; sum = 81
    5  out[15 - i] = sum;
         -> out[6] = 81
)");
}

TEST_F(DebugInTerminal, WhatCannotBeAnsweredIsRefusedWithItsCause) {
    for (const auto& [arguments, cause] :
         std::map<std::string, std::string>{{"", "give either --thread"},
                                            {"--thread 1,x", "whole numbers"},
                                            {"--thread 16", "its threads are 16 x 1 x 1"},
                                            {"--launch 3 --thread 0", "there is no launch 3"},
                                            {"--element 'out[16]'", "lies outside"},
                                            {"--element 'other[1]'", "It has out"},
                                            {"--element 'in[1]'", "no thread of launch 2"},
                                            {"--thread 0 -D out=", "does not compile"}}) {
        const Finished done = debug(arguments);
        EXPECT_EQ(done.exitCode, 2) << arguments;
        EXPECT_THAT(done.output, HasSubstr(cause));
    }
}

} // namespace texelscope::test
