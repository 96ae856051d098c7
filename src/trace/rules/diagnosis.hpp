#pragma once

#include "trace/trace.hpp"

namespace texelscope {

/// The trace's own findings, and what the texture rules make of it. Faults come in the order that they happened, each
/// followed by its symptoms, and notes come last. The trace's places must have lines.
/// It leaves out each finding that `takeAside` returns true for, before any other is listed under it.
Findings diagnoseTrace(const Trace& trace, const std::function<bool(const Finding&)>& takeAside = {});

} // namespace texelscope
