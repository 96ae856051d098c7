#include "program/runtime/recorder.hpp"

#include "base/text.hpp"

#include <execinfo.h>

namespace texelscope::runtime {

std::recursive_mutex& hostLock() { return immortal<std::recursive_mutex>(); }

Place here() {
    constexpr std::size_t mostFrames = 6;
    std::array<void*, 24> frames{};
    const auto count = static_cast<std::size_t>(::backtrace(frames.data(), frames.size()));
    Place place;
    for (const void* frame : std::span(frames).first(count)) {
        if (image().constants.contains(addressOf(frame)) && place.addresses.size() < mostFrames)
            place.addresses.push_back(addressOf(frame));
    }
    return place;
}

std::size_t Recorder::report(ProgramFinding finding) {
    const auto [entry, isNew] =
        reported_.try_emplace({finding.id, finding.severity, finding.place.addresses}, trace.findings.size());
    if (isNew) {
        finding.step = step;
        trace.findings.push_back(std::move(finding));
    } else {
        ++trace.findings[entry->second].times;
    }
    return entry->second;
}

void Recorder::withdraw(std::size_t finding) {
    if (std::ranges::count(withdrawn_, finding) == 0) withdrawn_.push_back(finding);
}

void Recorder::dropWithdrawn() {
    std::ranges::sort(withdrawn_, std::greater());
    for (const std::size_t index : withdrawn_)
        trace.findings.erase(trace.findings.begin() + static_cast<std::ptrdiff_t>(index));
    withdrawn_.clear();
    reported_.clear();
}

std::string bytesText(std::size_t bytes) { return counted(bytes, "byte"); }

} // namespace texelscope::runtime
