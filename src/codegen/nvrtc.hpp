#pragma once

#include <string>
#include <vector>

namespace texelscope {

struct CompilerMessage {
    std::size_t line = 0;
    bool error = false;
    std::string text;
};

struct Compilation {
    bool succeeded = false;
    std::string log;
    std::vector<CompilerMessage> messages; ///< those in kernel.cu
    std::string image;                     ///< machine code, where an architecture was named
};

bool nvrtcIsAvailable();

/// Compiles `source` as kernel.cu. Needs no GPU. With `architecture` 0 it only checks the code.
/// NVRTC is opened on first use; without it the result fails and the log says what to install.
Compilation compileWithNvrtc(const std::string& source, int architecture);

} // namespace texelscope
