#pragma once

#include "formats/lesson.hpp"

namespace texelscope {

/// A lesson's file, as it was last read or written.
struct LessonFile {
    std::filesystem::path path;
    std::string text;
    Lesson lesson;
};

/// As saveScenario. Each step that came from `original` keeps its text, but for the keys that changed.
LessonFile saveLesson(Lesson lesson, const std::filesystem::path& path, const LessonFile* original = nullptr);

} // namespace texelscope
