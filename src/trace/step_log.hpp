#pragma once

// One thread's run, as a file of 64-bit words. Each event is a head, and then as many words as its kind says.

#include "scenario/tables/function.hpp"
#include "scenario/values.hpp"

namespace texelscope::step_log {

constexpr std::uint64_t mostBytes = std::uint64_t{2} << 30;
/// Of a longer access, only so many bytes are kept.
constexpr std::uint32_t mostAccessBytes = 64;

enum class Kind : std::uint8_t {
    Line,
    Enter,
    Leave,
    LoopBegin,
    LoopTurn,
    LoopEnd,
    LoopEndAtTest,
    Value,   ///< `number` is its place in the variable; one word follows
    Bytes,   ///< a whole variable of `number` bytes follows
    Read,    ///< this and the next two: the address follows, and then the first of `number` bytes
    Write,   //
    Atomic,  //
    Fetch,   ///< `number` is its texture's index; a Fetch follows
    Barrier, //
    Shared, ///< `probe` is the array's index, and its `number` bytes follow. They come after a barrier, if they changed
    Writer, ///< of the shared memory that was just read: `probe` is the thread, and `number` counts its earlier writes
    Finding ///< the emulator saw something wrong
};

struct Head {
    std::uint32_t probe : 24;
    Kind kind : 8;
    std::uint32_t number;
};
static_assert(sizeof(Head) == sizeof(std::uint64_t));

/// It is passed on as its bytes.
struct Fetch {
    Function function{};
    FetchType type{};
    std::uint8_t component = 0;
    BoundaryMode boundaryMode{};
    bool writes = false;
    std::array<std::uint32_t, maxArguments> words{};
    Words value{};
};

constexpr std::uint64_t wordsFor(std::uint64_t bytes) { return (bytes + 7) / 8; }

constexpr std::uint64_t wordsAfter(const Head& head) {
    switch (head.kind) {
    case Kind::Value: return 1;
    case Kind::Bytes:
    case Kind::Shared: return wordsFor(head.number);
    case Kind::Read:
    case Kind::Write:
    case Kind::Atomic: return 1 + wordsFor(head.number < mostAccessBytes ? head.number : mostAccessBytes);
    case Kind::Fetch: return wordsFor(sizeof(Fetch));
    default: return 0;
    }
}

} // namespace texelscope::step_log
