#pragma once

#include "program/sources.hpp"

namespace texelscope {

/// A compiler's errors, each at a line of the user's and in the user's own terms. There is always at least one.
/// `file` is blamed for an error that names no line. Files that the messages name are added to `sources`.
Findings compileErrors(std::string_view messages, const std::string& file, const std::filesystem::path& ownHeaders,
                       Sources& sources);

/// The few warnings that explain a wrong result or a crash, as notes.
Findings compileNotes(std::string_view messages, const Sources& sources);

/// A linker's errors.
Findings linkErrors(std::string_view messages, const std::string& file, const Sources& sources);

} // namespace texelscope
