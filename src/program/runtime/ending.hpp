#pragma once

#include "program/run_protocol.hpp"
#include "trace/trace.hpp"

namespace texelscope::runtime {

// However a program ends, its trace is written first.

/// Ends the program from any thread, in a kernel too, with this as its last finding. A signal of 0 exits with 1.
[[noreturn]] void endWith(ProgramFinding finding, int signal = 0);
[[noreturn]] void endAsNotCovered(std::string_view what);

/// For an end that is the program's own.
void writeTrace();

/// Lets the calling thread report a crash even when its stack is full.
void prepareThreadForSignals();

/// Ends the program if its memory would pass the limit with so many more bytes.
void requireMemory(std::size_t bytes);
std::size_t memoryLimit();

std::size_t threadLimit();
run_protocol::Progress& progress();

} // namespace texelscope::runtime
