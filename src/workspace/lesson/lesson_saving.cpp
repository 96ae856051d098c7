#include "workspace/lesson/lesson_saving.hpp"

#include "base/limits.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "formats/lessons/lesson_bundle.hpp"
#include "workspace/files/saving.hpp"
#include "workspace/lesson/lesson_flaws.hpp"
#include "workspace/lesson/step_guards.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

using SaveAt = std::function<void(Workspace&, const std::filesystem::path&)>;

void saveLessonGuarded(Workspace& workspace, const std::filesystem::path& path, const Action& then) {
    const Action write = [path, then](Workspace& w) {
        LessonSession& session = w.lesson;
        if (!session.lesson) return;
        const auto* held = session.stepContent<StepScenario>();
        const bool showsStart = held != nullptr && w.scenario() == held->start && w.scenarioDocument.path().empty();
        session.file = saveLesson(*session.lesson, path, session.file ? &*session.file : nullptr);
        session.lesson = session.saved = session.file->lesson;
        // Its values may have moved into a file beside the lesson.
        if (showsStart && w.scenario() != session.step()->scenario()->start)
            w.scenarioDocument.moveToUnmodified(session.step()->scenario()->start);
        w.settings.rememberLesson(path, session.lesson->title);
        reportSaved(path)(w);
        if (then) then(w);
    };
    const LessonFile opened = workspace.lesson.file.value_or(LessonFile());
    guardChangedFile(workspace, path, opened.path, opened.text, write,
                     [then](Workspace& w) { askToSaveLesson(w, then); });
}

/// Such as "texel-centres" for "Texel centres".
std::string fileNameFor(std::string_view title) {
    std::string name;
    for (const char letter : lowerCase(title)) {
        const auto code = static_cast<unsigned char>(letter);
        if (std::isalnum(code) != 0 || code > 127) name += letter;
        else if (!name.empty() && !name.ends_with('-')) name += '-';
    }
    if (name.ends_with('-')) name.pop_back();
    constexpr std::size_t longest = 100;
    return name.empty() || name.size() > longest ? "lesson" : name;
}

void askForLessonName(Workspace& workspace, const char* title, const std::string& ending, const SaveAt& save) {
    const LessonSession& session = workspace.lesson;
    requireWhole(*session.lesson);
    const std::filesystem::path own = session.file ? session.file->path : "";
    askForName(workspace, title, {ending}, save, ending == ".toml" ? own : "");
    FileRequest& request = *workspace.dialogue.fileRequest;
    std::string name = own.empty() ? fileNameFor(session.lesson->title) : own.stem().string();
    if (own.empty() && name == workspace.scenarioDocument.path().stem()) name += "-lesson";
    request.suggestedName = name + ending;
    if (!own.empty()) request.folder = own.parent_path();
}

/// In a process of its own, whose window can walk through the steps while this one stays as it is.
void writeHandoutApart(const std::filesystem::path& executable, const Lesson& lesson, bool allowsCode,
                       const std::filesystem::path& path) {
    const TemporaryFolder folder;
    const std::filesystem::path bundle = folder.path() / "lesson.zip";
    const std::filesystem::path log = folder.path() / "log";
    writeFileAtomically(bundle, writeBundle(lesson));
    std::vector<std::string> command{executable.string(), "handout", bundle.string(), "-o",
                                     std::filesystem::absolute(path).string()};
    if (allowsCode) command.emplace_back("--allow-code");
    if (ChildProcess(command, {.outputFile = log}).wait().exitCode != 0)
        refuse("{}", trimmed(readFile(log, limits::mebibyte)));
}

Action reportHandedOut(const std::filesystem::path& path, const std::vector<std::string>& flaws) {
    return [=](Workspace& workspace) {
        reportSaved(path)(workspace);
        if (!flaws.empty())
            workspace.dialogue.tell("Saved, but the lesson has flaws", fmt::to_string(fmt::join(flaws, "\n")));
    };
}

void askForBundleName(Workspace& workspace) {
    askForLessonName(workspace, "Save the lesson with its data, as one file", ".zip",
                     [lesson = *workspace.lesson.lesson](Workspace& w, const std::filesystem::path& path) {
                         requireBundleEnding(path);
                         w.tasks.save("Cannot save the bundle", [executable = w.executable, lesson, path] {
                             writeFileAtomically(path, writeBundle(lesson));
                             return reportHandedOut(path, flawsOfLesson(lesson, executable));
                         });
                     });
}

void askForHandoutName(Workspace& workspace) {
    const auto ask = [lesson = *workspace.lesson.lesson](Workspace& asked) {
        askForLessonName(asked, "Save the handout", ".html", [lesson](Workspace& w, const std::filesystem::path& path) {
            w.dialogue.status = "Drawing the handout's pictures...";
            w.tasks.save("Cannot write the handout", [executable = w.executable, lesson, path] {
                writeHandoutApart(executable, lesson, !codeIn(lesson).empty(), path);
                return reportHandedOut(path, flawsOfLesson(lesson, executable));
            });
        });
    };
    if (std::ranges::all_of(codeIn(*workspace.lesson.lesson),
                            [&](const std::string& code) { return workspace.consent.allows(code); }))
        ask(workspace);
    else
        workspace.dialogue.ask(
            "The lesson holds code",
            "Its pictures need its kernels and programs to run, with your rights, as any that you compile do.",
            {{"Run them", ask}});
}

} // namespace

void guardLesson(Workspace& workspace, const Action& then) {
    guardStep(workspace, [then](Workspace& asked) {
        if (asked.lesson.isModified())
            askBeforeLosing(asked, asked.lesson.lesson->title, [then](Workspace& w) { saveOpenLesson(w, then); }, then);
        else then(asked);
    });
}

void saveOpenLesson(Workspace& workspace, const Action& then) {
    guardStep(workspace, [then](Workspace& w) {
        if (w.lesson.file) saveLessonGuarded(w, std::filesystem::path(w.lesson.file->path), then);
        else askToSaveLesson(w, then);
    });
}

void askToSaveLesson(Workspace& workspace, const Action& then) {
    if (!workspace.lesson.lesson) return;
    const SaveAt save = [then](Workspace& w, const std::filesystem::path& path) { saveLessonGuarded(w, path, then); };
    guardStep(workspace, [save](Workspace& w) { askForLessonName(w, "Save the lesson", ".toml", save); });
}

void askToSaveBundle(Workspace& workspace) { guardStep(workspace, askForBundleName); }

void askToSaveHandout(Workspace& workspace) { guardStep(workspace, askForHandoutName); }

} // namespace texelscope
