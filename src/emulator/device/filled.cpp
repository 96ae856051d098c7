#include "emulator/device/filled.hpp"

#include "base/numbers.hpp"

#include <bit>

namespace texelscope::emulator::filled {

namespace {

enum class Share : std::uint8_t { None, Some, All };

constexpr std::size_t pageCount = cudaMemory.bytes / pageBytes;
static_assert(pageCount * (sizeof(PageBits) + sizeof(Share)) <= filledMemory.bytes);

std::size_t numberOf(Address page) { return (page - cudaMemory.first) / pageBytes; }
PageBits& ownBitsOf(Address page) { return at<PageBits>(filledMemory.first)[numberOf(page)]; }
Share& shareOf(Address page) { return at<Share>(filledMemory.first + pageCount * sizeof(PageBits))[numberOf(page)]; }

/// `change` edits a page's bits.
template <class Change> void edit(Address page, Change change) {
    PageBits bits = bitsOf(page);
    change(bits);
    shareOf(page) = bits == allBits ? Share::All : bits == noBits ? Share::None : Share::Some;
    if (shareOf(page) == Share::Some) ownBitsOf(page) = bits;
}

void set(const Range& range, Share share) {
    forEachPart(range, pageBytes, [&](const Range& part) {
        const Address page = pageOf(part.first);
        if (shareOf(page) == share) return;
        if (part.bytes == pageBytes) shareOf(page) = share;
        else edit(page, [&](PageBits& bits) { setBits(bits, part, share == Share::All); });
    });
}

} // namespace

const PageBits& bitsOf(Address page) {
    return shareOf(page) == Share::Some ? ownBitsOf(page) : shareOf(page) == Share::All ? allBits : noBits;
}

void forEachGap(const Range& range, const std::function<void(const Range&)>& visit) {
    forEachPart(range, pageBytes, [&](const Range& part) {
        const Address page = pageOf(part.first);
        if (shareOf(page) == Share::None) visit(part);
        if (shareOf(page) != Share::Some) return;
        forEachPart(part, lineBytes, [&](const Range& line) {
            std::uint64_t gaps = bitsInLine(line.first, line.bytes) & ~ownBitsOf(page)[lineInPage(line.first)];
            while (gaps != 0) {
                const int start = std::countr_zero(gaps);
                const Range gap{lineOf(line.first) + static_cast<std::size_t>(start),
                                static_cast<std::size_t>(std::countr_one(gaps >> start))};
                visit(gap);
                gaps &= ~bitsInLine(gap.first, gap.bytes);
            }
        });
    });
}

bool hasAll(const Range& range) {
    bool isFilled = true;
    for (Address page = pageOf(range.first); isFilled && page < range.end(); page += pageBytes) {
        if (shareOf(page) != Share::All)
            forEachGap(commonPart(range, {page, pageBytes}), [&](const Range& /*gap*/) { isFilled = false; });
    }
    return isFilled;
}

void add(const Range& range) { set(range, Share::All); }

void add(const ByteSet& bytes) {
    for (const ByteSet::Piece& piece : bytes.pieces()) {
        if (!cudaMemory.contains(piece.range.first)) continue;
        if (!piece.bits) add(piece.range);
        else if (shareOf(piece.range.first) != Share::All)
            edit(piece.range.first, [&](PageBits& bits) { addBits(bits, *piece.bits); });
    }
}

void remove(const Range& range) {
    set(range, Share::None);
    discardPages({addressOf(&ownBitsOf(roundUp(range.first, pageBytes))),
                  (std::max(range.bytes / pageBytes, std::size_t{1}) - 1) * sizeof(PageBits)});
}

void copy(Address to, const Range& from) {
    // A page at a time, from the end that an overlap does not reach first.
    std::vector<Range> parts;
    forEachPart(from, pageBytes, [&](const Range& part) { parts.push_back(part); });
    if (to > from.first) std::ranges::reverse(parts);
    const auto moved = [&](const Range& range) { return Range{to + (range.first - from.first), range.bytes}; };
    std::vector<Range> gaps;
    for (const Range& part : parts) {
        gaps.clear();
        forEachGap(part, [&](const Range& gap) { gaps.push_back(gap); });
        add(moved(part));
        for (const Range& gap : gaps) set(moved(gap), Share::None);
    }
}

} // namespace texelscope::emulator::filled
