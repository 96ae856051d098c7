#include "base/limits.hpp"
#include "support/driver.hpp"

namespace texelscope::test {

TEST(Classroom, EveryLessonPlaysToItsEnd) {
    Driver user("preset:welcome");
    for (const Lesson& lesson : builtInLessons()) {
        user.click("menu.Lessons");
        user.click(lesson.title);
        if (Driver::shows("Discard")) user.click("Discard");
        for (const LessonStep& step : lesson.steps) {
            ASSERT_EQ(Driver::textOf("lesson.text"), step.text);
            if (!step.question.empty()) {
                EXPECT_FALSE(Driver::shows("result") || Driver::shows("lab.undefined") ||
                             Driver::shows("finding." + step.finding))
                    << step.text;
                user.press(ImGuiKey_PageDown);
            }
            EXPECT_TRUE(step.finding.empty() || Driver::shows("finding." + step.finding)) << step.text;
            EXPECT_TRUE(!step.highlight || Driver::shows(keyOf(*step.highlight))) << step.text;
            if (!step.goal.empty()) {
                EXPECT_EQ(Driver::textOf("lesson.goal"), "open") << step.text;
                user.click("Show me");
                EXPECT_EQ(Driver::textOf("lesson.goal"), "met") << step.text;
            }
            user.press(ImGuiKey_PageDown);
        }
    }
}

TEST(Classroom, ATeacherMakesALessonAndPresentsIt) {
    const TemporaryFolder folder;
    const std::string file = (folder.path() / "mine.toml").string();
    {
        Driver teacher("preset:mistake-half-texel-offset");
        teacher.click("menu.Lessons");
        teacher.click("Add current state as a step");
        teacher.replaceText("author.What this step says", "100% %s");
        teacher.click("Sample at texel centres");
        teacher.click("Make it this step's goal");
        teacher.click("Add current state as a step");
        teacher.click("Save lesson...");
        teacher.type(file);
        teacher.press(ImGuiKey_Enter);
    }
    Driver student(file);
    EXPECT_EQ(Driver::textOf("lesson.text"), "100% %s");
    EXPECT_EQ(Driver::textOf("lesson.goal"), "open");
    student.choose("texture.filterMode", "point");
    EXPECT_EQ(Driver::textOf("lesson.goal"), "met");

    const float height = Driver::find("lesson.text").area.GetHeight();
    student.press(ImGuiKey_F5);
    EXPECT_GT(Driver::find("lesson.text").area.GetHeight(), 1.4 * height);
    EXPECT_FALSE(Driver::shows("menu.File") || Driver::shows("pane.fetch"));
    student.press(ImGuiKey_RightArrow);
    EXPECT_EQ(Driver::textOf("lesson.step"), "1");
    student.press(ImGuiKey_Escape);
    EXPECT_TRUE(Driver::shows("menu.File"));
}

TEST(Classroom, AnUnsavedLessonAndScenarioOutliveTheirWindow) {
    const TemporaryFolder state;
    setenv("XDG_STATE_HOME", state.path().c_str(), 1);
    const WindowOptions keeping{.backend = BackendChoice::Cpu, .keepsWork = true};
    UnsavedWork unsaved;
    const auto isKeptOnce = [&] {
        std::error_code missing;
        const std::vector<std::filesystem::path> folders(std::filesystem::directory_iterator(stateFolder(), missing),
                                                         {});
        return folders.size() == 1 && recoverWork(folders[0]) == unsaved;
    };
    {
        Driver teacher("preset:texel-centres", keeping);
        teacher.click("menu.Lessons");
        teacher.click("Add current state as a step");
        teacher.replaceText("author.What this step says", "half written");
        teacher.choose("texture.filterMode", "point");
        unsaved = {.scenario = teacher.workspace().scenario(), .lesson = teacher.workspace().lesson.lesson};
        ASSERT_TRUE(eventually(isKeptOnce));
    }
    const std::filesystem::path abandoned = abandonedWork().at(0);
    Driver teacher("", keeping);
    teacher.click("Restore");
    EXPECT_EQ(teacher.workspace().lesson.step()->text, "half written");
    EXPECT_TRUE(teacher.workspace().scenario() == unsaved.scenario);
    EXPECT_TRUE(teacher.workspace().lesson.isModified() && teacher.workspace().document.isModified());
    ASSERT_TRUE(eventually([&] { return !std::filesystem::exists(abandoned); }));
    EXPECT_TRUE(isKeptOnce());
}

TEST(Classroom, LabChartsFollowTheirControls) {
    Driver user("preset:lab5-hazards");
    EXPECT_EQ(Driver::textOf("shared.access.9.10"), "R?");
    EXPECT_EQ(Driver::textOf("shared.access.0.1"), "R!");
    EXPECT_EQ(Driver::textOf("shared.out9"), "?");
    user.click("shared.barrierAfterRead.flag");
    EXPECT_EQ(Driver::textOf("shared.access.0.1"), "R");
    user.click("shared.phase=after barrier 2");
    EXPECT_EQ(Driver::textOf("shared.access.0.0"), "W");

    user.workspace().replace(Document(loadPreset("lab4-width")));
    user.studio().settle();
    user.click("pitched.2.0");
    EXPECT_THAT(Driver::textOf("pitched.landing"),
                HasSubstr("belongs at byte 1024; the kernel reads byte 96, which is padding"));
    user.choose("pitched.indexing", "pitch");
    EXPECT_EQ(Driver::textOf("pitched.2.0"), "30, -30");
}

TEST(Classroom, LargeLabsShowOnlyWhatIsInSight) {
    Driver user("preset:lab4-width");
    user.workspace().replace(Document(edited("lab4-width", "pitched = {element = 'byte', width = 720, height = 480}")));
    user.studio().settle();
    user.click("pitched.1.0");
    EXPECT_THAT(Driver::textOf("pitched.landing"),
                HasSubstr("belongs at byte 1024; the kernel reads byte 720, which is padding"));
    EXPECT_FALSE(Driver::shows("pitched.0.719"));

    user.workspace().replace(Document(edited("lab5-hazards", "shared = {threads = 1024, arraySize = 1024}")));
    user.studio().settle();
    EXPECT_FALSE(Driver::shows("shared.out1023"));
    user.clickAt(Driver::placeIn("shared.firstThread", 0.995F));
    EXPECT_EQ(Driver::textOf("shared.access.1023.1024"), "R?");
}

} // namespace texelscope::test
