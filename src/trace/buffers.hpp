#pragma once

// A program's memory as the debugger names it. A *buffer* is an allocation, an array or a device variable.

#include "trace/trace.hpp"

namespace texelscope {

/// Buffers are numbered as they are made, so a number means the same in every run and every build of one source.
using BufferId = std::uint32_t;

struct BufferPart {
    BufferId buffer = 0;
    std::size_t offset = 0;
    std::size_t bytes = 0;
    bool operator==(const BufferPart&) const = default;
};

/// Before or after a launch, which is counted from 1.
struct Moment {
    std::uint32_t launch = 0;
    bool isAfter = true;

    /// The last launch that has ended by then.
    [[nodiscard]] std::uint32_t lastEnded() const { return isAfter ? launch : launch - 1; }
    bool operator==(const Moment&) const = default;
};

/// What a launch that used a buffer tells of its shape.
struct LaunchClues {
    Index3 grid{};
    Index3 block{};
    std::vector<std::uint32_t> numbers; ///< among its arguments, which may be a width or a height
    std::size_t rowDistance = 0;        ///< in bytes, between the rows that its first block touched; 0 if not known
    bool writes = false;
};

struct LaunchRange {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
};

struct BufferFacts {
    BufferId id = 0;
    std::string name; ///< of its variable, or else of a kernel's parameter; may be empty
    Place allocatedAt;
    MemoryKind kind{};
    std::uint64_t address = 0;
    std::size_t bytes = 0;
    std::size_t pitch = 0; ///< this and the next two are 0 unless an allocation, a copy or a texture tells
    std::size_t rowBytes = 0;
    std::size_t rowsInSlice = 0;
    std::vector<Extent> levels; ///< of an array whose texels are stored one by one
    std::optional<TexelFormat> element;
    std::optional<LaunchClues> clues;
    LaunchRange life;                 ///< the launches during which it exists
    std::vector<LaunchRange> writers; ///< the launches that wrote to it. Of very many, a range may hold others too
    bool isCopiedTo = false;          ///< or filled

    [[nodiscard]] bool existsIn(std::uint32_t launch) const { return life.first <= launch && launch <= life.last; }
};

/// What is known of each byte of a snapshot.
namespace byte_marks {
constexpr std::uint8_t filled = 1;
constexpr std::uint8_t padding = 2;
constexpr std::uint8_t read = 4; ///< and not written by the launch. Fetches count only where they may race
constexpr std::uint8_t written = 8;
} // namespace byte_marks

/// A buffer as a launch found it or left it.
struct Snapshot {
    std::uint32_t launch = 0;
    BufferId buffer = 0;
    Buffer bytes;
    Buffer marks;
};

/// One thing that wrote to a few bytes.
struct PastWrite {
    enum class By : std::uint8_t { Thread, Atomic, Copy, Fill, Host };

    By by = By::Thread;
    std::uint32_t launch = 0; ///< for the last three, how many launches came before it
    Place place;
    std::string name; ///< of the kernel or the call
    Extent thread{};  ///< by its place in the whole grid
    /// What all the bytes held afterwards. An atomic has its operand here, since its result depends on the order.
    std::vector<std::uint8_t> value;
    std::optional<BufferPart> source; ///< of a copy from another buffer
};

/// In the order that they were made.
struct History {
    static constexpr std::size_t mostKept = 1000;

    std::vector<PastWrite> writes; ///< the last ones
    std::uint64_t count = 0;
};

/// An array of the host's, as it was last.
struct HostArray {
    std::string name; ///< may be empty
    Place allocatedAt;
    std::optional<ScalarType> type;
    Buffer bytes;
};

} // namespace texelscope
