#pragma once

#include "formats/lessons/lesson.hpp"

namespace texelscope {

/// What a page shows of one step beside its words. Pictures are PNG, and empty where there is none.
struct HandoutStep {
    std::string code;
    std::string picture;       ///< as the student first sees it
    std::string answerPicture; ///< once the question is answered
    std::string solution;      ///< as code
    std::string solvedPicture;
};

/// One HTML page that needs no other file and has no script. `shown` has an entry for each step.
std::string handoutPage(const Lesson& lesson, std::span<const HandoutStep> shown);

} // namespace texelscope
