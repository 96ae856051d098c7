#include "cli/program_report.hpp"
#include "release/comparison.hpp"
#include "trace/rules/diagnosis.hpp"
#include "trace/scenarios.hpp"
#include "trace/trace_file.hpp"

namespace texelscope::test::release {
namespace {

constexpr std::array releasedTraces{"kernels", "copies", "textures", "captured"};

// No command prints or copies a saved trace, so these two go through the library.

/// What the window lists for a trace's folder, in the form of `check --json`.
Json reportOfTrace(const std::filesystem::path& folder) {
    CheckResult opened{.trace = loadTrace(folder)};
    opened.findings = diagnoseTrace(opened.trace);
    return Json::parse(checkJson(opened, {}).dump());
}

void saveTraceAgain(const std::filesystem::path& from, const std::filesystem::path& to) {
    saveWithScenarios(loadTrace(from), to);
}

} // namespace

TEST(Release, ASavedTraceReportsEachFinding) {
    for (const std::string name : releasedTraces) {
        const std::filesystem::path traces = secondRelease("traces");
        expectKept(jsonIn(traces / (name + ".json")), reportOfTrace(traces / name), name, wordingAnd());
    }
}

TEST(Release, ASavedTraceKeepsItsEventsFetchesAndContents) {
    for (const char* name : releasedTraces) {
        const std::filesystem::path released = secondRelease("traces") / name;
        const TemporaryFolder today;
        saveTraceAgain(released, today.path());

        Json events = jsonIn(released / "trace.json");
        // Findings are held as they are reported, however a later version stores them.
        events.erase("findings");
        expectKept(events, jsonIn(today.path() / "trace.json"), name, {"version", "arguments"});
        for (const std::filesystem::path& file : filesIn(released, ".bin")) {
            // A capture's other data files belong to its scenarios.
            if (file.stem().string().ends_with("-texture")) continue;
            EXPECT_EQ(contentOf(today.path() / file.filename()), contentOf(file)) << file;
        }
    }
}

TEST(Release, ASavedTraceYieldsEachSitesScenario) {
    const std::filesystem::path released = secondRelease("traces/textures");
    const TemporaryFolder today;
    saveTraceAgain(released, today.path());
    const std::vector<std::filesystem::path> scenarios = filesIn(released, ".toml");
    ASSERT_EQ(scenarios.size(), 5U);
    for (const std::filesystem::path& file : scenarios)
        expectKept(tomlAsJson(contentOf(file)), tomlAsJson(contentOf(today.path() / file.filename())), file.string(),
                   {"version", "title", "notes"});
}

} // namespace texelscope::test::release
