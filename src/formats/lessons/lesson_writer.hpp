#pragma once

#include "formats/lessons/lesson.hpp"

namespace texelscope {

constexpr auto stepTexts =
    std::to_array<std::pair<std::string_view, std::string LessonStep::*>>({{"text", &LessonStep::text},
                                                                           {"question", &LessonStep::question},
                                                                           {"answer", &LessonStep::answer},
                                                                           {"goal", &LessonStep::goal},
                                                                           {"finding", &LessonStep::finding},
                                                                           {"code", &LessonStep::code}});

// Data files are named relative to `folder`.
std::string writeLesson(const Lesson& lesson, const std::filesystem::path& folder);
std::string writeLessonStep(const LessonStep& step, const std::filesystem::path& folder);
/// Its keys other than `scenario` and `solution`. Every step lists the same, so that two lists can be compared.
WrittenKeys writtenStepKeys(const LessonStep& step, const std::filesystem::path& folder);

} // namespace texelscope
