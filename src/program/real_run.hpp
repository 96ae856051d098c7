#pragma once

#include "program/check.hpp"

namespace texelscope {

/// The same program, built by nvcc and run on a GPU, beside the model's run.
struct RealRun {
    enum class Verdict : std::uint8_t { Same, LastDigits, Differs, NotRun };

    Verdict verdict = Verdict::NotRun;
    std::string summary; ///< whole sentences
    std::optional<RunEnd> end;
};

/// Why the program should not be sent to a card unasked, as the end of a sentence; empty if there is no reason.
std::string riskToCard(const CheckResult& modelled);

/// Takes $CUDACXX, or else nvcc on PATH or in /usr/local/cuda. Throws UserError if there is none.
std::filesystem::path findNvcc();

/// `architecture` is the card's, such as 90. Unless `takesRisk`, a program with a risk is not run.
RealRun runOnGpu(const CheckOptions& options, const CheckResult& modelled, int architecture, bool takesRisk);

RealRun compareRuns(const RunEnd& modelled, RunEnd real);

} // namespace texelscope
