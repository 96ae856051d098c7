#pragma once

#include "diagnose/outline.hpp"
#include "formats/scenarios/scenario_reader.hpp"
#include "program/sources.hpp"

#include <nlohmann/json.hpp>

namespace texelscope {

using Json = nlohmann::ordered_json;

/// Writes findings for a terminal or a script, with the lines of the scenario or the program that they are about.
class FindingReport {
public:
    FindingReport(std::string scenarioFile, SourceLines keyLines)
        : scenarioFile_(std::move(scenarioFile)), keyLines_(std::move(keyLines)) {}
    /// The sources must outlive this.
    explicit FindingReport(const Sources& program) : program_(&program) {}

    /// Every finding, symptoms included.
    [[nodiscard]] Json json(const Findings& findings) const;

    /// As a compiler would: "file:line: severity: Message. [id]", and under it the details, symptoms and fixes.
    [[nodiscard]] std::string text(const ShownFinding& shown) const;
    [[nodiscard]] std::string text(const Findings& findings) const;

    /// What `fix` left of a scenario: the faults that have no fix, and the fixes that it did not take, with the reason.
    [[nodiscard]] std::string remainingText(const Findings& findings) const;

private:
    [[nodiscard]] SourceLine lineOf(const Finding& finding) const;

    std::string scenarioFile_;
    SourceLines keyLines_;
    const Sources* program_ = nullptr;
};

/// How to get the page of the first finding; empty if there is none.
std::string explainHint(std::span<const ShownFinding> shown);

} // namespace texelscope
