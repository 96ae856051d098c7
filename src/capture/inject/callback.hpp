#pragma once

#include "resources.hpp"

#include <algorithm>
#include <cupti.h>

namespace texelscope::inject {

using Handler = void (*)(const CUpti_CallbackData&);

/// Every call's parameters are a struct of its arguments in order, so the first few need no header of their own.
template <class Parameters> const Parameters& parametersOf(const CUpti_CallbackData& data) {
    return *static_cast<const Parameters*>(data.functionParams);
}

inline int statusOf(const CUpti_CallbackData& data) { return *static_cast<const int*>(data.functionReturnValue); }
inline bool entering(const CUpti_CallbackData& data) { return data.callbackSite == CUPTI_API_ENTER; }
inline bool succeeded(const CUpti_CallbackData& data) { return !entering(data) && statusOf(data) == 0; }
inline Json callOf(const CUpti_CallbackData& data) { return {{"call", data.functionName}, {"status", statusOf(data)}}; }

/// True at the exit of a call that the program itself made. The runtime makes driver calls of its own, which would
/// count everything twice.
inline bool finishes(const CUpti_CallbackData& data) {
    thread_local bool insideRuntimeCall = false;
    if (std::string_view(data.functionName).starts_with("cuda")) insideRuntimeCall = entering(data);
    return !entering(data) && !insideRuntimeCall;
}

/// Such as cuMemFree_v2. Calls are told by name and not by number, so that those of later CUDA versions are found too.
struct CallName {
    std::string_view versioned;

    [[nodiscard]] std::string_view base() const { return versioned.substr(0, versioned.find('_')); }
    [[nodiscard]] bool isOneOf(std::initializer_list<std::string_view> names) const {
        return std::ranges::find(names, base()) != names.end();
    }
    /// The first versions of these driver calls have 32-bit sizes, and nothing uses them.
    [[nodiscard]] bool isSecondOf(std::initializer_list<std::string_view> names) const {
        return isOneOf(names) && versioned.find("_v2") != std::string_view::npos;
    }
};

// Each gives null for a call that is not its own.
Handler memoryHandlerFor(const CallName& name);
Handler imageHandlerFor(const CallName& name);

} // namespace texelscope::inject
