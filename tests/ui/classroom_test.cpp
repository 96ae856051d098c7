#include "base/limits.hpp"
#include "support/driver.hpp"
#include "workspace/program/program_document.hpp"

namespace texelscope::test {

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
        teacher.click("Add as a new step");
        teacher.click("Save lesson");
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

TEST(Classroom, ALessonSurvivesReorderingBundlingAndAnotherFolder) {
    const TemporaryFolder handedOut;
    const std::string bundle = (handedOut.path() / "week.zip").string();
    const std::string page = (handedOut.path() / "week.html").string();
    Pose poseAsMade;
    {
        const TemporaryFolder own;
        std::filesystem::copy(dataFile("rgb.png"), own.path() / "photo.png");
        Driver teacher((own.path() / "photo.png").string());
        const auto chooseFile = [&](const std::string& file) {
            teacher.press(ImGuiMod_Ctrl | ImGuiKey_A);
            teacher.type(file);
            teacher.press(ImGuiKey_Enter);
        };
        teacher.click("tab.Values");
        teacher.click("menu.Lessons");
        teacher.click("Add current state as a step");
        teacher.replaceText("author.What this step says", "photo");
        teacher.press(ImGuiKey_Enter);
        teacher.type("<b>");

        teacher.workspace().replace(ScenarioDocument(loadPreset("tilted-plane")));
        teacher.studio().settle();
        teacher.drag(Driver::placeIn("space", 0.05F, 0.05F), Driver::placeIn("space", 0.2F, 0.1F));
        poseAsMade = teacher.scene().view.pose;
        teacher.click("Add as a new step");
        teacher.replaceText("author.What this step says", "volume");
        teacher.click("Make it this step's goal");
        EXPECT_TRUE(Driver::shows("author.goalHolds"));
        teacher.choose("shape", "layers");
        teacher.click("Make it this step's goal");
        EXPECT_FALSE(Driver::shows("author.goalHolds"));

        teacher.click("Duplicate");
        teacher.click("Compare");
        teacher.click("All four address modes");
        teacher.click("Keep in this step");
        teacher.replaceText("author.What this step says", "modes");
        teacher.drag(Driver::placeIn("step.card2"), Driver::placeIn("step.card0"));
        teacher.click("step.card1");
        teacher.click("Delete step");
        EXPECT_EQ(teacher.workspace().scenario().title, loadPreset("tilted-plane").title);
        teacher.press(ImGuiMod_Ctrl | ImGuiKey_Z);
        EXPECT_EQ(Driver::textOf("step.card1"), "photo\n<b>");
        EXPECT_TRUE(Driver::shows("step.thumbnail1"));

        teacher.press(ImGuiMod_Ctrl | ImGuiKey_S);
        teacher.type((own.path() / "mine.toml").string());
        teacher.press(ImGuiKey_Enter);
        EXPECT_FALSE(teacher.workspace().lesson.isModified());
        teacher.click("menu.Lessons");
        EXPECT_EQ(Driver::textOf("lesson.mine.toml"), "My lesson");
        EXPECT_TRUE(Driver::shows("My lesson")) << "the menu gives the title alone";
        teacher.click("Save as one file to hand out...");
        chooseFile(bundle);
        teacher.click("menu.Lessons");
        teacher.click("Save as a web page...");
        chooseFile(page);
        EXPECT_EQ(Driver::textOf("status.message"), "Saved " + page);
    }
    EXPECT_THAT(readFile(page, limits::documentBytes), HasSubstr("<p>photo\n&#60;b&#62;</p>"));
    Driver student(bundle);
    EXPECT_EQ(Driver::textOf("lesson.text"), "modes");
    EXPECT_TRUE(Driver::shows("compare.mirror"));
    student.press(ImGuiKey_PageDown);
    EXPECT_EQ(student.workspace().currentView().tab, Tab::Values);
    EXPECT_EQ(
        valuesOf(student.workspace().scenario().data),
        valuesOf(parse(fmt::format("data = {{files = '{}', convert = {{channels = 4}}}}", dataFile("rgb.png").string()))
                     .data));
    student.press(ImGuiKey_PageDown);
    EXPECT_TRUE(Driver::shows("space") && student.scene().view.pose == poseAsMade);
    EXPECT_EQ(Driver::textOf("lesson.goal"), "open");
    student.choose("shape", "layers");
    EXPECT_EQ(Driver::textOf("lesson.goal"), "met");
}

TEST(Classroom, TheEditorNoticesAChangedViewAndNoOther) {
    for (const char* lesson : {"lesson:filter-precision", "lesson:compressed", "lesson:mipmaps"}) {
        Driver teacher(lesson);
        teacher.click("Edit##lesson");
        for (const LessonStep& step : std::vector(teacher.workspace().lesson.lesson->steps)) {
            EXPECT_FALSE(Driver::shows("author.differs")) << step.text;
            teacher.press(ImGuiKey_PageDown);
        }
    }
    Driver teacher("preset:tilted-plane");
    teacher.click("menu.Lessons");
    teacher.click("Add current state as a step");
    EXPECT_FALSE(Driver::shows("author.differs"));
    teacher.drag(Driver::placeIn("space", 0.05F, 0.05F), Driver::placeIn("space", 0.2F, 0.1F));
    EXPECT_TRUE(Driver::shows("author.differs"));
    teacher.click("Keep in this step");
    EXPECT_TRUE(!Driver::shows("author.differs") && teacher.workspace().lesson.step()->scenario()->view.pose);
}

TEST(Classroom, AChangedStepCanBeStartedAgainAndIsNotDroppedWithTheEditor) {
    Driver teacher("preset:texel-centres");
    teacher.click("menu.Lessons");
    teacher.click("Add current state as a step");
    EXPECT_TRUE(Driver::shows("lesson.unsaved"));
    teacher.choose("texture.filterMode", "point");
    teacher.click("Edit##lesson");
    teacher.click("Keep them in the step");
    EXPECT_FALSE(teacher.workspace().lesson.authoring || Driver::shows("Start again"));
    teacher.choose("texture.filterMode", "linear");
    teacher.click("Start again");
    EXPECT_EQ(teacher.workspace().scenario().texture.filterMode, FilterMode::Point);
}

TEST(Classroom, EscapeKeepsWhatWasTypedInEachOfTheEditorsBoxes) {
    Driver teacher("preset:texel-centres");
    teacher.click("menu.Lessons");
    teacher.click("Add current state as a step");
    teacher.click("Make it this step's goal");
    for (const std::string box : {"Lesson title", "What this step says", "A question to predict", "Its answer",
                                  "Code to show", "The goal, in words"}) {
        teacher.click("author." + box);
        teacher.press(ImGuiMod_Ctrl | ImGuiKey_A);
        teacher.type("typed");
        teacher.press(ImGuiKey_Escape);
        EXPECT_EQ(ImGui::GetActiveID(), 0U) << box;
    }
    const LessonSession& session = teacher.workspace().lesson;
    const LessonStep step = *session.step();
    EXPECT_THAT((std::array{session.lesson->title, step.text, step.question, step.answer, step.code, step.goal}),
                testing::Each("typed"));
    teacher.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    EXPECT_EQ(session.step()->goal, "Make the result right.");
}

TEST(Classroom, PresentingFromTheEditorHidesTheAnswer) {
    Driver teacher("preset:texel-centres");
    teacher.click("menu.Lessons");
    teacher.click("Add current state as a step");
    teacher.replaceText("author.A question to predict", "What comes back?");
    teacher.press(ImGuiKey_Escape);
    teacher.workspace().lesson.revealed = true;
    teacher.press(ImGuiKey_F5);
    EXPECT_TRUE(teacher.studio().shell().window().presenting && teacher.workspace().lesson.hidesResult());
}

TEST(Classroom, AnUnsavedLessonMarksTheName) {
    Driver teacher("preset:texel-centres");
    const std::string name = Driver::textOf("document");
    teacher.click("menu.Lessons");
    teacher.click("Add current state as a step");
    EXPECT_EQ(Driver::textOf("document"), name + " *");
}

TEST(Classroom, AProgramsEditsOutliveTheirWindow) {
    const TemporaryFolder state;
    setenv("XDG_STATE_HOME", state.path().c_str(), 1);
    const WindowOptions keeping{.backend = BackendChoice::Cpu, .keepsWork = true};
    const std::string file = (state.path() / "a.cu").string();
    const std::string edited = "int main() {} // caf\xE9";
    writeFileAtomically(file, "int main() {}");
    {
        Driver student(file, keeping);
        student.workspace().program()->replaceTexts({{file, edited}});
        student.studio().settle();
        ASSERT_TRUE(eventually([] {
            std::error_code missing;
            const std::filesystem::directory_iterator first(stateFolder(), missing);
            return first != end(first) && recoverWork(*first).program;
        }));
    }
    Driver student("", keeping);
    EXPECT_THAT(Driver::textOf("prompt"), HasSubstr("changes to " + file));
    student.click("Restore");
    EXPECT_EQ(student.workspace().program()->text().texts().at(file), edited);
    EXPECT_FALSE(student.workspace().program()->isAgreed());
    student.press(ImGuiMod_Ctrl | ImGuiKey_S);
    EXPECT_EQ(readFile(file, limits::mebibyte), edited);
}

TEST(Classroom, AScenarioKeepsItsView) {
    const TemporaryFolder folder;
    const std::string file = (folder.path() / "a.toml").string();
    View kept;
    {
        Driver teacher("preset:volume");
        teacher.click("tab.Plot");
        teacher.click("plot.direction=z");
        teacher.wheel(Driver::placeIn("plot"), 3);
        teacher.press(ImGuiKey_RightBracket);
        teacher.wheel(Driver::placeIn("result", 0.4F), 2);
        teacher.clickAt(Driver::placeIn("result", 0.45F));
        kept = teacher.workspace().currentView();
        teacher.click("menu.File");
        teacher.click("Save the scenario with this view");
        teacher.type(file);
        teacher.press(ImGuiKey_Enter);
    }
    ASSERT_TRUE(kept.sample && kept.resultCamera && kept.plotRange && kept.plotAlong == 2U);
    Driver reader(file);
    EXPECT_EQ(writtenViewKeys(reader.workspace().currentView(), {}), writtenViewKeys(kept, {}));
}

TEST(Classroom, TermsAndTheHelpMenuOpenTheManual) {
    Driver user("lesson:all-zeros");
    user.hover(Driver::placeIn("link.glossary.md#texel"));
    EXPECT_THAT(Driver::textOf("tooltip"), HasSubstr("One element of a texture"));
    user.click("link.glossary.md#texel");
    EXPECT_NEAR(Driver::find("manual.texel").area.Min.y, Driver::find("manual").area.Min.y, 150);
    user.press(ImGuiKey_Escape);
    user.click("menu.Help");
    user.click("Manual");
    for (const std::string& page : manualPages()) {
        user.click("manual." + page);
        EXPECT_EQ(Driver::textOf("manual"), page);
    }
}

TEST(Classroom, AStepWhoseFileIsMissingSaysSoAndTheRestPlay) {
    const TemporaryFolder folder;
    writeFileAtomically(folder.path() / "a.toml",
                        "[[step]]\nscenario.data.files = 'gone.png'\n[[step]]\npreset = 'welcome'");
    Driver user((folder.path() / "a.toml").string());
    EXPECT_EQ(Driver::textOf("lesson.missing"), "gone.png");
    user.press(ImGuiKey_PageDown);
    EXPECT_TRUE(Driver::shows("result"));
    user.click("Edit##lesson");
    EXPECT_THAT(Driver::textOf("prompt"), HasSubstr("step 1 needs gone.png"));
}

TEST(Classroom, FullScreenTakesTheMonitorThatHoldsMostOfTheWindow) {
    const std::array<ImRect, 2> monitors{{{0, 0, 1920, 1080}, {1920, 0, 3200, 720}}};
    EXPECT_EQ(mostOverlapped(monitors, {1800, 100, 2600, 700}), 1U);
    EXPECT_EQ(mostOverlapped(monitors, {1200, 100, 2000, 700}), 0U);
    EXPECT_EQ(mostOverlapped(monitors, {5000, 100, 5100, 700}), 0U);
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
        unsaved = {.scenario = teacher.workspace().scenario(),
                   .lesson = teacher.workspace().lesson.lesson,
                   .lessonPlace = LessonPlace()};
        ASSERT_TRUE(eventually(isKeptOnce));
    }
    const std::filesystem::path abandoned = abandonedWork().at(0);
    Driver teacher("", keeping);
    teacher.click("Restore");
    EXPECT_EQ(teacher.workspace().lesson.step()->text, "half written");
    EXPECT_TRUE(teacher.workspace().scenario() == unsaved.scenario);
    EXPECT_TRUE(teacher.workspace().lesson.isModified() && teacher.workspace().scenarioDocument.isModified());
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

    user.workspace().replace(ScenarioDocument(loadPreset("lab4-width")));
    user.studio().settle();
    user.click("pitched.2.0");
    EXPECT_THAT(Driver::textOf("pitched.landing"),
                HasSubstr("belongs at byte 1024; the kernel reads byte 96, which is padding"));
    user.choose("pitched.indexing", "pitch");
    EXPECT_EQ(Driver::textOf("pitched.2.0"), "30, -30");
}

TEST(Classroom, LargeLabsShowOnlyWhatIsInSight) {
    Driver user("preset:lab4-width");
    user.workspace().replace(
        ScenarioDocument(edited("lab4-width", "pitched = {element = 'byte', width = 720, height = 480}")));
    user.studio().settle();
    user.click("pitched.1.0");
    EXPECT_THAT(Driver::textOf("pitched.landing"),
                HasSubstr("belongs at byte 1024; the kernel reads byte 720, which is padding"));
    EXPECT_FALSE(Driver::shows("pitched.0.719"));

    user.workspace().replace(ScenarioDocument(edited("lab5-hazards", "shared = {threads = 1024, arraySize = 1024}")));
    user.studio().settle();
    EXPECT_FALSE(Driver::shows("shared.out1023"));
    user.clickAt(Driver::placeIn("shared.firstThread", 0.995F));
    EXPECT_EQ(Driver::textOf("shared.access.1023.1024"), "R?");
}

} // namespace texelscope::test
