#include "emulator/emulator_fixture.hpp"

#include <csignal>
#include <dlfcn.h>

namespace texelscope::emulator::test {

using DeviceMemory = EmulatorTest;

TEST_F(DeviceMemory, AFreedBlocksAddressesAreNotUsedAgain) {
    float* const first = allocate<float>(100);
    call([&] { device().memory.free(*device().memory.blockAround(addressOf(first))); });
    EXPECT_NE(allocate<float>(100), first);
    EXPECT_EQ(device().memory.allocatedBytes(), 400U);
    EXPECT_EQ(identify(device(), first).problem, BadArgument::Reason::FreedPointer);
}

TEST_F(DeviceMemory, MoreThanTheCardHasIsRefused) {
    EXPECT_EQ(call([&] { device().memory.allocate(MemoryKind::Device, totalMemory + 1); }), cudaErrorMemoryAllocation);
    EXPECT_EQ(onlyFact<seen::OutOfMemory>().bytes, totalMemory + 1);
    EXPECT_EQ(device().lastError({}, true), cudaErrorMemoryAllocation);
    EXPECT_EQ(device().lastError({}, true), cudaSuccess);
}

TEST_F(DeviceMemory, AllOfTheLimitCanBeAllocated) {
    restart({.memoryLimit = 4 * limits::mebibyte});
    ASSERT_NE(allocate<char>(4 * limits::mebibyte), nullptr);
    const auto stop = std::get<seen::Stopped>(endOf([&] { allocate<char>(1); }).last.fact);
    EXPECT_EQ(stop.reason, seen::Stopped::Reason::CudaMemory);
    EXPECT_EQ(stop.neededMebibytes, 5U);
}

TEST_F(DeviceMemory, APointerIsToldFromAHandleAndFromLeftovers) {
    using Reason = BadArgument::Reason;
    Address array = 0;
    call([&] { array = device().arrays.allocate({32, 0, 0, 0, cudaChannelFormatKindFloat}, {8, 8, 0}, 0, {}); });
    const int* const block = allocate<int>(4);
    EXPECT_EQ(identify(device(), nullptr).problem, Reason::NullPointer);
    EXPECT_EQ(identify(device(), at(0xAAAAAAAAAAAAAAAA)).problem, Reason::UnsetPointer);
    EXPECT_EQ(identify(device(), at(array)).problem, Reason::ArrayForPointer);
    EXPECT_EQ(identify(device(), at(deviceMemory.end() - 1)).problem, Reason::WildPointer);
    EXPECT_EQ(identify(device(), block + 1).bytesLeft, 12U);
    EXPECT_EQ(device().arrays.identify(addressOf(block), ResourceType::Array).problem, Reason::PointerForArray);
    EXPECT_EQ(device().arrays.identify(array, ResourceType::MipmappedArray).problem, Reason::ArrayForMipmap);
}

TEST_F(DeviceMemory, AMipmapsLevelsFollowEachOther) {
    call([&] {
        const Address mipmap = device().arrays.allocate({8, 0, 0, 0, cudaChannelFormatKindUnsigned}, {8, 4, 0}, 0, 3);
        const auto level = [&](unsigned number) {
            return device().arrays.live(device().arrays.handleOfLevel(mipmap, number), ResourceType::Array,
                                        Operand::Only);
        };
        EXPECT_EQ(level(1).texels.first, level(0).texels.end());
        EXPECT_EQ(level(2).setup.size, (Extent{2, 1, 0}));
        level(3);
    });
    EXPECT_EQ(onlyFact<BadArgument>().limit, 2);
}

TEST_F(DeviceMemory, RegisteredRangesMayTouchButNotOverlap) {
    std::array<char, 64> host{};
    const auto add = [&](std::size_t first, std::size_t bytes) {
        return call([&] { device().registrations.add({addressOf(&host.at(first)), bytes}, 0); });
    };
    ASSERT_EQ(add(16, 16), cudaSuccess);
    EXPECT_EQ(add(0, 17), cudaErrorHostMemoryAlreadyRegistered);
    EXPECT_EQ(add(31, 2), cudaErrorHostMemoryAlreadyRegistered);
    EXPECT_EQ(add(0, 64), cudaErrorHostMemoryAlreadyRegistered);
    EXPECT_EQ(add(0, 16), cudaSuccess);
    EXPECT_EQ(add(32, 16), cudaSuccess);
    EXPECT_EQ(identify(device(), &host[20]).kind, MemoryKind::Pinned);
    EXPECT_EQ(call([&] { device().registrations.remove(addressOf(&host[16])); }), cudaSuccess);
    EXPECT_EQ(identify(device(), &host[20]).kind, MemoryKind::Host);
}

TEST_F(DeviceMemory, AdviceHoldsForWholePagesUntilTheirBlockIsFreed) {
    constexpr std::size_t page = 4096;
    const Address first = addressOf(allocate<char>(3 * page, MemoryKind::Managed));
    const auto isReadMostly = [&](const Range& range) { return device().advice.commonTo(range).isReadMostly; };
    device().advice.change({first + 2 * page - 1, 2}, [](Advice& advice) { advice.isReadMostly = true; });
    EXPECT_TRUE(isReadMostly({first + page, 2 * page}));
    EXPECT_FALSE(isReadMostly({first + page - 1, 2}));
    call([&] { device().memory.free(*device().memory.blockAround(first)); });
    EXPECT_FALSE(isReadMostly({first + page, 1}));
}

TEST_F(DeviceMemory, AResetEndsStreamsAndEventsAndSaysWhere) {
    using Reason = BadArgument::Reason;
    auto* const stream = device().streams.create();
    auto* const event = device().streams.createEvent(true);
    call([&] { device().reset(); });
    const Place reset = device().recorder.callPlace();
    EXPECT_EQ(call([&] { device().streams.require(stream); }), cudaErrorContextIsDestroyed);
    EXPECT_EQ(lastFact<BadArgument>().reason, Reason::StreamAfterReset);
    EXPECT_EQ(lastFact<BadArgument>().memory.freedAt, reset);
    EXPECT_EQ(call([&] { device().streams.destroy(event); }), cudaErrorContextIsDestroyed);
    EXPECT_EQ(lastFact<BadArgument>().reason, Reason::DestroyedByReset);
    EXPECT_EQ(call([&] { device().streams.require(device().streams.create()); }), cudaSuccess);
}

TEST_F(DeviceMemory, AResetDestroysObjectsButKeepsReferences) {
    Textures& textures = device().textures;
    const std::uint64_t object = textures.add({.state = TextureObject::State::Live});
    const std::uint64_t reference = textures.add({});
    textures.find(reference)->state = TextureObject::State::Live;
    call([&] { device().reset(); });
    EXPECT_EQ(textures.find(object)->state, TextureObject::State::Destroyed);
    EXPECT_EQ(textures.find(reference)->state, TextureObject::State::Unbound);
}

TEST_F(DeviceMemory, ClearingAFaultLeavesAnyOtherError) {
    device().errors.setFault(cudaErrorIllegalAddress);
    EXPECT_EQ(synchronize(), cudaErrorIllegalAddress);
    device().errors.clearFault();
    EXPECT_EQ(device().errors.last(), cudaSuccess);
    device().errors.setLast(cudaErrorInvalidDevice);
    device().errors.clearFault();
    EXPECT_EQ(device().errors.last(), cudaErrorInvalidDevice);
}

TEST_F(DeviceMemory, TheHeapClearsASlotThatItUsesAgain) {
    const Address caller = addressOf(__builtin_return_address(0));
    auto* const first = static_cast<char*>(device().heap.allocate(100, caller, false));
    std::fill_n(first, 100, 'x');
    device().heap.free(addressOf(first));
    const ProgramEnded twice = endOf([&] { device().heap.free(addressOf(first)); });
    EXPECT_EQ(std::get<seen::HostCrash>(twice.last.fact).reason, seen::HostCrash::Reason::FreedTwice);
    EXPECT_EQ(twice.signal, SIGABRT);
    ASSERT_EQ(device().heap.allocate(100, caller, true), first);
    EXPECT_EQ(std::string_view(first, 100), std::string(100, '\0'));
}

TEST_F(DeviceMemory, HostThreadsAllocateAndLaunchSideBySide) {
    constexpr std::size_t hosts = 3;
    std::array<std::vector<int>, hosts> results;
    {
        std::vector<std::jthread> threads;
        threads.reserve(hosts);
        for (std::size_t host = 0; host < hosts; ++host) {
            threads.emplace_back([&, host] {
                device().heap.free(addressOf(device().heap.allocate(40, 1, false)));
                int* const values = allocate<int>(64);
                launch(2, 32, [=] { store(values + threadInGrid(), static_cast<int>(host)); });
                results[host] = download(values, 64);
            });
        }
    }
    for (std::size_t host = 0; host < hosts; ++host) EXPECT_THAT(results[host], Each(static_cast<int>(host)));
    EXPECT_THAT(observations(), IsEmpty());
}

TEST_F(DeviceMemory, APlaceInALibraryIsItsModuleAndAnOffset) {
    void* const function = ::dlsym(RTLD_DEFAULT, "gnu_get_libc_version");
    Dl_info loaded{};
    ASSERT_NE(::dladdr(function, &loaded), 0);
    EXPECT_TRUE(device().modules.placeOf(addressOf(function)).empty());
    device().modules.add(addressOf(function));
    EXPECT_THAT(device().modules.placeOf(addressOf(function)).addresses,
                ElementsAre(CodeAddress{1, addressOf(function) - addressOf(loaded.dli_fbase)}));
    device().finishRecord();
    EXPECT_THAT(device().recorder.trace.libraries, ElementsAre(loaded.dli_fname));
}

} // namespace texelscope::emulator::test
