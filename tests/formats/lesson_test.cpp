#include "formats/data/zip_archive.hpp"
#include "formats/lessons/lesson_bundle.hpp"
#include "formats/lessons/lesson_writer.hpp"
#include "formats/pages/glossary.hpp"
#include "formats/pages/handout_page.hpp"
#include "formats/scenarios/scenario_file.hpp"
#include "support/testing.hpp"

namespace texelscope::test {
namespace {

void playLessons(BackendChoice backend) {
    Engine engine(builtProgram("texelscope"));
    for (const Lesson& lesson : builtInLessons()) {
        for (const LessonStep& step : lesson.steps) {
            const StepScenario* held = step.scenario();
            if (held == nullptr || (backend == BackendChoice::Cuda && wouldHarmGpu(held->start))) continue;
            SCOPED_TRACE(lesson.title + ": " + step.text);
            const Evaluation run = engine.evaluate({held->start, backend});
            ASSERT_EQ(run.error, "");
            const std::vector<double> values = run.lab ? run.lab->values : valuesOf(run.outcome);
            EXPECT_TRUE(step.finding.empty() || findingCalled(run.findings, step.finding) != nullptr);
            EXPECT_TRUE(meetsExpectation(held->expect, values)) << testing::PrintToString(values).substr(0, 200);
        }
    }
}

/// A bundle of these files, zipped as a person would.
std::filesystem::path zipOf(const TemporaryFolder& folder, const std::map<std::string, std::string>& files) {
    const TemporaryFolder contents;
    for (const auto& [name, text] : files) writeFileAtomically(contents.path() / name, text);
    writeFileAtomically(folder.path() / "a.zip", zipFiles(contents.path()));
    return folder.path() / "a.zip";
}

} // namespace

TEST(Lessons, EveryExpectedValueAndFindingIsTheModels) { playLessons(BackendChoice::Cpu); }

TEST(Gpu, GivesEveryValueThatALessonExpects) {
    SKIP_WITHOUT_GPU();
    playLessons(BackendChoice::Cuda);
}

TEST(Lessons, RoundTripAndNameWhatIsWrong) {
    for (const Lesson& lesson : builtInLessons())
        EXPECT_TRUE(readLesson(writeLesson(lesson, {}), "a.toml") == lesson) << lesson.title;
    for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
             {"preset = 'welcom'", "a.toml:2: preset: no preset is called welcom; the nearest is welcome"},
             {"preset = 'new'\nview.tab = 'plt'", "a.toml:3: view.tab: the allowed values are findings, plot"},
             {"preset = 'new'\nview.pose = [1, 2]", "view.pose: expected a list of 5 numbers"},
             {"preset = 'new'\nview.slice = -1", "view.slice: expected a whole number"},
             {"preset = 'new'\nview.compare = 'pinned'", "needs view.pinned"},
             {"preset = 'new'\ngoal = 'x'", "a goal needs a `solution`"},
             {"example = '1-all-zeros.cu'\npreset = 'new'", "preset: this is for a scenario"},
             {"sources = {'../a.cu' = ''}", "expected a relative file name"},
             {"example = '1-all-zeros.cu'\n[[step]]", "a step after a program needs a preset"}})
        EXPECT_THAT(errorOf([&] { readLesson("[[step]]\n" + keys, "a.toml"); }), HasSubstr(message));
}

TEST(Lessons, AMissingFileCostsOnlyTheStepsThatNeedIt) {
    const Lesson lesson = readLesson(
        "[[step]]\ntext = 'a'\nscenario.data.files = 'gone.png'\n[[step]]\ntext = 'b'\n[[step]]\npreset = 'new'",
        "a.toml");
    EXPECT_EQ(lesson.steps[0].text + lesson.steps[0].missingFile + lesson.steps[1].missingFile, "agone.pnggone.png");
    EXPECT_TRUE(lesson.steps[2].missingFile.empty() && lesson.steps[2].scenario()->start == loadPreset("new"));
    EXPECT_THAT(errorOf([&] { writeBundle(lesson); }), HasSubstr("step 1 needs gone.png"));
}

TEST(Bundles, HoldTheirDataAndPrograms) {
    const TemporaryFolder folder;
    const Lesson lesson = readBundle(
        zipOf(folder, {{"week 1.toml", "[[step]]\nscenario.data.files = 't.csv'\n[[step]]\nprogram = ['a.cu', 'a.h']"},
                       {"t.csv", "1,2\n3,4\n"},
                       {"a.cu", "#include \"a.h\""},
                       {"a.h", "int main() {}"}}));
    EXPECT_THAT(valuesOf(lesson.steps[0].scenario()->start.data), ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(dataFilesOf(lesson), IsEmpty());
    EXPECT_EQ(lesson.steps[1].program()->start.at("a.h"), "int main() {}");
    writeFileAtomically(folder.path() / "b.zip", writeBundle(lesson));
    EXPECT_TRUE(readBundle(folder.path() / "b.zip") == lesson);
}

TEST(Bundles, NameNothingOutsideThemselves) {
    const TemporaryFolder folder;
    const std::string secret = (folder.path() / "secret.raw").string();
    writeFileAtomically(secret, "abcd");
    const std::string header =
        "NRRD0004\ntype: uint8\ndimension: 1\nsizes: 4\nencoding: raw\ndata file: " + secret + "\n\n";
    for (const std::string& keys :
         {"scenario.data.files = '" + secret + "'", "program = '" + secret + "'",
          std::string("scenario.DATA.Files = ['../x.csv']"), std::string("scenario.'data.files' = '../x.csv'"),
          std::string("preset = 'new'\nsolution.fetch.points = 'a/../../p.npy'"),
          std::string("preset = 'new'\nview.pinned.data.files = '/x.png'"),
          std::string("scenario.data.files = 'v.nhdr'")}) {
        const std::filesystem::path bundle = zipOf(folder, {{"lesson.toml", "[[step]]\n" + keys}, {"v.nhdr", header}});
        EXPECT_THAT(errorOf([&] { readBundle(bundle); }), HasSubstr("lies outside the bundle")) << keys;
    }
    std::string bytes = readFile(zipOf(folder, {{"lesson.toml", ""}, {"UP-x", ""}}), 1000);
    for (std::size_t at = bytes.find("UP-"); at != std::string::npos; at = bytes.find("UP-"))
        bytes.replace(at, 3, "../");
    writeFileAtomically(folder.path() / "a.zip", bytes);
    EXPECT_THAT(errorOf([&] { readBundle(folder.path() / "a.zip"); }), HasSubstr("its entry ../x lies outside"));
}

TEST(Views, AreSavedWithAScenarioAndOutliveItsEdits) {
    const TemporaryFolder folder;
    const std::filesystem::path path = folder.path() / "a.toml";
    const std::string text = "data.size = [4, 4, 4] # mine\n";
    const View view{.layout = Layout::Space,
                    .tab = Tab::Plot,
                    .slice = 2,
                    .pose = {{10, 20, 2, 0.5, 0}},
                    .compare = Comparison::Pinned,
                    .pinned = loadPreset("texel-centres"),
                    .probe = Point{1.5, 0, 2}};
    const ScenarioFile plain{path, text, parse(text)};
    ScenarioFile saved = saveScenario(plain.scenario, path, &plain, view);
    EXPECT_THAT(saved.text, testing::StartsWith(text + "\n[view]\nlayout = \"3d\"\n"));
    Scenario changed = plain.scenario;
    changed.texture.filterMode = FilterMode::Linear;
    saved = saveScenario(changed, path, &saved);
    EXPECT_TRUE(loadScenario(path).scenario == changed && readView(saved.text, path, changed) == view);
    saved = saveScenario(changed, path, &saved, View{.tab = Tab::Values});
    EXPECT_TRUE(readView(saved.text, path, changed) == View{.tab = Tab::Values}) << saved.text;
    EXPECT_THAT(errorOf([] { parse("data.size = 4\nview.lyout = '3d'"); }),
                HasSubstr("the nearest known one is view.layout"));
}

TEST(Glossary, LinksTheFirstUseOfEachWholeTerm) {
    std::set<std::string> linked;
    std::string marked;
    for (const TextSpan& span : withTermsLinked("Texels, a texel centre, tex1Dfetch, fetches and a texel.", linked))
        marked += span.target.empty() ? span.text : fmt::format("[{}]({})", span.text, span.target);
    EXPECT_EQ(marked, "[Texels](glossary.md#texel), a [texel centre](glossary.md#texel-centre), tex1Dfetch, "
                      "[fetches](glossary.md#fetch) and a texel.");
    for (const GlossaryEntry& entry : glossary()) EXPECT_NE(entry.meaning, "") << entry.heading;
}

TEST(Handout, KeepsUsersTextAsTextAndFoldsAnswers) {
    const std::string hostile = "</p><script>alert(\"1\")</script> & {} %s";
    const Lesson lesson{
        hostile, {{.text = hostile + " texel", .question = hostile, .answer = "secret" + hostile, .goal = hostile}}};
    const std::string page = handoutPage(lesson, std::array{HandoutStep{hostile, "Ma", "Man", hostile, "M"}});
    EXPECT_THAT(page, testing::Not(HasSubstr("<script")));
    EXPECT_THAT(
        page, HasSubstr("<title>&#60;/p&#62;&#60;script&#62;alert(&#34;1&#34;)&#60;/script&#62; &#38; {} %s</title>"));
    EXPECT_THAT(page, HasSubstr("<details><summary>Answer</summary>\n<p>secret"));
    for (const char* part :
         {"base64,TWE=\"", "base64,TWFu\"", "base64,TQ==\"", "<a href=\"#texel\">texel</a>", "<dt id=\"texel\">"})
        EXPECT_THAT(page, HasSubstr(part));
}

} // namespace texelscope::test
