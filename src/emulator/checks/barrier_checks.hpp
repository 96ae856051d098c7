#pragma once

namespace texelscope::emulator {

class Worker;

/// Before the threads that wait at a barrier go on.
void checkBarrier(Worker& worker);

/// For a warp whose lanes wait in warp functions, when no thread of the block can go on.
void checkStuckLanes(Worker& worker, unsigned warp);

} // namespace texelscope::emulator
