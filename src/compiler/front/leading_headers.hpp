#pragma once

#include "compiler/front/source_files.hpp"
#include "compiler/job.hpp"

namespace texelscope::compiler {

/// The C++ library's headers that a source includes before it declares or defines anything, also by way of its own.
std::set<std::string> leadingStandardHeaders(const Job& job, SourceFiles& sources);

} // namespace texelscope::compiler
