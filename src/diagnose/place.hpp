#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace texelscope {

/// Counted from 1; 0 where the line is not known.
struct SourceLine {
    std::string file;
    std::uint32_t line = 0;
    auto operator<=>(const SourceLine&) const = default;
};

/// A return address, in a form that is the same wherever its module is loaded.
struct CodeAddress {
    std::uint32_t module = 0; ///< 0 for the program, and from 1 on for the libraries that its trace lists
    std::uint64_t offset = 0; ///< as the linker numbered it
    auto operator<=>(const CodeAddress&) const = default;
};
using CallStack = std::vector<CodeAddress>;

/// Where in a program something happened. A run knows only the addresses, and the lines are looked up afterwards.
struct Place {
    CallStack addresses;           ///< the innermost first
    std::vector<SourceLine> lines; ///< the line itself, and then those that it was called from

    [[nodiscard]] SourceLine line() const { return lines.empty() ? SourceLine() : lines[0]; }
    [[nodiscard]] bool empty() const { return addresses.empty() && lines.empty(); }
    bool operator==(const Place&) const = default;
};

inline Place placeAt(SourceLine line) { return {.lines = {std::move(line)}}; }

using Index3 = std::array<std::uint32_t, 3>;

/// The threads that did something.
struct Culprits {
    std::string kernel;
    Index3 block{}; ///< this and the next are of the first
    Index3 thread{};
    std::uint64_t count = 0;  ///< in the first launch where any did; 0 where they were not counted
    std::uint32_t launch = 0; ///< that one's number; 0 where it is not known
    bool operator==(const Culprits&) const = default;
};

} // namespace texelscope
