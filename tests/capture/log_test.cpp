#include "capture/capture_report.hpp"
#include "support/testing.hpp"
#include "trace/trace_file.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

namespace texelscope::test {
namespace {

using LogEvent = nlohmann::json;

Capture decoded(const std::vector<LogEvent>& events) {
    const TemporaryFolder folder;
    std::filesystem::copy(dataFile("capture/zstd.fatbin"), folder.path());
    std::ofstream log(folder.path() / "1.jsonl");
    for (LogEvent event : events) {
        event["callers"] = LogEvent::array();
        log << event << '\n';
    }
    log.close();
    Capture capture = decodeCapture(folder.path());
    EXPECT_THAT(capture.problems, IsEmpty());
    return capture;
}

std::vector<std::string> looseFaults(const std::vector<LogEvent>& events) {
    return faultIds(findingsOf(decoded(events).faults));
}

/// Eight rows of 100 floats.
LogEvent pitchedSide(std::size_t pitch, std::size_t offset = 0) {
    return {{"kind", "Device"}, {"start", 4096}, {"bytes", 4096},  {"rowPitch", 512}, {"rowBytes", 400},
            {"rowsInSlice", 8}, {"rows", 8},     {"pitch", pitch}, {"offset", offset}};
}

LogEvent upload(const LogEvent& to, const Extent& box, int status = 0) {
    const bool isFlat = box[1] == 1;
    return {{"event", "call"},
            {"id", 0},
            {"call", isFlat ? "cudaMemcpy_v3020" : "cudaMemcpy2D_v3020"},
            {"status", status},
            {"transfer", {{"flat", isFlat}, {"box", box}, {"to", to}, {"from", {{"kind", "Host"}, {"pitch", 400}}}}}};
}

LogEvent launchWithNull(const char* kernel, int status = 0) {
    const std::vector<int> word(8);
    return {{"event", "launch"},
            {"id", 1},
            {"call", "cuLaunchKernel"},
            {"status", status},
            {"kernel", kernel},
            {"launch", 1},
            {"grid", {1, 1, 1}},
            {"block", {status == 0 ? 32 : 2048, 1, 1}},
            {"shared", 0},
            {"image", "zstd.fatbin"},
            {"arguments", {word, word, word}},
            {"words", {{{"parameter", 1}, {"offset", 0}, {"state", "null"}}}}};
}

const LogEvent loadedImage{{"event", "image"}, {"file", "zstd.fatbin"}};

} // namespace

TEST(Capture, AFailedCallWithNoScenarioSaysWhyItWasNotExamined) {
    const TemporaryFolder folder;
    const CapturedCall call{
        .call = "cudaMallocArray", .status = "cudaErrorInvalidValue", .failed = true, .remark = "it is sparse"};
    const Findings findings = saveCapture({.calls = {call}}, folder.path(), {}).at(0).findings;
    ASSERT_THAT(faultIds(findings), ElementsAre("cuda-error"));
    EXPECT_THAT(findings[0].message, HasSubstr("cudaErrorInvalidValue. The cause was not looked for: it is sparse"));
}

TEST(Capture, ALogBecomesDiagnosedScenarios) {
    const TemporaryFolder folder;
    const Capture capture = decodeCapture(dataFile("capture"));
    const std::vector<SavedCall> calls = saveCapture(capture, folder.path(), {});
    ASSERT_EQ(calls.size(), 4U);
    EXPECT_THAT(faultIds(calls[0].findings), ElementsAre("memory-freed", "fetch-function-mismatch", "all-zero"));
    EXPECT_EQ(calls[0].call.count, 2U);
    EXPECT_THAT(describe(calls[0].call), testing::EndsWith(", 2 times"));
    EXPECT_EQ(calls[0].lines, loadScenario(calls[0].file).lines);
    EXPECT_THAT(valuesOf(loadScenario(calls[0].file).scenario.data), ElementsAre(1, 2, 3, 4));
    // Its number stood in an argument, but the kernel never fetches through that one.
    EXPECT_THAT(faultIds(calls[1].findings), IsEmpty());
    EXPECT_NE(findingCalled(calls[1].findings, "fetch-assumed"), nullptr);
    EXPECT_THAT(faultIds(calls[2].findings), Contains("channel-invalid"));
    EXPECT_THAT(calls[3].call.remark, HasSubstr("block-compressed"));
    EXPECT_THAT(faultIds(findingsOf(capture.faults)), ElementsAre("handle-null"));
    EXPECT_THAT(capture.problems, ElementsAre(HasSubstr("line 12")));
    const Trace trace = loadTrace(folder.path());
    EXPECT_TRUE(trace.captured);
    EXPECT_EQ(trace.launches.size(), 3U);
    EXPECT_THAT(trace.findings, Contains(testing::Field(&Finding::id, FindingId::FetchFunctionMismatch)));
}

TEST(Capture, CopiesOfPitchedMemoryGetTheRulesOfACheck) {
    EXPECT_THAT(looseFaults({upload(pitchedSide(512), {400, 8, 1})}), IsEmpty());
    EXPECT_THAT(looseFaults({upload(pitchedSide(400), {400, 8, 1})}), ElementsAre("copy-pitch-mismatch"));
    EXPECT_THAT(looseFaults({upload(pitchedSide(0), {3200, 1, 1})}), ElementsAre("copy-pitch-mismatch"));
    EXPECT_THAT(looseFaults({upload(pitchedSide(512), {100, 8, 1})}), ElementsAre("copy-extent-mismatch"));
    // The first of four strips.
    EXPECT_THAT(looseFaults({upload(pitchedSide(512), {100, 8, 1}), upload(pitchedSide(512, 100), {100, 8, 1})}),
                IsEmpty());
}

TEST(Capture, AFailedCopyOrLaunchGetsItsCause) {
    EXPECT_THAT(looseFaults({upload(pitchedSide(512), {400, 9, 1}, 1)}), ElementsAre("out-of-bounds"));
    EXPECT_THAT(looseFaults({upload({{"kind", "Host"}, {"saidOnDevice", true}}, {400, 1, 1}, 1)}),
                ElementsAre("host-pointer-on-device"));
    EXPECT_THAT(looseFaults({loadedImage, launchWithNull("byCoordinate", 1)}), ElementsAre("launch-invalid"));
}

TEST(Capture, ALaunchInAGraphCountsOnlyOnceAGraphRuns) {
    LogEvent launch = launchWithNull("byCoordinate");
    launch["inGraph"] = true;
    EXPECT_THAT(looseFaults({loadedImage, launch}), IsEmpty());
    EXPECT_THAT(looseFaults({loadedImage, launch, {{"event", "graph"}}}), ElementsAre("handle-null"));
}

TEST(Capture, AKernelWithNoPtxIsNamedWithTheFlagThatAddsIt) {
    const LogEvent texture =
        LogEvent::parse(R"({"event": "call", "id": 0, "call": "cuTexObjectCreate", "status": 0, "listed": true,
        "resource": {"type": "array", "size": [4, 4, 0], "flags": 0, "bits": [8, 0, 0, 0], "kind": 1}})");
    const Capture capture = decoded({texture, launchWithNull("unseen")});
    EXPECT_THAT(capture.faults, IsEmpty());
    EXPECT_THAT(missingPtxFinding(capture).value().message,
                testing::AllOf(HasSubstr("unseen"), HasSubstr("-arch=sm_90")));
}

} // namespace texelscope::test
