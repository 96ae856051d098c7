#pragma once

#include "diagnose/evidence.hpp"

namespace texelscope {

/// Whether the first copy is made and accepted. One that is not does nothing, so a message may only say what it would.
inline bool copySucceeds(const Evidence& evidence) {
    return !evidence.setup.calls.front().failed() &&
           copyFault(evidence.plan, evidence.plan.copies[0]) == CopyFault::None;
}

inline bool copyMovesBytes(const Evidence& evidence) {
    return copySucceeds(evidence) && !sourceOf(evidence.plan.copies[0], evidence.plan.storage).empty();
}

/// Whether the copy is refused for `fault`, now or as soon as its other numbers are right.
template <class Number> bool isRefusedFor(const Evidence& evidence, Number Copy::* number, CopyFault fault) {
    const Copy& copy = evidence.plan.copies[0];
    const CopyFault first = copyFault(evidence.plan, copy);
    Copy onlyThis = rightCopy(evidence.scenario, evidence.device);
    onlyThis.*number = copy.*number;
    return first == fault || (first != CopyFault::None && copyFault(evidence.plan, onlyThis) == fault);
}

/// The scenario with the usual, right copy of the same host buffer.
inline Fix withUsualCopy(std::string label, const Scenario& scenario) {
    return fixBy(std::move(label), scenario,
                 [](Scenario& s) { s.upload = {.hostPitch = s.upload.hostPitch, .hostOrigin = s.upload.hostOrigin}; });
}

} // namespace texelscope
