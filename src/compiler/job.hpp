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

/// Writes objects whose paths start with `stem`, and lists them. They and the report come from the cache if nothing
/// that decides them has changed.
Report compile(const Job& job, const std::string& stem, Words& objects);

} // namespace texelscope::compiler
