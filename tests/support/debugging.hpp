#pragma once

#include "debug/buffer_names.hpp"
#include "debug/debugger.hpp"
#include "debug/step_text.hpp"
#include "support/checking.hpp"

namespace texelscope::test {

/// A program that has been run as the window runs it, and that can be asked about.
class Debugged {
public:
    /// Throws if it does not compile.
    explicit Debugged(std::string_view source, CheckOptions options = {});

    /// Throws if there is none.
    [[nodiscard]] const BufferFacts& buffer(std::string_view name) const;
    [[nodiscard]] BufferPart element(std::string_view name, std::size_t index, std::size_t bytes = 4) const {
        return {buffer(name).id, index * bytes, bytes};
    }
    [[nodiscard]] const CheckResult& result() const { return *result_; }
    [[nodiscard]] Moment end() const { return {result_->detail.launches}; }
    Debugger* operator->() { return &*debugger_; }

private:
    ProgramFolder folder_;
    std::shared_ptr<const CheckResult> result_;
    std::optional<Debugger> debugger_;
};

/// "line: what it set" for each step.
std::vector<std::string> stepsOf(const ThreadRun& run);

} // namespace texelscope::test
