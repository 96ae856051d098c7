#pragma once

#include <cstdint>
#include <string>

namespace texelscope::runtime {

class Worker;

// What kernels print is held back until the host waits for them, as CUDA does, and shown in the order of the blocks.

void printFromKernel(Worker& worker, std::string_view text);
void queueDeviceOutput(std::uint32_t launch, std::uint64_t firstBlock, std::string text);
void showDeviceOutput();

/// For a program that ends without having waited.
void reportLostOutput();

} // namespace texelscope::runtime
