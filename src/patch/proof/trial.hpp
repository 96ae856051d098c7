#pragma once

#include "patch/patch.hpp"
#include "program/check.hpp"

namespace texelscope {

/// One version of a program, built, and run with a ledger. Its runs use the options' scratch layer.
class Trial {
public:
    /// Builds it from the options, unless `built` is that build.
    explicit Trial(CheckOptions options, std::shared_ptr<const CompiledProgram> built = nullptr);

    [[nodiscard]] const CheckOptions& options() const { return options_; }
    [[nodiscard]] const CheckResult& result() const { return result_; }
    /// Whether it compiled, and ran until it ended by itself.
    [[nodiscard]] bool finished() const { return result_.run && result_.run->stopped == StopReason::None; }

    /// The same program with other texts.
    [[nodiscard]] Trial revised(const Revision& revision) const;
    /// Another run of the same build, with no findings.
    [[nodiscard]] CheckResult replay(const LedgerRequest& request) const;

private:
    [[nodiscard]] CheckResult withoutOwnPath(CheckResult result) const;

    CheckOptions options_;
    std::shared_ptr<const CompiledProgram> built_;
    CheckResult result_;
    double seconds_ = 0;
};

} // namespace texelscope
