#pragma once

// The parser asserts things about its input that a malformed file breaks, although it then reports that file properly.
// Under NDEBUG those assertions would become assumptions for the optimizer, so they are removed altogether.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(expression) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")
