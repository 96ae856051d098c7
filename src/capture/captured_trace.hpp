#pragma once

#include "capture/capture_report.hpp"

namespace texelscope {

/// The capture's trace, with a site for each access or assumed fetch, and every finding at its place.
Trace traceOf(const Capture& capture, std::span<const SavedCall> calls);

} // namespace texelscope
