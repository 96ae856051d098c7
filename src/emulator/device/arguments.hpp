#pragma once

// Checks that many calls make of their arguments.

#include "emulator/device/refusal.hpp"

namespace texelscope::emulator {

/// `family` is how the names of the known flags start.
inline void requireFlags(unsigned flags, unsigned known, std::string_view family) {
    if ((flags & ~known) != 0)
        reject({.reason = BadArgument::Reason::UnknownFlags, .given = flags, .member = std::string(family)});
}

inline void requireNoFlags(unsigned flags) {
    if (flags != 0) reject({.reason = BadArgument::Reason::FlagsNotZero, .given = flags});
}

inline void requireAtMost(std::size_t given, std::size_t most, const char* name) {
    if (given <= most) return;
    reject({.reason = BadArgument::Reason::OverLimit,
            .given = static_cast<std::int64_t>(given),
            .limit = static_cast<std::int64_t>(most),
            .member = name});
}

template <class Choice> void requireChoice(Choice given, Choice first, Choice last, const char* name) {
    if (given < first || given > last)
        reject({.reason = BadArgument::Reason::NoSuchChoice, .given = given, .member = name});
}

} // namespace texelscope::emulator
