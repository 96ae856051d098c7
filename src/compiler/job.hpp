#pragma once

#include "compiler/protocol.hpp"
#include "compiler/toolchain.hpp"

namespace texelscope::compiler {

class InputFiles;

/// One side of one source file.
struct Job {
    const Options& options;
    InputFiles& inputs;
    const Toolchain& toolchain;
    SourceInput source;
    Side side = Side::Host;
    std::string fileId; ///< in the symbols that join the two sides

    [[nodiscard]] bool isCuda() const { return source.language == Language::Cuda; }
    [[nodiscard]] bool isDevice() const { return side == Side::Device; }
};

/// Writes the object, unless the report has errors. Both come from the cache if nothing that decides them has changed.
Report compile(const Job& job, const std::string& object);

} // namespace texelscope::compiler
