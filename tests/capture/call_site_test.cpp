#include "base/files.hpp"
#include "base/limits.hpp"
#include "capture/call_site.hpp"
#include "support/testing.hpp"

#include <cstring>
#include <elf.h>
#include <fstream>
#include <sstream>
#include <sys/stat.h>

namespace texelscope::test {
namespace {

using testing::EndsWith;
using testing::FieldsAre;

/// Where tests/programs/call_site_subject.cpp says that it makes its call.
struct ReportedCall {
    std::uint32_t line = 0;
    std::uint64_t address = 0;
    std::string module;
};

ReportedCall callReportedBy(const std::string& build) {
    std::istringstream output(execute({builtProgram("call_site_" + build).string()}).output);
    ReportedCall call;
    std::getline(output >> call.line >> call.address >> std::ws, call.module);
    return call;
}

CallSite quietCallSiteAt(const std::filesystem::path& module, std::uint64_t address) {
    testing::internal::CaptureStderr();
    const std::vector<CallSite> sites = callSitesAt(module, std::array{address}).at(0);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    return sites.empty() ? CallSite() : sites.back();
}

template <class T> T elfPartAt(const std::string& program, std::size_t offset) {
    T part{};
    std::memcpy(&part, &program[offset], sizeof part);
    return part;
}

} // namespace

TEST(CallSite, HasFunctionFileAndLineInProgramsAndLibraries) {
    for (const char* build : {"pie", "no_pie", "library"}) {
        const ReportedCall call = callReportedBy(build);
        EXPECT_THAT(quietCallSiteAt(call.module, call.address),
                    FieldsAre("reportOwnCallSite()", EndsWith("/programs/call_site_subject.cpp"), call.line))
            << build;
    }
}

TEST(CallSite, HasOnlyTheFunctionWithoutDebugInformationAndNothingOnceStripped) {
    const ReportedCall plain = callReportedBy("no_debug");
    EXPECT_THAT(quietCallSiteAt(plain.module, plain.address), FieldsAre("reportOwnCallSite()", "", 0));
    const ReportedCall stripped = callReportedBy("stripped");
    EXPECT_THAT(quietCallSiteAt(stripped.module, stripped.address), FieldsAre("", "", 0));
}

TEST(CallSite, IsEmptyForWhatIsNotAProgram) {
    const TemporaryFolder folder;
    ASSERT_EQ(::mkfifo((folder.path() / "pipe").c_str(), 0600), 0);
    std::ofstream(folder.path() / "text") << "not a program";
    for (const char* name : {"missing", ".", "pipe", "text"})
        EXPECT_THAT(quietCallSiteAt(folder.path() / name, 0x1000), FieldsAre("", "", 0)) << name;
    EXPECT_THAT(quietCallSiteAt("", 0x1000), FieldsAre("", "", 0));
}

TEST(CallSite, FollowsAFileThatIsRebuiltOrDamaged) {
    const TemporaryFolder folder;
    const auto siteIn = [&](const std::string& program, std::uint64_t address) {
        std::ofstream(folder.path() / "program", std::ios::binary) << program;
        return quietCallSiteAt(folder.path() / "program", address);
    };
    const ReportedCall earlier = callReportedBy("no_pie");
    EXPECT_EQ(siteIn(readFile(earlier.module, limits::dataBytes), earlier.address).line, earlier.line);
    const ReportedCall call = callReportedBy("pie");
    const std::string program = readFile(call.module, limits::dataBytes);
    EXPECT_EQ(siteIn(program, call.address).line, call.line);
    EXPECT_THAT(siteIn(program.substr(0, program.size() / 2), call.address), FieldsAre("", "", 0));

    // Each section in turn is overwritten, and then claims to be endless.
    const auto header = elfPartAt<Elf64_Ehdr>(program, 0);
    for (std::size_t index = 0; index < header.e_shnum; ++index) {
        const std::size_t at = header.e_shoff + index * sizeof(Elf64_Shdr);
        const auto section = elfPartAt<Elf64_Shdr>(program, at);
        if (section.sh_type == SHT_NOBITS) continue;
        siteIn(std::string(program).replace(section.sh_offset, section.sh_size, section.sh_size, '\x7F'), call.address);
        const std::string endless(sizeof section.sh_size, '\xFF');
        EXPECT_THAT(siteIn(std::string(program).replace(at + offsetof(Elf64_Shdr, sh_size), endless.size(), endless),
                           call.address),
                    FieldsAre("", "", 0));
    }
}

TEST(CallSite, TellsCudasOwnNamesFromAUsers) {
    for (const char* name : {"/lib/libcuda.so.1", "libcudart.so.12.9.79", "libcudart-9335f6a2.so.12", "libcupti.so.13",
                             "libtexelscope-capture.so"})
        EXPECT_TRUE(isCudaModule(name)) << name;
    for (const char* name : {"libcuda_kernels.so", "libcudasift.so", "libcudart_helpers.so", "libcuda.so.1/app"})
        EXPECT_FALSE(isCudaModule(name)) << name;

    for (const char* name :
         {"cudaMallocPitch", "cudaError cudaMallocPitch<float>(float**)", "__cudart1234", "libcudart_static_1a2b"})
        EXPECT_TRUE(isCudaPlumbing({name}, "cudaMallocPitch")) << name;
    for (const char* name : {"cudaSetupTextures()", "cudaMallocPitchChecked(int)", "main", ""})
        EXPECT_FALSE(isCudaPlumbing({name}, "cudaMallocPitch")) << name;
    EXPECT_TRUE(isCudaPlumbing({"void blur<3>(float*)"}, "void blur<3>(float*)"));
    EXPECT_FALSE(isCudaPlumbing({"(anonymous namespace)::run()"}, "(anonymous namespace)::blur(float*)"));
}

TEST(CallSite, DemanglesOnlyMangledNames) {
    EXPECT_EQ(demangled("_Z11readByIndexyPf"), "readByIndex(unsigned long long, float*)");
    EXPECT_EQ(demangled("f"), "f");
    EXPECT_EQ(demangled("_Z"), "_Z");
}

} // namespace texelscope::test
