#pragma once

#include <chrono>

namespace texelscope {

// After a kernel's fault on an H100, a frame that is drawn while CUDA works can hang for seconds, so there the two take
// turns. docs/hardware.md has the whole defect.

/// Held while a worker or a child process uses the card. It waits for a DrawingTurn to end, and may be nested.
class CudaTurn {
public:
    CudaTurn();
    CudaTurn(const CudaTurn&) = delete;
    CudaTurn& operator=(const CudaTurn&) = delete;
    ~CudaTurn();
};

/// Held until OpenGL has finished a frame.
class DrawingTurn {
public:
    /// Waits for CUDA, unless that has had the card for `patience` already: an endless kernel must not stop the window.
    explicit DrawingTurn(std::chrono::milliseconds patience = std::chrono::seconds(1));
    DrawingTurn(const DrawingTurn&) = delete;
    DrawingTurn& operator=(const DrawingTurn&) = delete;
    ~DrawingTurn();
};

} // namespace texelscope
