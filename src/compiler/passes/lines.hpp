#pragma once

#include "compiler/job.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>

namespace texelscope::compiler {

/// Of a function, a variable or an instruction in the debug information. Empty unless it is in the user's files.
template <class Node> Line lineOf(const Node* node, const Toolchain& toolchain) {
    if (node == nullptr) return {};
    const std::string file = (std::filesystem::path(node->getDirectory().str()) / node->getFilename().str()).string();
    return toolchain.holds(file) ? Line() : Line{file, node->getLine()};
}

inline Line lineOf(const llvm::Instruction& instruction, const Toolchain& toolchain) {
    return lineOf(instruction.getDebugLoc().get(), toolchain);
}

} // namespace texelscope::compiler
