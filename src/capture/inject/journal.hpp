#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace texelscope::inject {

using Json = nlohmann::json;

/// Appends one line to this process's log with a single write, so that a crash loses nothing before it.
void journal(const Json& event);

/// Writes a file beside the log and returns its name, or nothing if that failed.
std::string keepFile(std::string_view content, std::string_view ending);

/// Return addresses, the innermost first.
using CallStack = std::vector<void*>;
CallStack callStack();
/// As [module, offset] pairs, which outlive the process.
Json callersIn(const CallStack& stack);

std::size_t settingOf(const char* variable);

} // namespace texelscope::inject
