#pragma once

#include <llvm/ADT/Twine.h>

/// What the front end knows from the syntax tree, and leaves on a module's functions and variables as attributes.
namespace texelscope::compiler::marks {

// Each of these two has the function's name for its value.
constexpr llvm::StringLiteral kernel = "texelscope-kernel";
constexpr llvm::StringLiteral hostOnly = "texelscope-host-only";
/// A function that device code calls, and that the C library or the emulator defines.
constexpr llvm::StringLiteral library = "texelscope-library";

// On the variables that the source declares so.
constexpr llvm::StringLiteral device = "texelscope-device";
constexpr llvm::StringLiteral constant = "texelscope-constant";
constexpr llvm::StringLiteral shared = "texelscope-shared";
constexpr llvm::StringLiteral managed = "texelscope-managed";
constexpr llvm::StringLiteral reference = "texelscope-reference"; ///< to a texture or a surface
constexpr llvm::StringLiteral readOnly = "texelscope-read-only";
constexpr llvm::StringLiteral uninitialized = "texelscope-uninitialized";
constexpr llvm::StringLiteral visibleToOthers = "texelscope-visible";

/// On a kernel's parameter: its name, and the bits of its texelscope_rt::ArgumentType.
constexpr llvm::StringLiteral parameterName = "texelscope-name";
constexpr llvm::StringLiteral parameterType = "texelscope-type";

/// Starts the annotation of a local variable. The number of its bytes that start unset follows, and then its name.
constexpr llvm::StringLiteral localNote = "texelscope-local ";

/// Keeps the device's symbols apart from the host's, in one program.
constexpr llvm::StringLiteral deviceSymbolPrefix = "texelscope.device.";
constexpr llvm::StringLiteral managedSymbolPrefix = "texelscope.managed.";
/// The variable through which the host's side of a file finds the device's.
constexpr llvm::StringLiteral fileLink = "file.link";
/// In the name of the host's function that Clang writes for a kernel.
constexpr llvm::StringLiteral stubPrefix = "__device_stub__";

/// For what one side of a file defines and the other uses.
inline std::string symbolInFile(llvm::StringRef fileId, llvm::StringRef name) {
    return ("texelscope." + fileId + "." + name).str();
}

} // namespace texelscope::compiler::marks
