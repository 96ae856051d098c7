#pragma once

#include "diagnose/finding.hpp"

#include <vector>

namespace texelscope {

/// A finding as a person sees it: with its symptoms under it. It points into the findings that it came from.
struct ShownFinding {
    const Finding* finding = nullptr;
    std::vector<const Finding*> symptoms;

    /// The worst among it and its symptoms, so that what is shown agrees with the exit code.
    [[nodiscard]] Severity severity() const;
    [[nodiscard]] bool isFault() const { return severity() != Severity::Note; }
    /// Whose fixes are offered: its own, or if it has none, those of a symptom.
    [[nodiscard]] const Finding& fixable() const;
    /// Null if there is none. A symptom's fix is never applied unasked, since it would leave the cause.
    [[nodiscard]] const Fix* automaticFix() const { return finding->automaticFix(); }
};

/// In the findings' own order.
std::vector<ShownFinding> outline(const Findings& findings);

/// The message with its capital and its full stop.
std::string sentencesOf(const Finding& finding);

/// Whether it says only what a texture is like, such as how precise.
bool onlyDescribes(const Finding& finding);

} // namespace texelscope
