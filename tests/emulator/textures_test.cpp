#include "emulator/emulator_fixture.hpp"

#include "emulator/checks/leftovers.hpp"

namespace texelscope::emulator::test {

class DeviceTextures : public EmulatorTest {
protected:
    static cudaResourceDesc linear(float* first, std::size_t count) {
        cudaResourceDesc resource{.resType = cudaResourceTypeLinear};
        resource.res.linear = {first, {32, 0, 0, 0, cudaChannelFormatKindFloat}, count * sizeof(float)};
        return resource;
    }

    std::uint64_t create(const cudaResourceDesc& resource, const cudaTextureDesc& settings = {}) {
        std::uint64_t handle = 0;
        call([&] { handle = device().textures.add(device().textures.makeTexture(resource, settings)); });
        return handle;
    }

    [[gnu::noinline]] static float fetch(std::uint64_t handle, unsigned index) {
        constexpr texelscope_rt::FetchForm form{{texelscope_rt::NumberKind::Float, 4, 4},
                                                texelscope_rt::Function::Tex1Dfetch};
        Worker& worker = *runningWorker;
        return asFloat(worker.fetcher.fetch(addressOf(__builtin_return_address(0)), handle, form, {index})[0]);
    }
};

TEST_F(DeviceTextures, ASitesSampleIsTheSameOnAnyNumberOfCores) {
    constexpr unsigned threads = 160 * 32;
    const auto siteWith = [&](std::size_t workers) {
        restart({.cores = workers});
        const std::uint64_t texture = create(linear(upload(std::vector{1.5F, 2.5F}), 2));
        float* const results = allocate<float>(threads);
        launch(160, 32, [=] { store(results + threadInGrid(), fetch(texture, threadInGrid() % 2)); });
        EXPECT_THAT(download(results + threads - 2, 2), ElementsAre(1.5F, 2.5F));
        device().finishRecord();
        return device().recorder.trace.sites.at(0);
    };
    const TracedSite alone = siteWith(1);
    EXPECT_EQ(alone.count, threads);
    EXPECT_LT(alone.fetches.size(), threads);
    EXPECT_TRUE(siteWith(cores).fetches == alone.fetches);
}

TEST_F(DeviceTextures, AHandleThatLeadsNowhereSaysWhy) {
    using Reason = seen::BadHandle::Reason;
    float* const texels = upload(std::vector{1.0F});
    const std::uint64_t destroyed = create(linear(texels, 1));
    const std::uint64_t stale = create(linear(texels, 1));
    const auto reasonFor = [&](std::uint64_t handle) {
        launch(1, 1, [=] { fetch(handle, 0); });
        return lastFact<seen::BadHandle>().reason;
    };
    EXPECT_EQ(reasonFor(0), Reason::Zero);
    EXPECT_EQ(reasonFor(999), Reason::Unset);
    call([&] { device().textures.destroy(destroyed); });
    EXPECT_EQ(reasonFor(destroyed), Reason::Destroyed);
    call([&] { device().memory.free(*device().memory.blockAround(addressOf(texels))); });
    EXPECT_EQ(reasonFor(stale), Reason::MemoryFreed);
}

TEST_F(DeviceTextures, TwoBadHandlesAtOneFetchAreBothSeen) {
    const std::uint64_t destroyed = create(linear(upload(std::vector{1.0F}), 1));
    call([&] { device().textures.destroy(destroyed); });
    launch(1, 3, [=] { fetch(threadInBlock() == 0 ? 0 : destroyed, 0); });
    ASSERT_THAT(observations(), SizeIs(2));
    EXPECT_EQ(lastFact<seen::BadHandle>().reason, seen::BadHandle::Reason::Destroyed);
    EXPECT_EQ(observations()[1].threads->count, 2U);
}

TEST_F(DeviceTextures, AnUnfilledTexelIsNamed) {
    const std::uint64_t texture = create(linear(allocate<float>(8), 8));
    launch(1, 1, [=] { fetch(texture, 5); });
    EXPECT_EQ(onlyFact<seen::UnfilledRead>().texel->index[0], 5);
}

TEST_F(DeviceTextures, FetchingWhatTheLaunchWritesIsARace) {
    float* const texels = upload(std::vector<float>(2));
    const std::uint64_t texture = create(linear(texels, 2));
    launch(1, 2, [=] { store(texels + threadInBlock(), fetch(texture, 0) + 1); });
    EXPECT_EQ(onlyFact<seen::FetchRace>().rival.use, Use::Write);
}

TEST_F(DeviceTextures, ADescriptorsLeftoversAreNamedAndCountAsZero) {
    cudaTextureDesc settings{};
    std::memset(&settings.filterMode, leftover, sizeof settings.filterMode);
    const std::uint64_t texture = create(linear(upload(std::vector{1.0F}), 1), settings);
    EXPECT_THAT(onlyFact<seen::UnclearedDescriptor>().members, ElementsAre("filterMode"));
    EXPECT_EQ(device().textures.live(texture).setup.texture.filterMode, FilterMode::Point);
}

} // namespace texelscope::emulator::test
