// Patches for races, missing waits, unset sums and strides.

#include "patch/proof_fixture.hpp"

namespace texelscope::test::proof {
namespace {

struct KernelSlip {
    const char* name;
    const char* body;
    const char* added;
    const char* output;
};

std::ostream& operator<<(std::ostream& stream, const KernelSlip& slip) { return stream << slip.name; }

std::string withKernel(std::string_view body, std::string_view launch = "k<<<1, 64>>>(d, other);") {
    return withInts(fmt::format("__global__ void k(int* d, int* other) {{\n    __shared__ int s[64];\n"
                                "    const int t = threadIdx.x;\n{}\n}}",
                                body),
                    launch);
}

// The first 64 ints add up to 189.
const std::array kernelSlips{
    KernelSlip{"Count", "    if (other[t] == 0) (*d)++;", "+ if (other[t] == 0) atomicAdd(d, 1);", "64 1\n"},
    KernelSlip{"Histogram", "    const int bin = d[t + 7] % 2;\n    d[bin] = d[bin] - 1;", "+ atomicAdd(&d[bin], - 1);",
               "-37 -26\n"},
    KernelSlip{"Largest", "    if (t > d[1]) d[1] = t;", "+ atomicMax(&d[1], t);", "0 63\n"},
    KernelSlip{"UnsetSum", "    int sum;\n    for (int i = 0; i < 4; ++i) sum += other[i] + i;\n    d[t] = sum;",
               "+ int sum = 0;", "6 6\n"},
    KernelSlip{"Reduction",
               "    s[t] = d[t];\n    __syncthreads();\n    for (int n = 32; n > 0; n /= 2) {\n        if (t < n) s[t] "
               "+= s[t + n];\n"
               "    }\n    if (t == 0) *d = s[0];",
               "+ __syncthreads();", "189 1\n"},
    KernelSlip{"TileReloaded",
               "    for (int n = 1; n < 3; ++n) {\n        s[t] = n * t;\n        __syncthreads();\n        d[t] += "
               "s[63 - t];\n    }",
               "+ __syncthreads();", "189 187\n"},
    KernelSlip{"ScanStep",
               "    s[t] = d[t];\n    for (int n = 1; n < 64; n *= 2) {\n        __syncthreads();\n        if (t >= n) "
               "s[t] += s[t - n];\n"
               "    }\n    __syncthreads();\n    d[63 - t] = s[t];",
               "+ if (t >= n) value = s[t - n];", "189 189\n"}};

class KernelPatches : public Proof, public testing::WithParamInterface<KernelSlip> {};

TEST_P(KernelPatches, GiveTheResultThatWasMeant) {
    fix(withKernel(GetParam().body));
    EXPECT_THAT(changes, HasSubstr(GetParam().added));
    EXPECT_EQ(output, GetParam().output);
}

INSTANTIATE_TEST_SUITE_P(Proof, KernelPatches, testing::ValuesIn(kernelSlips), testing::PrintToStringParamName());

TEST_F(Proof, AnAtomicThatMayHideAWrongIndexIsAChoice) {
    fix(withKernel("    d[t] += 1;", "k<<<4, 64>>>(d, other);"));
    EXPECT_EQ(changes, "");
    EXPECT_THAT(offered.at(0).followUp, HasSubstr("the index is wrong"));
}

TEST_F(Proof, AnUpdateOverTwoLinesGetsNoBarrier) {
    fix(withKernel("    const int old = *d;\n    *d = old + 1;"));
    EXPECT_EQ(changes, "");
    fix(withInts(R"(__global__ void k(cudaSurfaceObject_t s) {
    const int old = surf1Dread<int>(s, 0);
    surf1Dwrite(old + 1, s, 0);
})",
                 R"(cudaResourceDesc resource = {};
const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
cudaMallocArray(&resource.res.array.array, &format, 1, 0, cudaArraySurfaceLoadStore);
cudaMemcpy2DToArray(resource.res.array.array, 0, 0, h, 4, 4, 1, cudaMemcpyHostToDevice);
cudaSurfaceObject_t s;
cudaCreateSurfaceObject(&s, &resource);
k<<<1, 8>>>(s);)"));
    EXPECT_EQ(changes, "");
}

TEST_F(Proof, ASumThatMayRestartInALoopIsAChoice) {
    fix(withKernel(
        "    int sum;\n    for (int row = 0; row < 2; ++row) {\n        for (int i = 0; i < 4; ++i) sum += i;\n"
        "        d[row * 64 + t] = sum;\n    }"));
    EXPECT_EQ(changes, "");
    EXPECT_THAT(offered.at(0).followUp, HasSubstr("each turn"));
}

TEST_F(Proof, AWaitNamesItsStreamAndStandsBeforeTheLoop) {
    fix(withKernel(
        "    d[t] = t;",
        "cudaStream_t work;\ncudaStreamCreate(&work);\nint* shared;\ncudaMallocManaged(&shared, 256);\n"
        "k<<<1, 64, 0, work>>>(shared, other);\nfor (int i = 0; i < 2; ++i) {\n    printf(\"%d \", shared[i]);\n}"));
    EXPECT_EQ(changes, "+ cudaStreamSynchronize(work);");
}

TEST_F(Proof, CoordinatesFromCornerToCornerMoveToTheCentres) {
    fix(withTexture(
        "float", fmt::format("{} desc.normalizedCoords = 1;", linearFilter),
        reading("    const int n = 8;\n    out[y * n + x] = tex2D<float>(t, x / float(n - 1), (float)y / (n - 1));"),
        readLaunch));
    EXPECT_THAT(changes, HasSubstr("(x + 0.5f) / n, (y + 0.5f) / n"));
    EXPECT_EQ(output, "0 81 100\n");
}

TEST_F(Proof, AWrappersArgumentChangesAtItsCaller) {
    const std::string wrapper = R"(struct Wrapper {
    Wrapper(const cudaResourceDesc& resource, bool isUnit = false) : isUnit_(isUnit) { make(resource); }
    void make(const cudaResourceDesc& resource) {
        cudaTextureDesc desc = {};
        desc.normalizedCoords = isUnit_ ? 1 : 0;
        cudaCreateTextureObject(&handle, &resource, &desc, nullptr);
    }
    bool isUnit_;
    cudaTextureObject_t handle;
};
__global__ void k(cudaTextureObject_t texels, cudaTextureObject_t units, float* out) {
    const int x = threadIdx.x, y = threadIdx.y;
    out[y * 8 + x] = tex2D<float>(texels, x, y);
    out[y * 8 + x] += tex2D<float>(units, (x + 0.5f) / 8, (y + 0.5f) / 8);
})";
    const std::string host = "Wrapper whole(resource, false);\nWrapper units(resource{});\nk<<<1, dim3(8, "
                             "8)>>>(whole.handle, units.handle, out);";
    fix(withTexture("float", "", wrapper, withReplaced(host, "{}", ", false")));
    EXPECT_THAT(changes, HasSubstr("+ Wrapper units(resource, true);"));
    fix(withTexture("float", "", wrapper, withReplaced(host, "{}", "")));
    EXPECT_THAT(changes, HasSubstr("+ Wrapper units(resource, true);"));
    EXPECT_EQ(output, "0 162 200\n");
}

TEST_F(Proof, AWidthThatIsUsedAsAStrideBecomesThePitch) {
    const auto program = [](std::string_view parameters, std::string_view stride, std::string_view arguments) {
        return withInts(
            fmt::format("__global__ void k(int* rows, {}) {{\n    const int x = threadIdx.x, y = threadIdx.y;\n"
                        "    if (x < w) rows[y * {} + x] = 10 * y + x;\n}}",
                        parameters, stride),
            fmt::format(
                "int* rows;\nsize_t pitch;\ncudaMallocPitch(&rows, &pitch, 40, 4);\nk<<<1, dim3(16, 4)>>>(rows, {});\n"
                "cudaMemcpy2D(d, 4, rows, pitch, 4, 4, cudaMemcpyDeviceToDevice);",
                arguments));
    };
    fix(program("int w, int step", "step", "10, 10"));
    EXPECT_THAT(changes, HasSubstr("(rows, 10, pitch / sizeof(int));"));
    EXPECT_EQ(output, "0 10\n");
    fix(program("int w", "w", "10"));
    EXPECT_THAT(changes, HasSubstr("(int* rows, size_t rowsPitch, int w)"));
    EXPECT_EQ(output, "0 10\n");
}

} // namespace
} // namespace texelscope::test::proof
