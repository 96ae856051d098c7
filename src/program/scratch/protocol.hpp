#pragma once

/// What passes between Texelscope and `texelscope-scratch FOLDER MEBIBYTES [PROGRAM ARG...]`. These files lie in
/// FOLDER, which is the one place where the program's writes last.
namespace texelscope::scratch_protocol {

constexpr const char* helperName = "texelscope-scratch";

/// Says why the layer could not be made. The program was then not started.
constexpr const char* failureFileName = "scratch-failure";
/// The program's process id, as it is outside the layer.
constexpr const char* processFileName = "scratch-process";
/// For each file that the program wrote or deleted: a hash of what it then held, a space, its path, and a zero byte.
constexpr const char* changesFileName = "scratch-changes";

} // namespace texelscope::scratch_protocol
