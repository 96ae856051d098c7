#include "base/limits.hpp"
#include "capture/binaries.hpp"
#include "capture/kernel_library.hpp"
#include "codegen/own_kernel.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

constexpr Launch oneWarp{{32, 1, 1}, {1, 1, 1}};

/// Each value is the start of one argument, and the rest is zeros.
std::vector<HandleAccess> accessesWith(const PtxKernel& kernel, const std::vector<std::uint8_t>& values = {}) {
    std::vector<Bytes> arguments(kernel.parameters.size(), Bytes(24));
    for (std::size_t i = 0; i < values.size(); ++i) arguments.at(i)[0] = std::byte{values[i]};
    return sureAccesses(kernel, oneWarp, arguments);
}

std::string compiledToPtx(const std::string& source) {
    const TemporaryFolder folder;
    writeFileAtomically(folder.path() / "a.cu", source);
    const Finished built =
        execute({nvcc().string(), "-ptx", (folder.path() / "a.cu").string(), "-o", (folder.path() / "a.ptx").string()});
    if (built.exitCode != 0) throw std::runtime_error(built.output);
    return readFile(folder.path() / "a.ptx", limits::mebibyte);
}

} // namespace

TEST(Ptx, FetchesAreTiedToArgumentsInEveryKindOfImage) {
    for (const char* name : {"capture/kernels.ptx", "capture/lz4.fatbin", "capture/zstd.fatbin"}) {
        const std::vector<std::string> texts = ptxInImage(fixture(name));
        ASSERT_EQ(texts.size(), 1U) << name;
        const auto kernels = kernelsInPtx(texts[0]);
        EXPECT_THAT(accessesWith(kernels.at("byCoordinate")), ElementsAre(HandleAccess{1, 0, Function::Tex1D}));
        EXPECT_THAT(accessesWith(kernels.at("inStruct")),
                    ElementsAre(HandleAccess{0, 8, Function::Tex2DLayered, ChannelKind::Unsigned},
                                HandleAccess{0, 16, Function::Tex2Dgather, ChannelKind::Float, 2}));
        EXPECT_THAT(accessesWith(kernels.at("fromMemory")), IsEmpty());
        EXPECT_THAT(accessesWith(kernels.at("eitherOne")), IsEmpty());
    }
}

TEST(Ptx, EveryFunctionIsRecognizedAsNvccCompilesIt) {
    if (nvcc().empty()) GTEST_SKIP() << "needs nvcc";
    std::string source;
    for (const FunctionInfo& function : allFunctions()) {
        const Fetch fetch = scenarioFor(function).fetch;
        source += fmt::format("extern \"C\" __global__ void with_{}({}, float x, float y, float "
                              "z, int i, int layer, int face, int layerFace, "
                              "float level, float dudx, float dvdx, float dwdx, float dudy, float dvdy, float dwdy, "
                              "{}* out) {{ *out = {}; }}\n",
                              function.key, handleParameter(fetch), cudaNameOf(fetch.type), fetchExpression(fetch));
    }
    const auto kernels = kernelsInPtx(compiledToPtx(source));
    for (const FunctionInfo& function : allFunctions()) {
        const std::vector<HandleAccess> found = accessesWith(kernels.at(fmt::format("with_{}", function.key)));
        ASSERT_EQ(found.size(), 1U) << function.key;
        // PTX reads a cubemap surface as six layers.
        if (!function.readsSurface() || !function.key.starts_with("surfCubemap")) {
            EXPECT_EQ(found[0].function, function.id) << function.key;
        }
        EXPECT_EQ(found[0].surfaceBytes != 0, function.readsSurface()) << function.key;
    }
}

TEST(Ptx, OnlyAFetchThatSurelyRanCounts) {
    if (nvcc().empty()) GTEST_SKIP() << "needs nvcc";
    const auto kernels = kernelsInPtx(compiledToPtx(R"(
#define KERNEL(name) extern "C" __global__ void name(cudaTextureObject_t t, int n, float* out)
KERNEL(masked) { *out = t ? tex2D<float>(t, 1, 2) : 0; }
KERNEL(chosen) { *out = n == 2 ? tex2D<float>(t, 1, 2) : tex1D<float>(t, 1); }
KERNEL(guarded) { if (threadIdx.x < n) out[threadIdx.x] = tex1D<float>(t, 1); }
KERNEL(looped) { for (int i = 0; i < n; ++i) out[i] = tex1D<float>(t, i); }
KERNEL(byData) { if (out[0] > 0) out[1] = tex2D<float>(t, 1, 2); out[2] = tex1D<float>(t, out[1]); }
KERNEL(leaving) { if (out[0] > 0) return; out[1] = tex1D<float>(t, 1); }
KERNEL(writing) { surf2Dwrite(1.0f, t, 0, 0); }
)"));
    const auto functions = [&](const char* name, std::uint8_t handle, std::uint8_t n) {
        std::vector<Function> found;
        for (const HandleAccess& access : accessesWith(kernels.at(name), {handle, n})) found.push_back(access.function);
        return found;
    };
    EXPECT_THAT(functions("masked", 0, 0), IsEmpty());
    EXPECT_THAT(functions("masked", 1, 0), ElementsAre(Function::Tex2D));
    EXPECT_THAT(functions("chosen", 1, 2), ElementsAre(Function::Tex2D));
    EXPECT_THAT(functions("chosen", 1, 1), ElementsAre(Function::Tex1D));
    for (const char* name : {"guarded", "looped"}) {
        EXPECT_THAT(functions(name, 1, 0), IsEmpty()) << name;
        EXPECT_THAT(functions(name, 1, 5), ElementsAre(Function::Tex1D)) << name;
    }
    EXPECT_THAT(functions("byData", 1, 0), ElementsAre(Function::Tex1D));
    EXPECT_THAT(functions("leaving", 1, 0), IsEmpty());
    EXPECT_TRUE(accessesWith(kernels.at("writing")).at(0).writes);
}

TEST(Ptx, KernelsOfOneNameAreToldApartByTheirImage) {
    if (nvcc().empty()) GTEST_SKIP() << "needs nvcc";
    KernelLibrary library;
    for (const char* fetch : {"tex1D", "tex1Dfetch"}) {
        const std::string ptx = compiledToPtx(fmt::format(
            "extern \"C\" __global__ void k(cudaTextureObject_t t, float* out) {{ *out = {}<float>(t, 0); }}", fetch));
        library.addImage(fetch, ptx, false);
        library.addImage(fetch, ptx, true);
    }
    const std::vector arguments(2, Bytes(8));
    EXPECT_EQ(library.accessesOf({"k", "tex1D"}, oneWarp, arguments).value().at(0).function, Function::Tex1D);
    EXPECT_EQ(library.accessesOf({"k", "tex1Dfetch"}, oneWarp, arguments).value().at(0).function, Function::Tex1Dfetch);
    EXPECT_THAT(library.accessesOf({"k"}, oneWarp, arguments).value(), IsEmpty());
    EXPECT_FALSE(library.accessesOf({"other"}, oneWarp, arguments));
}

TEST(Ptx, IsFoundInsideAProgram) {
    if (!std::filesystem::exists(builtProgram("capture_subject"))) GTEST_SKIP() << "needs a CUDA compiler";
    std::map<std::string, PtxKernel> kernels;
    for (const std::string& ptx : ptxInProgram(builtProgram("capture_subject"))) kernels.merge(kernelsInPtx(ptx));
    EXPECT_EQ(accessesWith(kernels.at("_Z11readByIndexyPf")).at(0).function, Function::Tex1Dfetch);
    EXPECT_EQ(accessesWith(kernels.at("_Z16readByCoordinateyPf")).at(0).function, Function::Tex1D);
}

} // namespace texelscope::test
