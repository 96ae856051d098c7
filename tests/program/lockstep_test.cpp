#include "support/checking.hpp"

#include <cstdlib>

namespace texelscope::test {
namespace {

std::string reportOf(const CheckResult& result) {
    if (!result.run) return result.findings.at(0).message;
    std::string report = result.run->output;
    for (const Finding& finding : result.findings)
        report += fmt::format("{}: {} ({} threads)\n", finding.place.line().line, finding.message,
                              finding.threads ? finding.threads->count : 0);
    return report;
}

CheckResult runThreadByThread(const CompiledProgram& program, const CheckOptions& options) {
    // NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs
    ::setenv("TEXELSCOPE_LOCKSTEP", "0", 1);
    CheckResult result = program.run(options);
    ::unsetenv("TEXELSCOPE_LOCKSTEP");
    // NOLINTEND(concurrency-mt-unsafe)
    return result;
}

CheckOptions optionsFor(const std::filesystem::path& source) {
    return {.build = {.files = {(sourceRoot() / source).string()}}};
}

} // namespace

TEST(Lockstep, RandomAccessesGiveWhatSingleThreadsDo) {
    SKIP_WITHOUT_RUNTIME();
    CheckOptions options = optionsFor("tests/data/programs/lockstep/random-accesses.cu");
    const CompiledProgram program(options);
    const std::size_t seeds = countFrom("TEXELSCOPE_LOCKSTEP_SEEDS", 200);
    std::size_t sound = 0;
    for (std::size_t seed = 0; seed < seeds; ++seed) {
        options.arguments = {std::to_string(seed)};
        options.threads = 1 + seed % 3;
        const CheckResult expected = runThreadByThread(program, options);
        ASSERT_EQ(reportOf(program.run(options)), reportOf(expected)) << "seed " << seed;
        sound += faultsOf(expected).empty() ? 1 : 0;
    }
    EXPECT_GT(sound, seeds / 5);
    EXPECT_LT(sound, seeds - seeds / 5);
}

TEST(Lockstep, RecordedProgramsGiveWhatSingleThreadsDo) {
    SKIP_WITHOUT_RUNTIME();
    for (const char* name :
         {"language", "intrinsics", "borders", "orders", "edges/atomics", "edges/halves", "edges/maths",
          "edges/operators", "edges/warps", "marked/races", "marked/sound", "marked/variables"}) {
        const CheckOptions options = optionsFor(fmt::format("tests/data/programs/{}.cu", name));
        const CompiledProgram program(options);
        EXPECT_EQ(reportOf(program.run(options)), reportOf(runThreadByThread(program, options))) << name;
    }
}

TEST(Lockstep, TheTimedKernelsGiveWhatSingleThreadsDo) {
    SKIP_WITHOUT_RUNTIME();
    const auto checksumOf = [](const CheckResult& result) {
        const std::string report = reportOf(result);
        return report.substr(report.find("checksum"));
    };
    for (const char* folder : {"bench/programs/kernels", "bench/programs/aside"}) {
        for (const auto& entry : std::filesystem::directory_iterator(sourceRoot() / folder)) {
            CheckOptions options = optionsFor(entry.path());
            options.arguments = {"small", "2"};
            const CompiledProgram program(options);
            const CheckResult result = program.run(options);
            EXPECT_THAT(faultsOf(result), IsEmpty()) << entry.path();
            EXPECT_EQ(checksumOf(result), checksumOf(runThreadByThread(program, options))) << entry.path();
        }
    }
}

} // namespace texelscope::test
