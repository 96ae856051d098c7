#include "support/checking.hpp"
#include "support/driver.hpp"
#include "workspace/program/program_document.hpp"

namespace texelscope::test {
namespace {

/// A window with a program that counts its runs in a file, and whose texels depend on that count.
class ProgramFilesWindow : public testing::Test {
protected:
    void SetUp() override {
        SKIP_WITHOUT_RUNTIME();
        SKIP_WITHOUT_SCRATCH_LAYER();
    }

    void open(Driver& user) {
        session(user).options().folder = folder.path();
        user.click("Run this program");
    }

    std::string addProgram(std::string_view right, std::string_view wrong) {
        const std::string counting = withReplaced(fixture("programs/sound-image.cu"), "    float *rows", R"(
    FILE* log = fopen("run.log", "a");
    pixels[0] = ftell(log);
    fputs("+", log);
    fclose(log);
    float *rows)");
        return folder.add("a.cu", withReplaced(counting, right, wrong));
    }

    static ProgramDocument& session(Driver& user) { return *user.workspace().program(); }
    std::string runs() { return folder.contents()["run.log"]; }

    ProgramFolder folder;
};

TEST_F(ProgramFilesWindow, OnlyRunAndSaveChangeFiles) {
    Driver user(addProgram("x + 0.5f, y + 0.5f", "x, y"));
    open(user);
    user.click("patch.apply");
    EXPECT_TRUE(Driver::shows("program.sound"));
    EXPECT_TRUE(Driver::shows("program.unkept"));
    user.click("Undo##program");
    user.click("patch.apply");
    EXPECT_EQ(runs(), "+");
    user.click("Save");
    EXPECT_EQ(runs(), "++");
    EXPECT_FALSE(Driver::shows("program.unkept"));
}

TEST_F(ProgramFilesWindow, ALiveDescriptorIsComparedWithARunOnTheSameFiles) {
    Driver user(addProgram("", ""));
    open(user);
    const auto changesNothing = [&] {
        return session(user).latest()->result.run->output == session(user).earlier()->result.run->output;
    };
    // On texel centres the filter makes no difference.
    user.click("live.Filter=point");
    EXPECT_TRUE(changesNothing());
    EXPECT_EQ(runs(), "+");
    user.click("Run");
    EXPECT_TRUE(changesNothing());
    user.click("Write into source");
    EXPECT_EQ(runs(), "++");
}

TEST_F(ProgramFilesWindow, WithNoScratchLayerItAsksFirst) {
    const std::string file = addProgram("tex2D<float>", "tex2D<int>");
    withoutNamespaces([&] {
        Driver user(file);
        open(user);
        EXPECT_FALSE(Driver::shows("patch.apply"));
        user.click("live.Filter=point");
        user.click("Look for a patch...");
        user.click("Keep my files safe");
        EXPECT_EQ(runs(), "+");
        user.click("Change these live...");
        user.click("Allow them");
        EXPECT_NE(runs(), "+");
    });
}

TEST_F(ProgramFilesWindow, AChoiceShowsWhatItCostsAndAppliesOnAClick) {
    Driver user(addProgram("x + 0.5f, y + 0.5f", "x, y + 0.5f"));
    open(user);
    EXPECT_FALSE(Driver::shows("patch.apply"));
    EXPECT_THAT(Driver::textOf("choice.1.caution"), HasSubstr("staggered"));
    EXPECT_THAT(Driver::textOf("choice.1.effect"), HasSubstr("It prints"));
    user.click("choice.1.apply");
    EXPECT_TRUE(Driver::shows("program.sound"));
}

} // namespace
} // namespace texelscope::test
