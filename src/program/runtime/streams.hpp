#pragma once

#include <cstdint>
#include <texelscope/types.h>

namespace texelscope::runtime {

/// Refuses a stream that was never made, or has been destroyed.
void requireStream(cudaStream_t stream);

/// Events read a clock that counts threads, so that a program prints the same times in every run.
void advanceEventClock(std::uint64_t threads);

} // namespace texelscope::runtime
