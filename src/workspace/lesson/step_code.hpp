#pragma once

#include "formats/lessons/lesson.hpp"

namespace texelscope {

/// The code that a step shows while `scenario` is open: its own, brought in step with the scenario, or else the lines
/// of the generated program that its controls decide. May be slow for large data.
std::string codeOfStep(const LessonStep& step, const Scenario& scenario);

/// A sentence for each ${section.key} of its code that names no key, and so would be shown as it is written, and for
/// each ${key=choice} that names no choice, and so would always hide its line.
std::vector<std::string> flawsInCode(const LessonStep& step);

/// Those that it names, the one that it highlights, and those that its solution changes.
std::vector<FieldId> controlsOfStep(const LessonStep& step);

} // namespace texelscope
