#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace texelscope::inject {

using Json = nlohmann::json;

/// Appends one line to this process's log with a single write, so that a crash loses nothing before it.
void journal(const Json& event);

/// Writes a file beside the log and returns its name, or nothing if that failed.
std::string keepFile(std::string_view content, std::string_view ending);

/// The return addresses of this thread's callers, innermost first, as [module, offset] pairs.
Json callers();

std::size_t settingOf(const char* variable);

} // namespace texelscope::inject
