#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

/// Runs the programs of bench/programs, which measure themselves. Each function gives what the program printed, and
/// throws if it fails.
namespace texelscope::test {

/// The benchmark is skipped rather than failed.
struct MissingTool : std::runtime_error {
    using std::runtime_error::runtime_error;
};

using Words = std::vector<std::string>;

/// A warning is a failure too.
std::string outputUnderCheck(const std::filesystem::path& source, const Words& arguments = {});
/// Built as C++ by $CXX -O2.
std::string outputOfNativeBuild(const std::filesystem::path& source, const Words& arguments);
/// From the environment at $TEXELSCOPE_POCL.
std::string outputUnderPocl(const std::filesystem::path& source, const Words& arguments);
/// With its checks for races and for uninitialized values.
std::string outputUnderOclgrind(const std::filesystem::path& source, const Words& arguments);

/// As 0.5 follows "seconds" in "seconds 0.5 checksum 7".
double numberAfter(std::string_view label, const std::string& output);

} // namespace texelscope::test
