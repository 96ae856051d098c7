#pragma once

#include "emulator/os/pages.hpp"

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace texelscope::emulator {

/// A line is as many bytes as one word has bits for.
constexpr std::size_t lineBytes = 64;
constexpr std::size_t linesInPage = pageBytes / lineBytes;
using PageBits = std::array<std::uint64_t, linesInPage>;

inline constexpr PageBits noBits{};
inline constexpr PageBits allBits = [] {
    PageBits bits{};
    bits.fill(~std::uint64_t{0});
    return bits;
}();

constexpr Address pageOf(Address address) { return address - address % pageBytes; }
constexpr Address lineOf(Address address) { return address - address % lineBytes; }
constexpr std::size_t lineInPage(Address address) { return address / lineBytes % linesInPage; }

/// The bits for bytes that lie in one line.
constexpr std::uint64_t bitsInLine(Address address, std::size_t bytes) {
    return ~std::uint64_t{0} >> (lineBytes - bytes) << address % lineBytes;
}

constexpr bool hasBit(const PageBits& bits, Address address) {
    return (bits[lineInPage(address)] & bitsInLine(address, 1)) != 0;
}
/// For bytes that lie in one page.
void setBits(PageBits& bits, const Range& range, bool value);
void addBits(PageBits& bits, const PageBits& more);
PageBits commonBits(PageBits bits, const PageBits& others);

/// Any set of addresses, exactly. It is small where they lie in long runs.
class ByteSet {
public:
    struct Piece {
        Range range;
        std::shared_ptr<const PageBits> bits; ///< for a page with scattered bytes; null where it has all of its range

        bool operator==(const Piece& other) const;
    };

    // Each must lie after all that it has.
    void add(const Range& range);
    void add(Address page, const PageBits& bits);

    [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
    /// Visits what it has of a range, in runs that may adjoin.
    void forEachRunIn(const Range& range, const std::function<void(const Range&)>& visit) const;
    [[nodiscard]] std::optional<Address> firstIn(const Range& range) const;
    [[nodiscard]] std::optional<Address> firstCommon(const ByteSet& other) const;
    /// It counts a page with scattered bytes as whole.
    [[nodiscard]] std::size_t roughBytesIn(const Range& range) const;

    bool operator==(const ByteSet&) const = default;

private:
    [[nodiscard]] std::vector<Piece>::const_iterator firstPast(Address address) const;

    std::vector<Piece> pieces_;
};

} // namespace texelscope::emulator
