#pragma once

#include "program/sources.hpp"

namespace texelscope {

/// A compiler's errors, each at a line of the user's and in the user's own terms. There is always at least one.
/// `file` is blamed for an error that names no line. Files that the messages name are added to `sources`.
std::vector<ProgramFinding> compileErrors(std::string_view messages, const std::string& file,
                                          const std::filesystem::path& ownHeaders, Sources& sources);

/// The same for a linker's.
std::vector<ProgramFinding> linkErrors(std::string_view messages, const std::string& file, const Sources& sources);

} // namespace texelscope
