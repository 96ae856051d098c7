#include "support/checking.hpp"

namespace texelscope::test {
namespace {

/// Of a program that uploads floats to a texture of unsigned ints, with this as its kernel's body.
Severity mismatchSeverityWith(std::string_view body) {
    const CheckResult result = checkSource(withReplaced(R"(
__device__ float read_as_float(unsigned value) { return value; }
__global__ void read(cudaTextureObject_t tex, float* out) {
    int i = threadIdx.x;
    BODY
}
int main() {
    float values[4] = {0.5f, 1.5f, 2.5f, 3.5f}, *out;
    unsigned* texels;
    cudaMalloc(&texels, sizeof values);
    cudaMalloc(&out, sizeof values);
    cudaMemcpy(texels, values, sizeof values, cudaMemcpyHostToDevice);
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {texels, cudaCreateChannelDesc<unsigned>(), sizeof values};
    cudaTextureDesc settings = {};
    cudaTextureObject_t tex;
    cudaCreateTextureObject(&tex, &resource, &settings, nullptr);
    read<<<1, 4>>>(tex, out);
})",
                                                        "BODY", body));
    return findingOf(result, "data-type-mismatch").severity;
}

} // namespace

TEST(Reinterpretation, TurningTheFetchedBitsBackMakesTheMismatchANote) {
    SKIP_WITHOUT_RUNTIME();
    for (const char* body :
         {"out[i] = __uint_as_float(tex1Dfetch<unsigned>(tex, i));",
          "unsigned v = tex1Dfetch<unsigned>(tex, i); out[i] = __uint_as_float(v);",
          "int v = (int)tex1Dfetch<unsigned>(tex, i); out[i] = __int_as_float(v);",
          "unsigned v; tex1Dfetch(&v, tex, i); out[i] = __uint_as_float(v);",
          "\n#define FETCH(t, i) tex1Dfetch<unsigned>(t, i)\nout[i] = __uint_as_float(FETCH(tex, i));"})
        EXPECT_EQ(mismatchSeverityWith(body), Severity::Note) << body;
}

TEST(Reinterpretation, ACommentOrAnotherUseOfTheWordsDoesNot) {
    SKIP_WITHOUT_RUNTIME();
    for (const char* body : {"out[i] = tex1Dfetch<unsigned>(tex, i); // __uint_as_float(tex1Dfetch)",
                             "/* was:\n __uint_as_float( */ out[i] = tex1Dfetch<unsigned>(tex, i);",
                             "out[i] = read_as_float(tex1Dfetch<unsigned>(tex, i));",
                             "out[i] = tex1Dfetch<unsigned>(tex, i) + __int_as_float(i);"})
        EXPECT_EQ(mismatchSeverityWith(body), Severity::Error) << body;
}

} // namespace texelscope::test
