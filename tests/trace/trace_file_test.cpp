#include "support/testing.hpp"
#include "trace/rules/diagnosis.hpp"
#include "trace/trace_file.hpp"

#include <fstream>

namespace texelscope::test {

TEST(TraceFile, VersionOneOpensWholeAndSavesTheSame) {
    const Trace trace = loadTrace(dataFile("trace"));
    EXPECT_EQ(trace.sites.at(0).count, 11U);
    const Findings findings = diagnoseTrace(trace);
    EXPECT_EQ(findings.at(0).id, FindingId::ChannelUnset);
    const TemporaryFolder folder;
    saveTrace(trace, folder.path());
    const Trace again = loadTrace(folder.path());
    EXPECT_TRUE(std::tie(again.calls, again.allocations, again.copies, again.launches, again.textures, again.sites,
                         again.contents) == std::tie(trace.calls, trace.allocations, trace.copies, trace.launches,
                                                     trace.textures, trace.sites, trace.contents));
    const auto summaries = [](const Findings& all) {
        std::vector<std::tuple<FindingId, Severity, SourceLine, std::string>> summary;
        for (const Finding& finding : all)
            summary.emplace_back(finding.id, finding.severity, finding.place.line(), finding.message);
        return summary;
    };
    EXPECT_EQ(summaries(diagnoseTrace(again)), summaries(findings));
}

TEST(TraceFile, DamageIsNamed) {
    const std::string whole = fixture("trace/trace.json");
    const auto errorWith = [&](std::string_view old, std::string_view replacement) {
        const TemporaryFolder folder;
        std::filesystem::copy(dataFile("trace"), folder.path());
        std::ofstream(folder.path() / traceFileName)
            << std::string(whole).replace(whole.find(old), old.size(), replacement);
        return errorOf([&] { loadTrace(folder.path()); });
    };
    EXPECT_THAT(errorWith("\"version\": 1", "\"version\": 2"), HasSubstr("has version 2"));
    EXPECT_THAT(errorWith("\"kept\": 11", "\"kept\": 12"), HasSubstr("fetches.bin is cut short"));
    EXPECT_THAT(errorWith("\"texture\": 0", "\"texture\": 5"), HasSubstr("texture that is not listed"));
    EXPECT_THAT(errorWith("\"tex1D\"", "\"tex9D\""), HasSubstr("\"function\" must be"));
    EXPECT_THAT(errorWith("\"count\": 11", "\"count\": -1"), HasSubstr("\"count\" must be"));
    EXPECT_THAT(errorWith("{", "["), HasSubstr("not valid JSON"));
}

} // namespace texelscope::test
