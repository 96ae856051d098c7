#pragma once

#include <cstddef>
#include <optional>

namespace texelscope {

/// What a process and its descendants do with the processor.
struct ProcessorUse {
    double seconds = 0;       ///< of all their threads, since they started
    std::size_t runnable = 0; ///< the threads that run, or would if a core were free
};
ProcessorUse processorUseOf(int process);

/// The one thread that runs, if all others, the descendants' too, wait for a lock with no time limit.
std::optional<int> loneThreadOf(int process);

std::size_t residentBytesOf(int process);

/// Whether it is reading its standard input, and this process's own is a terminal.
bool waitsForTerminal(int process);

} // namespace texelscope
