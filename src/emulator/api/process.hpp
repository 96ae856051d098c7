#pragma once

#include "emulator/api/shutdown.hpp"

namespace texelscope::emulator {

/// The emulator inside a running program.
struct Process {
    Process(DeviceOptions options, run_protocol::Progress& progress)
        : device(std::move(options), progress), shutdown(device) {}

    Device device;
    Shutdown shutdown;
};

/// It is made as the library loads, and never destroyed, since the program's own destructors may still call CUDA.
union ProcessStorage {
    constexpr ProcessStorage() : unmade() {}
    ProcessStorage(const ProcessStorage&) = delete;
    ProcessStorage& operator=(const ProcessStorage&) = delete;
    constexpr ~ProcessStorage() {}

    char unmade;
    Process process;
};
inline constinit ProcessStorage processStorage;

inline Device& device() { return processStorage.process.device; }
inline Shutdown& shutdown() { return processStorage.process.shutdown; }

} // namespace texelscope::emulator
