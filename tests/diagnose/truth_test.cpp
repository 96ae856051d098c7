#include "diagnose/diagnose.hpp"
#include "diagnose/seed_report.hpp"
#include "diagnose/slips.hpp"
#include "diagnose/stated_numbers.hpp"
#include "model/model.hpp"
#include "support/testing.hpp"

#include <cmath>
#include <regex>

namespace texelscope::test {
namespace {

bool says(const Finding& finding, std::string_view words) { return finding.message.find(words) != std::string::npos; }

bool failsIn(const Outcome& outcome, std::string_view prefix) {
    return std::ranges::any_of(outcome.calls, [&](const Call& c) { return c.name.starts_with(prefix) && c.failed(); });
}

bool succeedsIn(const Outcome& outcome, std::string_view prefix) {
    return std::ranges::any_of(outcome.calls, [&](const Call& c) { return c.name.starts_with(prefix) && !c.failed(); });
}

bool rejectsWhatRuns(const DiagnosedRun& trial, const Finding& finding) {
    if (finding.verdict != Verdict::Rejected) return false;
    // Where the allocation failed, no copy was tried.
    const bool aboutTheCopy = keyOf(finding.field).starts_with("upload.") && !failsIn(trial.outcome, "cudaMalloc");
    return aboutTheCopy ? !failsIn(trial.outcome, "cudaMemcpy") : trial.outcome.firstFailure() == nullptr;
}

bool contradictsARejection(const DiagnosedRun& trial, const Finding& finding) {
    return !mayFail(finding.verdict) && std::ranges::any_of(trial.findings, [&](const Finding& other) {
        return other.field == finding.field && other.verdict == Verdict::Rejected;
    });
}

bool lacksItsSymptom(const DiagnosedRun& trial, const Finding& finding) {
    // This one speaks of the run that follows another fix.
    if (finding.message.starts_with("once ")) return false;
    const std::vector<double> values = valuesOf(trial.outcome);
    const double smallest = says(finding, "denormal") ? std::numeric_limits<float>::min() : 0;
    switch (finding.id) {
    case FindingId::AllZero: return !std::ranges::all_of(values, [&](double v) { return std::abs(v) <= smallest; });
    case FindingId::NonFinite: return std::ranges::all_of(values, [](double v) { return std::isfinite(v); });
    case FindingId::AllConstant:
    case FindingId::UniformTexels:
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (std::abs(values[i] - values[i % trial.outcome.components]) > 2 * smallest) return true;
        }
        return false;
    default: return false;
    }
}

bool blamesACopyThatWasRefused(const DiagnosedRun& trial, const Finding& finding) {
    return (says(finding, "taken from the wrong place") || says(finding, "takes the wrong bytes")) &&
           !succeedsIn(trial.outcome, "cudaMemcpy");
}

bool putsADirectionOutside(const DiagnosedRun& trial, const Finding& finding) {
    return info(trial.scenario.fetch.function).takes(Role::Direction) && says(finding, "outside the texture");
}

/// Only a number with over a dozen zeros, such as a denormal, reads better with one.
bool hasAnExponent(const DiagnosedRun& /*trial*/, const Finding& finding) {
    static const std::regex exponent(R"(\de[-+](0\d|1[0-2]))");
    return std::regex_search(finding.message, exponent) ||
           std::ranges::any_of(finding.fixes, [](const Fix& f) { return std::regex_search(describe(f), exponent); });
}

bool namesAnAbsentCause(const DiagnosedRun& trial, const Finding& finding) {
    return finding.cause && causeOf(trial.findings, finding) == nullptr;
}

bool outlivesItsFix(const DiagnosedRun& trial, const Finding& finding) {
    const Fix* fix = finding.automaticFix();
    if (fix == nullptr) return false;
    const Outcome after = runModel(fix->result);
    if (after.firstFailure() != nullptr && trial.outcome.firstFailure() == nullptr) return true;
    return std::ranges::any_of(examineTexture(fix->result, {}, &after), [&](const Finding& left) {
        return left.isFault() && left.id == finding.id && left.field == finding.field;
    });
}

struct Untruth {
    std::string_view name;
    bool (*shows)(const DiagnosedRun&, const Finding&);
};

constexpr auto untruths = std::to_array<Untruth>({
    {"says that CUDA rejects what it accepts", rejectsWhatRuns},
    {"says that CUDA accepts a field that it rejects", contradictsARejection},
    {"names a symptom that the samples lack", lacksItsSymptom},
    {"says what a refused copy did", blamesACopyThatWasRefused},
    {"puts a cube's direction outside", putsADirectionOutside},
    {"has a number with an exponent", hasAnExponent},
    {"stands under a cause that is not shown", namesAnAbsentCause},
    {"has an automatic fix that leaves it, or makes a call fail", outlivesItsFix},
});

bool explainsItsFailure(const DiagnosedRun& trial) {
    return trial.outcome.firstFailure() == nullptr || std::ranges::any_of(trial.findings, [](const Finding& f) {
               return mayFail(f.verdict) && f.severity == Severity::Error && f.id != FindingId::CudaError;
           });
}

void judge(const Scenario& scenario, std::uint64_t seed, StatedNumbers& numbers, SeedReport& report) {
    DiagnosedRun trial{scenario, runModel(scenario)};
    trial.findings = diagnoseTexture(scenario, {}, &trial.outcome);
    if (!explainsItsFailure(trial))
        report.add("a failed call has no finding", seed, trial.outcome.firstFailure()->name, scenario);
    for (const Finding& finding : trial.findings) {
        const auto add = [&](std::string_view what) {
            report.add(fmt::format("{} {}", keyOf(finding.id), what), seed, finding.message, scenario);
        };
        for (const Untruth& untruth : untruths) {
            if (untruth.shows(trial, finding)) add(untruth.name);
        }
        for (const std::string_view claim : numbers.wrongIn(trial, finding)) add(fmt::format("misstates {}", claim));
    }
}

} // namespace

TEST(Truth, EveryFindingHoldsAgainstTheRun) {
    SeedReport report;
    StatedNumbers numbers;
    for (std::uint64_t seed = 0; seed < countFrom("TEXELSCOPE_TRUTH_SEEDS", 2000); ++seed) {
        const Scenario scenario = carelessScenario(seed);
        const std::string error = errorOf([&] { judge(scenario, seed, numbers, report); });
        if (!error.empty()) report.add("it runs, but its diagnosis or a fix is refused", seed, error, scenario);
    }
    EXPECT_TRUE(report.empty()) << report.text();
    EXPECT_THAT(numbers.neverSeen(), IsEmpty()) << "a reworded message needs its new pattern in stated_numbers.cpp";
}

} // namespace texelscope::test
