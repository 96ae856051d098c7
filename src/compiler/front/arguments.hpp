#pragma once

#include "compiler/job.hpp"

namespace texelscope::compiler {

/// Clang's front end's arguments, with all that the prelude and the standard headers depend on.
Words sharedArguments(const Job& job);

/// The rest: the user's folders and macros.
Words ownArguments(const Job& job);

} // namespace texelscope::compiler
