#pragma once

#include "base/files.hpp"
#include "formats/lessons/lesson.hpp"

namespace texelscope {

/// A lesson's file, as it was last read or written.
struct LessonFile {
    std::filesystem::path path;
    std::string text;
    Lesson lesson;
};

constexpr std::string_view builtInLessonMark = "lesson:";

/// `name` is a lesson's file, a bundle, or lesson:NAME. Only the first has a path and a text to save over.
LessonFile loadLessonFile(const std::string& name, Progress* progress = nullptr);

/// As saveScenario. Each step that came from `original` keeps its text, but for the keys that changed.
LessonFile saveLesson(Lesson lesson, const std::filesystem::path& path, const LessonFile* original = nullptr);

} // namespace texelscope
