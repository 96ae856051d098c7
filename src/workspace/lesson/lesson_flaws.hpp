#pragma once

#include "formats/lessons/lesson.hpp"

namespace texelscope {

/// What its author should fix before handing it out, such as "step 2: its goal is met before...". It waits for runs
/// on the model.
std::vector<std::string> flawsOfLesson(const Lesson& lesson, const std::filesystem::path& executable);

} // namespace texelscope
