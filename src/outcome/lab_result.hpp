#pragma once

#include "outcome/outcome.hpp"

namespace texelscope {

struct SharedAccess {
    int thread = 0;
    int phase = 0; ///< how many barriers came before it
    int index = 0;
    bool write = false;
    bool operator==(const SharedAccess&) const = default;
};

struct Timing {
    std::string method;
    double milliseconds = 0;
    bool agrees = true; ///< with the values of the chosen method
};

/// What the table, pitched and shared-memory labs give. Each fills its own parts.
struct LabResult {
    std::vector<Call> calls;
    std::vector<double> values;
    /// Which values the model can vouch for; it invents none of the rest. Empty for a GPU's result.
    std::vector<bool> defined;
    bool mayFault = false; ///< the model: what the kernel does is undefined, and depends on the machine

    std::vector<Timing> timings;
    std::vector<std::size_t> localBytes; ///< for each thread, with a compile-time and with a run-time index

    std::size_t pitch = 0;
    bool roundTripMatches = false;

    std::vector<SharedAccess> accesses;
    std::vector<double> inputsAsRead;
    std::string compilerLog;

    [[nodiscard]] bool isDefined(std::size_t i) const { return defined.empty() || defined[i]; }
    [[nodiscard]] const Call* firstFailure() const {
        const auto found = std::ranges::find_if(calls, &Call::failed);
        return found == calls.end() ? nullptr : &*found;
    }
};

} // namespace texelscope
