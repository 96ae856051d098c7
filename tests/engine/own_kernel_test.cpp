#include "engine/engine.hpp"
#include "engine/own_fetches.hpp"
#include "engine/own_kernel_traits.hpp"
#include "support/checking.hpp"

namespace texelscope::test {

namespace {

Scenario volumeWith(const std::string& body, const std::string& before = "") {
    Scenario s = edited("own-kernel", "data.size = [8, 8, 8]\nfetch.function = 'tex3D'\n"
                                      "fetch.grid = {from = [0, 0, 0], to = [8, 8, 8], count = [64, 64, 16]}");
    s.kernel.source =
        before + "\n__device__ float sample(cudaTextureObject_t tex, float x, float y, const float z) {" + body + "}";
    return s;
}

Request onModel(const Scenario& scenario) {
    return {.scenario = scenario, .backend = BackendChoice::Cpu, .codeAllowed = true, .inspect = true};
}

} // namespace

TEST(OwnKernel, SlicesAreAlikeOnlyWhereNothingCanTellThemApart) {
    EXPECT_FALSE(slicesMayDiffer(volumeWith("float3 p = {x, y, 1}; /* no z */ return p.z * N;", "#define N 3")));
    for (const char* body : {"return z;", "return blockIdx.z;", "static int n; return atomicAdd(&n, 1);"})
        EXPECT_TRUE(slicesMayDiffer(volumeWith(body))) << body;
    for (const char* hidden : {"#define DEPTH z", "#define DEPTH \\\nz", "#define DEPTH block ## Idx.z"})
        EXPECT_TRUE(slicesMayDiffer(volumeWith("return DEPTH;", hidden))) << hidden;
    Scenario halfLaunched = volumeWith("return x;");
    halfLaunched.kernel.grid = Extent{2, 8, 8};
    EXPECT_TRUE(slicesMayDiffer(halfLaunched));
}

TEST(OwnKernel, OneSliceStandsForAllThatAreAlike) {
    SKIP_WITHOUT_RUNTIME();
    Engine engine(builtProgram("texelscope"));
    const Evaluation once = engine.evaluate(onModel(volumeWith("return tex3D<float>(tex, x, y, 2);")));
    const Evaluation each = engine.evaluate(onModel(volumeWith("return tex3D<float>(tex, x, y, z < 99 ? 2 : 0);")));
    ASSERT_EQ(once.error + each.error, "");
    EXPECT_TRUE(once.outcome.words == each.outcome.words);
    EXPECT_EQ(once.ownFetches->of(once.coordinates->size() - 1).size(), 1U);
}

TEST(OwnKernel, AnySamplesFetchesAreKnownThoughAllAreTooManyToRecord) {
    SKIP_WITHOUT_RUNTIME();
    Engine engine(builtProgram("texelscope"));
    const Evaluation run = engine.evaluate(onModel(
        volumeWith("float s = 0; for (int i = 0; i < 100; ++i) s += tex3D<float>(tex, x, y + i, z); return s;")));
    ASSERT_EQ(run.error, "");
    for (const std::size_t sample : {40'000U, 65'535U, 65'000U, 0U}) {
        const std::vector<OwnFetch> fetches = run.ownFetches->of(sample);
        ASSERT_EQ(fetches.size(), 100U) << sample;
        EXPECT_EQ(fetches[0].seen.point, run.coordinates->at(sample));
    }
}

TEST(OwnKernel, AnEndlessOneIsStoppedAndAnUnwantedOneIsGivenUp) {
    SKIP_WITHOUT_RUNTIME();
    Engine engine(builtProgram("texelscope"));
    const Request endless = onModel(volumeWith("while (tex3D<float>(tex, x, y, z) < 9) {} return 0;"));
    const std::stop_source unwanted;
    unwanted.request_stop();
    EXPECT_THROW(engine.evaluate(endless, unwanted.get_token()), Cancelled);
    EXPECT_THAT(engine.evaluate(endless).error, HasSubstr("endless loop"));
}

} // namespace texelscope::test
