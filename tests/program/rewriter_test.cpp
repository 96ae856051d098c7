#include "program/rewriter.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

std::string rewritten(std::string_view source) { return rewriteCuda(source, {}).text; }

} // namespace

TEST(Rewriter, FindsWhereEachKernelsNameStarts) {
    EXPECT_EQ(rewritten("if (a) k<<<1, 2>>>(x);"), "if (a) (texelscopeConfigure(1, 2), k(x));");
    EXPECT_EQ(rewritten("if (a) (*k)<<<1, n >> 1>>>();"), "if (a) (texelscopeConfigure(1, n >> 1), (*k)());");
    EXPECT_EQ(rewritten("else ::a::k<T<int>>\n<<<f<1>(), 2>>>();"),
              "else (texelscopeConfigure(\nf<1>(), 2), ::a::k<T<int>>());");
    EXPECT_EQ(rewritten("p->all[i]<< <1, 2>> >(x);"), "(texelscopeConfigure( 1, 2), p->all[i] (x));");
}

TEST(Rewriter, LeavesAloneWhatOnlyLooksLikeCuda) {
    for (const char* source :
         {"puts(\"k<<<1, 2>>>(x) __shared__\");", "auto s = R\"x(\n# 1 \"a\" 3\n__global__ )\" )x\";",
          "int n = 1'000; char c = '\"';", "friend S& operator<<<>(S&, T);",
          "cudaTextureObject_t texture; if (texture < 3 && a > b) {}",
          "template <class T> struct texture {}; texture<int> own;",
          "# 1 \"/usr/include/a.h\" 1 3\n__device__ int x;\n"})
        EXPECT_EQ(rewritten(source), source);
}

TEST(Rewriter, NamesEachVariableOfADeclaration) {
    const std::string text = rewritten("__device__ Pair<int, float> a[2] = {{1, 2}}, *b, (*c)(int); struct S { "
                                       "__device__ int d; }; __device__ class E {};");
    for (const char* name : {"&a,", "&b,", "&c,"}) EXPECT_THAT(text, HasSubstr(name));
    for (const char* name : {"&d", "&E", "&float", "__device__"}) EXPECT_THAT(text, Not(HasSubstr(name)));
}

TEST(Rewriter, ListsOnlyTheUsersFiles) {
    const char* source = "# 0 \"<built-in>\"\n# 1 \"a \\\"b\\303\\251.cu\"\n# 1 \"/own/x.h\" 1\n# 1 \"/usr/y.h\" 1 3 "
                         "4\n# 9 \"/usr/y.h\"\n";
    EXPECT_THAT(rewriteCuda(source, {"/own"}).userFiles, ElementsAre(testing::Key("a \"bé.cu")));
}

} // namespace texelscope::test
