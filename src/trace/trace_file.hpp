#pragma once

#include "trace/trace.hpp"

#include <filesystem>

namespace texelscope {

constexpr int traceVersion = 1;
constexpr std::string_view traceFileName = "trace.json";

/// The file in a trace's folder that holds one of its contents.
std::string contentsFileName(std::size_t index);

/// Writes trace.json last, so a folder that has it is whole.
void saveTrace(const Trace& trace, const std::filesystem::path& folder);

/// Throws UserError for a damaged trace, or one from a newer release.
Trace loadTrace(const std::filesystem::path& folder);

} // namespace texelscope
