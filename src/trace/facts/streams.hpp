#pragma once

#include "trace/facts/memory.hpp"

// What is seen of the order of queued work.

namespace texelscope::seen {

/// A launch, a copy, a fill, or an allocation or a release in a stream.
struct Work {
    enum class Stream : std::uint8_t { Default, Blocking, NonBlocking };

    std::string name;
    Place place;
    Stream stream{};
    bool isStaged = false; ///< a cudaMemcpy from pageable memory, which returns before its end has arrived
};

struct MissingWait {
    /// What comes too early.
    enum class Reason : std::uint8_t { OtherStream, Host, Destruction };

    Reason reason{};
    Work earlier;
    SeenMemory memory;
    bool earlierWrites = false;
    bool laterWrites = false;
    Work::Stream laterStream{};
    bool changesNothing = false; ///< both write, and the later only what is there
};

} // namespace texelscope::seen
