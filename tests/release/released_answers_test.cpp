#include "codegen/nvrtc.hpp"
#include "release/comparison.hpp"

#include <map>

namespace texelscope::test::release {
namespace {

/// The recorded answer for `file`, with the values that corrections.json states in place of the wrong ones.
Json corrected(Json answer, const std::string& file) {
    static const Json corrections = jsonIn(firstRelease("corrections.json"));
    for (const Json& correction : corrections) {
        if (!correction.at("files").get<Keys>().contains(file)) continue;
        const auto ids = correction.at("ids").get<Keys>();
        for (Json& finding : answer.at("findings")) {
            if (ids.contains(finding.at("id").get<std::string>())) finding.update(correction.at("corrected"));
        }
    }
    return answer;
}

Json expectedAnswer(const Json& row) {
    const Json& recorded = row.at("answer");
    Json answer = corrected(recorded, recorded.at("file").get<std::string>());
    // Only NVRTC can fail a compilation.
    if (answer.contains("compiler_log") && !nvrtcIsAvailable()) {
        answer.erase("status");
        answer.erase("failed_call");
    }
    return answer;
}

/// One `run` for each exit code, since it exits with the worst of its files'.
void replayAnswers(const std::vector<Json>& rows, const std::filesystem::path& folder, const Keys& mayChange) {
    std::map<int, std::vector<Json>> answersByExitCode;
    for (const Json& row : rows) {
        Json& answer = answersByExitCode[row.at("exit_code").get<int>()].emplace_back(expectedAnswer(row));
        answer["file"] = (folder / answer.at("file").get<std::string>()).string();
    }
    for (const auto& [exitCode, answers] : answersByExitCode) {
        Arguments call{"run", "--backend", "cpu", "--json"};
        for (const Json& answer : answers) call.push_back(answer.at("file").get<std::string>());
        const Finished run = runHeadless(call);
        EXPECT_EQ(run.exitCode, exitCode);
        const std::vector<Json> today = jsonLinesIn(run.output);
        ASSERT_EQ(today.size(), answers.size()) << run.output;
        for (std::size_t i = 0; i < answers.size(); ++i)
            expectKept(answers[i], today[i], answers[i].at("file").get<std::string>(), mayChange);
    }
}

} // namespace

TEST(Release, PresetsAreListedAndAnswerAsBefore) {
    const std::vector<Json> rows = rowsIn(firstRelease("answers/presets.jsonl"));
    ASSERT_EQ(rows.size(), 70U);
    const Finished listed = runHeadless({"presets"});
    EXPECT_EQ(listed.exitCode, 0);
    const std::string lines = "\n" + listed.output;
    for (const Json& row : rows)
        EXPECT_THAT(lines, HasSubstr("\n" + row.at("answer").at("file").get<std::string>() + " "));
    // A preset's text is today's.
    replayAnswers(rows, {}, wordingAnd({"line"}));
}

TEST(Release, SavedHandWrittenAndCapturedFilesAnswerAsBefore) {
    const std::vector<Json> rows = rowsIn(firstRelease("answers/files.jsonl"));
    ASSERT_EQ(rows.size(), 116U);
    replayAnswers(rows, firstRelease({}), wordingAnd());
}

TEST(Release, FixMendsEachPresetAsBefore) {
    const TemporaryFolder folder;
    std::vector<Json> rows = rowsIn(firstRelease("answers/fixed.jsonl"));
    ASSERT_EQ(rows.size(), 70U);
    for (const Json& row : rows) {
        const auto name = row.at("preset").get<std::string>();
        const Finished fix = runHeadless({"fix", "preset:" + name, "-o", (folder.path() / (name + ".toml")).string()});
        EXPECT_EQ(fix.exitCode, row.at("fix_exit_code").get<int>()) << name << ": " << fix.output;
    }
    // Version 0.1 mended these by changing what their fetches ask for, unasked. cd3658d's answers hold for them.
    std::erase_if(rows, [](const Json& row) {
        return row.at("preset") == "mistake-all-zero" || row.at("preset") == "mistake-all-constant";
    });
    // Today's writer laid these files out.
    replayAnswers(rows, folder.path(), wordingAnd({"line"}));
}

TEST(Release, ExportWritesEachPreset) {
    const TemporaryFolder folder;
    for (const Json& row : rowsIn(firstRelease("answers/fixed.jsonl"))) {
        const auto name = row.at("preset").get<std::string>();
        const std::filesystem::path program = folder.path() / (name + ".cu");
        const Finished exported = runHeadless({"export", "preset:" + name, "-o", program.string()});
        EXPECT_EQ(exported.exitCode, row.at("export_exit_code").get<int>()) << name << ": " << exported.output;
        EXPECT_EQ(std::filesystem::exists(program), exported.exitCode == 0) << name;
    }
}

TEST(Release, SamplesAreSavedAsBefore) {
    const TemporaryFolder folder;
    for (const auto& [scenario, samples] : {std::pair{"hand-written/grid-scalars.toml", "grid.csv"},
                                            {"hand-written/grid-scalars.toml", "grid.npy"},
                                            {"scenarios/npy.toml", "points.csv"},
                                            {"scenarios/npy.toml", "points.npy"}}) {
        const std::filesystem::path saved = folder.path() / samples;
        const Finished run = runHeadless({"run", firstRelease(scenario).string(), "--samples", saved.string()});
        ASSERT_EQ(run.exitCode, 0) << run.output;
        EXPECT_EQ(contentOf(saved), contentOf(firstRelease("samples") / samples)) << samples;
    }
}

TEST(Gpu, CaptureReportsAsReleased) {
    SKIP_WITHOUT_GPU();
    const std::map<std::string, int> exitCodes{{"founding", 1}, {"image", 0}, {"bits", 1},
                                               {"copy", 1},     {"type", 1},  {"compressed", 0}};
    for (const auto& [name, exitCode] : exitCodes) {
        const TemporaryFolder scratch;
        const std::filesystem::path folder = std::filesystem::canonical(scratch.path());
        const Finished capture = texelscopeCommand(
            {"capture", "--json", "-o", folder.string(), "--", builtProgram("capture_subject").string(), name});
        EXPECT_EQ(capture.exitCode, exitCode) << name;
        const std::vector<Json> reports = jsonLinesIn(capture.output);
        ASSERT_EQ(reports.size(), 1U) << capture.output;

        Json released = jsonIn(firstRelease("captures") / (name + ".json"));
        for (Json& texture : released.at("textures")) {
            if (texture.at("file").is_null()) continue;
            const std::filesystem::path file = folder / texture.at("file").get<std::string>();
            EXPECT_TRUE(std::filesystem::exists(file)) << file;
            texture = corrected(texture, (std::filesystem::path("captures") / name / file.filename()).string());
            texture["file"] = file.string();
        }
        // A site holds an address in the subject, and a line is one of a file that today's writer laid out.
        expectKept(released, reports[0], name, wordingAnd({"site", "line"}));
    }
}

TEST(Gpu, LabsAnswerAsReleased) {
    SKIP_WITHOUT_GPU();
    for (const Json& row : rowsIn(firstRelease("answers/gpu-labs.jsonl"))) {
        const Json& released = row.at("answer");
        const Finished run =
            texelscopeCommand({"run", "--backend", "cuda", "--json", released.at("file").get<std::string>()});
        EXPECT_EQ(run.exitCode, 0);
        const std::vector<Json> today = jsonLinesIn(run.output);
        ASSERT_EQ(today.size(), 1U) << run.output;
        expectKept(released, today[0], released.at("file").get<std::string>(),
                   wordingAnd({"device", "milliseconds", "local_bytes"}));
    }
}

TEST(Gpu, CheckAnswersWithTheKeysThatTheReleasesManualNames) {
    SKIP_WITHOUT_GPU();
    if (nvcc().empty()) GTEST_SKIP() << "needs nvcc";
    const TemporaryFolder folder;
    const std::filesystem::path source = folder.path() / "a.cu";
    writeFileAtomically(source, "#include <cstdio>\n__global__ void greet() { printf(\"hello\"); }\n"
                                "int main() { greet<<<1, 1>>>(); cudaDeviceSynchronize(); return 3; }\n");
    const Finished check =
        execute({builtProgram("texelscope").string(), "check", "--json", "--backend", "cuda", source.string()},
                {"CUDACXX=" + nvcc().string()});
    const Json released{{"verdict", "same"}, {"message", ""}, {"exit_code", 3}, {"output", "hello"}};
    expectKept(released, Json::parse(check.output).at("gpu"), "gpu", wordingAnd());
}

} // namespace texelscope::test::release
