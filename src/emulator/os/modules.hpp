#pragma once

#include "diagnose/place.hpp"
#include "emulator/os/addresses.hpp"

#include <atomic>
#include <mutex>
#include <span>

namespace texelscope::emulator {

/// An executable or a shared library, as it is loaded.
struct Module {
    std::string file;
    Address base = 0; ///< added to the linker's numbers
    Range constants;  ///< its code too
    Range fixedAfterLoading;
    Range variables;
};

/// The files that hold the user's code: the program, and each library that has made itself known. Any thread may ask,
/// in a signal's handler too.
class Modules {
public:
    Modules();

    /// Adds the library that holds this code, unless it is known.
    void add(Address code);
    [[nodiscard]] std::span<const Module> all() const { return std::span(modules_).first(count_); }

    [[nodiscard]] bool holdsCode(Address address) const;
    [[nodiscard]] bool holdsConstant(Address address) const;
    [[nodiscard]] bool holdsVariable(Address address) const;

    /// Empty for an address outside the user's code.
    [[nodiscard]] Place placeOf(Address code) const;
    /// The user's calls that led to the caller.
    [[nodiscard]] Place here() const;

private:
    static constexpr std::size_t mostModules = 256;

    std::mutex lock_;
    std::array<Module, mostModules> modules_;
    std::atomic<std::size_t> count_ = 0;
};

} // namespace texelscope::emulator
