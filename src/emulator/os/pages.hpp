#pragma once

#include "emulator/os/addresses.hpp"

#include <filesystem>

namespace texelscope::emulator {

constexpr std::size_t pageBytes = 4096;
constexpr std::size_t hugePageBytes = std::size_t{2} << 20;

/// Owns addresses that read as zeros, and cost nothing until they are used.
class Reservation {
public:
    /// Whether a forked process gets a copy, or the same pages.
    enum class Forks : std::uint8_t { Copy, Share };

    /// Any addresses will do if `wanted.first` is 0. Throws std::system_error.
    explicit Reservation(Range wanted, Forks forks = Forks::Copy);
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;
    ~Reservation();

    [[nodiscard]] const Range& range() const { return range_; }

private:
    Range range_;
};

/// Gives the whole pages back, which then read as zeros.
void discardPages(Range range);
void preferHugePages(Range range);
/// Any access to this page then raises a signal.
void forbidPage(Address first);

/// The start of a file, which is made that long and stays mapped. Null on failure.
void* mapFile(const std::filesystem::path& file, std::size_t bytes);

/// It asks the system, which is slow. The range must be shorter than a page.
bool isReadable(const Range& range);

} // namespace texelscope::emulator
