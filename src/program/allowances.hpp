#pragma once

#include "diagnose/finding.hpp"
#include "program/sources.hpp"

namespace texelscope {

/// The comments `// texelscope: allow ID`. Each covers its own line, or the next where it stands alone.
class Allowances {
public:
    explicit Allowances(const Sources& sources);

    /// At the finding's line, a line that it was called from, or the other side of its race or its missing wait.
    [[nodiscard]] bool allow(const Finding& finding) const;
    /// A note for each comment that names no finding.
    [[nodiscard]] const Findings& unknown() const { return unknown_; }

private:
    void add(const SourceLine& comment, const SourceLine& covered, std::string_view key);

    std::set<std::pair<SourceLine, FindingId>> allowed_;
    Findings unknown_;
};

} // namespace texelscope
