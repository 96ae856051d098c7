#include "emulator/device/byte_set.hpp"

#include <algorithm>
#include <bit>

namespace texelscope::emulator {

namespace {

std::optional<Address> firstInBoth(const ByteSet::Piece& a, const ByteSet::Piece& b) {
    const Address end = std::min(a.range.end(), b.range.end());
    for (Address first = std::max(a.range.first, b.range.first); first < end;) {
        const std::size_t bytes = std::min(end - first, lineBytes - first % lineBytes);
        std::uint64_t common = bitsInLine(first, bytes);
        for (const ByteSet::Piece* piece : {&a, &b}) {
            if (piece->bits) common &= (*piece->bits)[lineInPage(first)];
        }
        if (common != 0) return first - first % lineBytes + static_cast<std::size_t>(std::countr_zero(common));
        first += bytes;
    }
    return std::nullopt;
}

} // namespace

void setBits(PageBits& bits, const Range& range, bool value) {
    forEachPart(range, lineBytes, [&](const Range& part) {
        std::uint64_t& line = bits[lineInPage(part.first)];
        line = value ? line | bitsInLine(part.first, part.bytes) : line & ~bitsInLine(part.first, part.bytes);
    });
}

void addBits(PageBits& bits, const PageBits& more) { std::ranges::transform(bits, more, bits.begin(), std::bit_or()); }

PageBits commonBits(PageBits bits, const PageBits& others) {
    std::ranges::transform(bits, others, bits.begin(), std::bit_and());
    return bits;
}

bool ByteSet::Piece::operator==(const Piece& other) const {
    return range.first == other.range.first && range.bytes == other.range.bytes &&
           (bits && other.bits ? *bits == *other.bits : bits == other.bits);
}

void ByteSet::add(const Range& range) {
    if (!pieces_.empty() && !pieces_.back().bits && pieces_.back().range.end() >= range.first)
        pieces_.back().range.bytes = std::max(pieces_.back().range.end(), range.end()) - pieces_.back().range.first;
    else if (range.bytes != 0) pieces_.push_back({range});
}

void ByteSet::add(Address page, const PageBits& bits) {
    // More runs than this take more room than the bits do.
    constexpr std::size_t mostRuns = 16;
    std::array<Address, 2 * mostRuns + 1> edges{};
    std::size_t count = 0;
    std::uint64_t before = 0;
    for (std::size_t line = 0; line < linesInPage; ++line) {
        for (std::uint64_t changes = bits[line] ^ (bits[line] << 1 | before); changes != 0; changes &= changes - 1) {
            if (count == 2 * mostRuns) {
                pieces_.push_back({{page, pageBytes}, std::make_shared<const PageBits>(bits)});
                return;
            }
            edges[count++] = page + line * lineBytes + static_cast<std::size_t>(std::countr_zero(changes));
        }
        before = bits[line] >> (lineBytes - 1);
    }
    edges[count] = page + pageBytes;
    for (std::size_t i = 0; i < count; i += 2) add({edges[i], edges[i + 1] - edges[i]});
}

std::vector<ByteSet::Piece>::const_iterator ByteSet::firstPast(Address address) const {
    return std::ranges::upper_bound(pieces_, address, {}, [](const Piece& piece) { return piece.range.end(); });
}

void ByteSet::forEachRunIn(const Range& range, const std::function<void(const Range&)>& visit) const {
    for (auto piece = firstPast(range.first); piece != pieces_.end() && piece->range.first < range.end(); ++piece) {
        const Range common = commonPart(piece->range, range);
        if (!piece->bits) {
            visit(common);
            continue;
        }
        forEachPart(common, lineBytes, [&](const Range& part) {
            std::uint64_t left = (*piece->bits)[lineInPage(part.first)] & bitsInLine(part.first, part.bytes);
            while (left != 0) {
                const auto offset = static_cast<unsigned>(std::countr_zero(left));
                const Range run{lineOf(part.first) + offset, static_cast<std::size_t>(std::countr_one(left >> offset))};
                visit(run);
                left &= ~bitsInLine(run.first, run.bytes);
            }
        });
    }
}

std::optional<Address> ByteSet::firstIn(const Range& range) const {
    for (auto piece = firstPast(range.first); piece != pieces_.end() && piece->range.first < range.end(); ++piece) {
        if (const std::optional<Address> found = firstInBoth(*piece, {range})) return found;
    }
    return std::nullopt;
}

std::optional<Address> ByteSet::firstCommon(const ByteSet& other) const {
    auto theirs = other.pieces_.begin();
    for (auto own = pieces_.begin(); own != pieces_.end() && theirs != other.pieces_.end();) {
        if (const std::optional<Address> found = firstInBoth(*own, *theirs)) return found;
        if (own->range.end() < theirs->range.end()) ++own;
        else ++theirs;
    }
    return std::nullopt;
}

std::size_t ByteSet::roughBytesIn(const Range& range) const {
    std::size_t bytes = 0;
    for (auto piece = firstPast(range.first); piece != pieces_.end() && piece->range.first < range.end(); ++piece)
        bytes += std::min(piece->range.end(), range.end()) - std::max(piece->range.first, range.first);
    return bytes;
}

} // namespace texelscope::emulator
