#include "capture/capture.hpp"
#include "capture/fat_binary.hpp"
#include "support/testing.hpp"

#include <cstring>
#include <dlfcn.h>
#include <set>

namespace texelscope::test {
namespace {

bool hasContext() {
    using GetState = int (*)(int device, unsigned* flags, int* active);
    const auto getState =
        reinterpret_cast<GetState>(::dlsym(::dlopen("libcuda.so.1", RTLD_LAZY), "cuDevicePrimaryCtxGetState"));
    unsigned flags = 0;
    int active = 0;
    return getState(0, &flags, &active) == 0 && active != 0;
}

/// Ends the process, with 0 if both ran on the GPU and yet left no context here.
[[noreturn]] void runInExclusiveMode() {
    bool sound = true;
    Engine engine(builtProgram("texelscope"));
    for (const char* preset : {"welcome", "lab5-sound"}) {
        const Evaluation run =
            engine.evaluate({.scenario = loadPreset(preset), .backend = BackendChoice::Cuda, .inspect = true});
        sound = sound && run.error.empty() && run.backend == Backend::Cuda && !hasContext();
    }
    // The check must be able to see a context.
    std::_Exit(sound && gpuInfo().usable && hasContext() ? 0 : 1);
}

} // namespace

#ifdef TEXELSCOPE_ALL_ARCHITECTURES
TEST(Build, EveryKernelHasMachineCodeForEachFamilyOfCards) {
    const std::string program = readFile(builtProgram("texelscope"), std::size_t{1} << 30);
    std::size_t files = 0;
    for (std::size_t at = 0; (at = program.find(std::string(fatBinaryMagic) + '\1', at)) != std::string::npos;) {
        FatBinaryHeader header{};
        std::memcpy(&header, &program[at], sizeof header);
        std::set<std::uint32_t> majors;
        const std::size_t end = (at += sizeof header) + header.entryBytes;
        for (FatEntryHeader entry{}; at < end; at += entry.headerBytes + entry.payloadBytes) {
            std::memcpy(&entry, &program.at(at), sizeof entry);
            if (entry.kind != FatEntryHeader::ptxKind) majors.insert(entry.architecture / 10);
        }
        EXPECT_THAT(majors, testing::IsSupersetOf({7U, 8U, 9U}));
        ++files;
    }
    EXPECT_GT(files, 0U);
}
#endif

TEST(Gpu, AutoMovesToTheModelWhenNoKernelCanRun) {
    SKIP_WITHOUT_GPU();
    // Together these leave the driver no code, as on a card that the build has none for.
    const std::vector<std::string> noCode{"CUDA_FORCE_PTX_JIT=1", "CUDA_DISABLE_PTX_JIT=1"};
    for (const char* preset : {"preset:welcome", "preset:lab5-sound"}) {
        const Finished run = execute({builtProgram("texelscope"), "run", preset}, noCode);
        EXPECT_EQ(run.exitCode, 0) << run.output;
        EXPECT_THAT(run.output, testing::AllOf(HasSubstr("model"), HasSubstr("cannot run this build's kernels")));
    }
}

TEST(Gpu, AParentOpensNoContextWhereAChildNeedsTheCard) {
    // A process of its own, which runs this test again from the top.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    if (!testing::internal::InDeathTestChild() && !gpuInfo().usable) GTEST_SKIP() << "needs a GPU";
    ::setenv("TEXELSCOPE_EXCLUSIVE_GPU", "1", 1);
    EXPECT_EXIT(runInExclusiveMode(), testing::ExitedWithCode(0), "");
    const std::vector<std::string> command{"run", "--json", "preset:lab1-published", "preset:mistake-pitch-misaligned",
                                           "preset:gather"};
    const Finished inChild = texelscopeCommand(command);
    ::unsetenv("TEXELSCOPE_EXCLUSIVE_GPU");
    EXPECT_EQ(inChild.output, texelscopeCommand(command).output);
}

TEST(Capture, OffersNoCuptiThatIsNewerThanTheDriver) {
    EXPECT_THAT(cuptiCandidates(12040), testing::AllOf(Not(IsEmpty()), Each(testing::EndsWith(".so.12"))));
    EXPECT_EQ(cuptiCandidates(13000).front(), "libcupti.so.13");
    EXPECT_THAT(cuptiCandidates(13000), Contains("libcupti.so.12"));
}

} // namespace texelscope::test
