#pragma once

#include "patch/guesses/subject.hpp"

namespace texelscope::patching {

/// What a kernel's launches say of the bound of its threads along one axis: the `N` of a grid's side `(N + 31) / 32`.
struct LaunchedCount {
    std::optional<std::string> text; ///< as the kernel can write it, if it can and the launches agree
    /// By the name of a bound, a sentence on why it may only happen to fit this run.
    std::map<std::string, std::string> doubts;
};

LaunchedCount launchedCount(const Subject& subject, const CallSyntax& kernel, char axis);

/// Whether the kernel's body never names this parameter.
bool isUnused(const CallSyntax& kernel, std::string_view parameter);

} // namespace texelscope::patching
