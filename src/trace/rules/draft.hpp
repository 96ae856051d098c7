#pragma once

#include "diagnose/finding.hpp"
#include "diagnose/wording.hpp"

#include <fmt/format.h>

namespace texelscope::rules {

using Remarks = std::vector<Remark>;

/// A finding that a rule builds in one expression, as in `error(id, "...").with(hint).stoppingWork()`.
struct Draft : Finding {
    Draft&& with(const Remarks& remarks) && {
        related.insert(related.end(), remarks.begin(), remarks.end());
        return std::move(*this);
    }
    /// One more whole sentence, in the form of a message. It may be empty.
    Draft&& adding(std::string_view sentence) && { return set(message, withSentence(message, sentence)); }
    Draft&& with(Hint slip) && { return set(hint, slip); }
    Draft&& blaming(std::string name) && { return set(member, std::move(name)); }
    Draft&& advising(std::string text) && { return set(advice, std::move(text)); }
    Draft&& asPossibleEffect(bool may = true) && { return set(mayFollow, may); }
    Draft&& stoppingWork(bool stops = true) && { return set(stopsWork, stops); }

private:
    template <class Value> Draft&& set(Value& part, Value value) {
        part = std::move(value);
        return std::move(*this);
    }
};

template <class... Args>
Draft draft(FindingId id, Severity severity, fmt::format_string<Args...> message, Args&&... args) {
    return {{.id = id, .severity = severity, .message = fmt::format(message, std::forward<Args>(args)...)}};
}
template <class... Args> Draft error(FindingId id, fmt::format_string<Args...> message, Args&&... args) {
    return draft(id, Severity::Error, message, std::forward<Args>(args)...);
}
template <class... Args> Draft warning(FindingId id, fmt::format_string<Args...> message, Args&&... args) {
    return draft(id, Severity::Warning, message, std::forward<Args>(args)...);
}
template <class... Args> Draft note(FindingId id, fmt::format_string<Args...> message, Args&&... args) {
    return draft(id, Severity::Note, message, std::forward<Args>(args)...);
}

} // namespace texelscope::rules
