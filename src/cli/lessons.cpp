#include "base/process.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "formats/lessons/lesson_bundle.hpp"
#include "formats/lessons/lesson_file.hpp"
#include "ui/shell/launch.hpp"
#include "workspace/lesson/lesson_flaws.hpp"

namespace texelscope {

namespace {

Lesson lessonToWrite(const std::string& name, const std::filesystem::path& output) {
    Lesson lesson = loadLessonFile(name).lesson;
    std::vector<std::filesystem::path> inputs = dataFilesOf(lesson);
    inputs.emplace_back(name);
    if (output != standardStream) refuseToReplace(output, inputs);
    requireWhole(lesson);
    for (const std::string& flaw : flawsOfLesson(lesson, executablePath()))
        fmt::print(stderr, "{}: warning: {}\n", name, flaw);
    return lesson;
}

int writeAndReport(const std::filesystem::path& output, std::string_view content) {
    writeOutput(output, content);
    if (output != standardStream) fmt::print("wrote {}\n", output.string());
    return exitClean;
}

} // namespace

int lessonsCommand() {
    const std::vector<std::string> names = builtInLessonNames();
    for (std::size_t i = 0; i < names.size(); ++i) fmt::print("{:<20} {}\n", names[i], builtInLessons()[i].title);
    return exitClean;
}

int bundleCommand(const std::string& lesson, const std::filesystem::path& output) {
    if (output != standardStream) requireBundleEnding(output);
    return writeAndReport(output, writeBundle(lessonToWrite(lesson, output)));
}

int handoutCommand(const std::string& lesson, const std::filesystem::path& output, bool allowCode) {
    return writeAndReport(output, makeHandout(lessonToWrite(lesson, output), allowCode));
}

} // namespace texelscope
