#include "base/limits.hpp"
#include "support/testing.hpp"

namespace texelscope::test {

/// Bytes under a linear filter: one fix keeps the blend but rescales it, and another gives the blend up.
class FixCommand : public testing::Test {
protected:
    static constexpr std::string_view filteredBytes = "[data]\ntype = 'uint8'\nvalues = [0, 100, 200, 250]\n"
                                                      "[texture]\nfilterMode = 'linear'\naddressMode = 'clamp'\n"
                                                      "[fetch]\nfunction = 'tex1D'\npoints = [0.75, 1.25, 2.3]\n";

    Finished fix(std::string_view scenario, std::vector<std::string> arguments = {}) {
        const std::filesystem::path input = folder_.path() / "in.toml";
        writeFileAtomically(input, scenario);
        arguments.insert(arguments.end(), {input.string(), "-o", output().string()});
        arguments.insert(arguments.begin(), "fix");
        return texelscopeCommand(arguments);
    }
    [[nodiscard]] std::filesystem::path output() const { return folder_.path() / "out.toml"; }
    [[nodiscard]] std::string written() const { return readFile(output(), limits::mebibyte); }

private:
    TemporaryFolder folder_;
};

TEST_F(FixCommand, KeepsTheFilterUnaskedAndSaysWhatElseToDo) {
    const Finished fixed = fix(filteredBytes);
    EXPECT_EQ(fixed.exitCode, 0) << fixed.output;
    EXPECT_THAT(fixed.output, testing::ContainsRegex("fixed: [^\n]*255"));
    EXPECT_EQ(parse(written()).texture.filterMode, FilterMode::Linear);
}

TEST_F(FixCommand, RefusesAChoiceThatNamesNoFixAndWritesNothing) {
    for (const auto& [choice, why] : {std::pair{"filter-needs-float=9", "has only"},
                                      {"filter-needs-float=0", "counted from 1"},
                                      {"filter-needs-float=x", "counted from 1"},
                                      {"filter-need-float", "the nearest is filter-needs-float"},
                                      {"shared-race", "no such finding"}}) {
        const Finished refused = fix(filteredBytes, {"--choose", choice});
        EXPECT_EQ(refused.exitCode, 2) << choice;
        EXPECT_THAT(refused.output, HasSubstr(why));
        EXPECT_FALSE(std::filesystem::exists(output()));
    }
}

TEST_F(FixCommand, WritesASoundScenarioAsItWas) {
    const std::string sound = "version = 1\n# mine\n[data]\nvalues = [1, 2]\n[fetch]\npoints = [0.5, 1.5]\n";
    EXPECT_THAT(fix(sound).output, HasSubstr("nothing to fix"));
    EXPECT_EQ(written(), sound);
}

} // namespace texelscope::test
