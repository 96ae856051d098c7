#include "support/checking.hpp"

namespace texelscope::test {
namespace {

std::string testNameOf(const testing::TestParamInfo<const char*>& info) {
    std::string name = info.param;
    std::ranges::replace(name, '-', '_');
    std::ranges::replace(name, '/', '_');
    return name;
}

CheckResult checkExample(std::string_view name, std::vector<std::string> definitions = {}) {
    return checkSource(exampleProgram(name), {.build = {.definitions = std::move(definitions)}});
}

std::vector<std::string> idsOfFaults(const CheckResult& result) {
    std::vector<std::string> ids;
    for (const std::string& fault : faultsOf(result)) ids.push_back(fault.substr(fault.find(' ') + 1));
    return ids;
}

} // namespace

class RecordedProgram : public testing::TestWithParam<const char*> {
protected:
    static CheckResult checkAgainstRecording() {
        const std::filesystem::path source = sourceRoot() / fmt::format("tests/data/programs/{}.cu", GetParam());
        CheckResult result = checkProgram({.build = {.files = {source.string()}}});
        EXPECT_EQ(result.run ? result.run->output : result.findings[0].message,
                  fixture(fmt::format("programs/{}.txt", GetParam())));
        return result;
    }
};

TEST_P(RecordedProgram, PrintsWhatTheGpuPrinted) {
    SKIP_WITHOUT_RUNTIME();
    EXPECT_THAT(faultsOf(checkAgainstRecording()), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Check, RecordedProgram,
                         testing::Values("language", "intrinsics", "borders", "corners", "orders", "host-and-device",
                                         "api/layouts", "edges/atomics", "edges/float_intrinsics", "edges/halves",
                                         "edges/integer_intrinsics", "edges/maths", "edges/warps", "lockstep/repeats"),
                         testNameOf);

/// These make mistakes on purpose.
class RecordedMistakes : public RecordedProgram {};

TEST_P(RecordedMistakes, PrintsWhatTheGpuPrinted) {
    SKIP_WITHOUT_RUNTIME();
    checkAgainstRecording();
}

INSTANTIATE_TEST_SUITE_P(Check, RecordedMistakes,
                         testing::Values("calls", "copies", "kernel-calls", "printing", "edges/operators",
                                         "api/attach-calls", "api/device-calls", "api/managed-calls",
                                         "api/memory-calls", "api/mixed-calls", "api/null-results", "api/occupancy",
                                         "api/properties", "api/reset", "api/stream-calls", "api/texture-calls"),
                         testNameOf);

class MarkedProgram : public testing::TestWithParam<const char*> {};

TEST_P(MarkedProgram, HasItsMarkedFindingsAndNoOthers) {
    SKIP_WITHOUT_RUNTIME();
    const std::string source = fixture(fmt::format("programs/marked/{}.cu", GetParam()));
    EXPECT_EQ(faultsOf(checkSource(source)), markedFaults(source));
}

INSTANTIATE_TEST_SUITE_P(Check, MarkedProgram,
                         testing::Values("copies", "kernels", "too-few-threads", "faults", "textures", "sound", "host",
                                         "host-loops", "races", "waits", "variables"),
                         testNameOf);

class FoundingProgram : public testing::TestWithParam<const char*> {};

TEST_P(FoundingProgram, OnceFixedPrintsWhatTheGpuPrinted) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult result = checkExample(GetParam(), {"FIXED"});
    ASSERT_THAT(faultsOf(result), IsEmpty());
    EXPECT_EQ(result.run->output, fixture(fmt::format("programs/{}.txt", GetParam())));
}

INSTANTIATE_TEST_SUITE_P(Check, FoundingProgram,
                         testing::Values("1-all-zeros", "2-three-images", "3-texture-table", "4-pitched-matrix",
                                         "5-shared-floats"),
                         testNameOf);

TEST(FoundingMistakes, AllZerosGetsEveryCauseAtOnce) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult result = checkExample("1-all-zeros");
    EXPECT_EQ(result.run->output, "0 0 0 0 0 0 0 0 0 0 \n");
    EXPECT_EQ(result.findings[0].id, FindingId::ChannelUnset);
    EXPECT_THAT(idsOfFaults(result), testing::IsSupersetOf({"fetch-function-mismatch", "out-of-bounds"}));
    EXPECT_EQ(findingOf(result, "handle-null").cause, FindingId::ChannelUnset);
    const Culprits threads = *findingOf(result, "out-of-bounds").threads;
    EXPECT_EQ(threads, (Culprits{"square", {0, 0, 0}, {10, 0, 0}, 1, 1}));
    const auto firstRelatedLine = [&](std::string_view id) {
        return std::string(result.sources.textAt(findingOf(result, id).related.at(0).place.line()));
    };
    EXPECT_THAT(firstRelatedLine("out-of-bounds"), HasSubstr("if (i > n)"));
    EXPECT_THAT(firstRelatedLine("filter-ignored"), HasSubstr("settings.filterMode ="));
}

TEST(FoundingMistakes, ThreeImagesGetsTheCopyAndTheObjectForm) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult result = checkExample("2-three-images");
    EXPECT_THAT(idsOfFaults(result), testing::UnorderedElementsAre("copy-extent-mismatch", "coords-not-normalized"));
    const std::string form = findingOf(result, "texture-reference").advice;
    EXPECT_THAT(form, HasSubstr("tex3D<float>(tex, x, y, z)"));
    EXPECT_THAT(form, HasSubstr("desc.normalizedCoords = 1;"));
    EXPECT_THAT(faultsOf(checkSource("void make(cudaArray_t array) {\n" + form + "\n}\nint main() {}")), IsEmpty());
}

TEST(FoundingMistakes, TheTableAndTheMatrixAreOnTheHost) {
    SKIP_WITHOUT_RUNTIME();
    EXPECT_THAT(idsOfFaults(checkExample("3-texture-table")),
                testing::AllOf(Not(IsEmpty()), Each("host-pointer-on-device")));
    const CheckResult matrix = checkExample("4-pitched-matrix");
    EXPECT_THAT(matrix.findings[0].message, HasSubstr("pointers to the rows"));
}

TEST(FoundingMistakes, SharedFloatsGetsThePointersAndThenTheHazards) {
    SKIP_WITHOUT_RUNTIME();
    const CheckResult asked = checkExample("5-shared-floats");
    EXPECT_THAT(idsOfFaults(asked), ElementsAre("compile-error"));
    EXPECT_THAT(asked.findings[0].advice, HasSubstr("kernel's own type"));
    const CheckResult compiled = checkExample("5-shared-floats", {"FLOAT_POINTERS"});
    EXPECT_THAT(idsOfFaults(compiled), ElementsAre("shared-out-of-bounds", "shared-race"));
    EXPECT_EQ(findingOf(compiled, "dynamic-shared-unused").severity, Severity::Note);
}

} // namespace texelscope::test
