#include "timed_programs.hpp"

#include "support/support.hpp"

#include <cstdlib>
#include <fmt/format.h>

namespace texelscope::test {
namespace {

Words followedBy(Words first, const Words& rest) {
    first.insert(first.end(), rest.begin(), rest.end());
    return first;
}

std::string outputOf(const Words& command, const Words& environment = {}) {
    const Finished done = execute(command, environment);
    if (done.exitCode != 0)
        throw std::runtime_error(fmt::format("{} exited with {}: {}", command.front(), done.exitCode, done.output));
    return done.output;
}

std::string settingFromDev(const char* variable) {
    const char* value = std::getenv(variable);
    if (value == nullptr) throw MissingTool(fmt::format("needs ${}, which ./dev bench sets", variable));
    return value;
}

std::string buildAsCpp(const std::filesystem::path& source, const TemporaryFolder& folder, const Words& flags = {}) {
    std::string program = (folder.path() / source.stem()).string();
    outputOf(followedBy({settingFromDev("CXX"), "-O2", "-x", "c++", source.string(), "-o", program}, flags));
    return program;
}

/// OpenCL gets a process of its own, because PoCL loads another LLVM than ours. The program is built only now, so that
/// the project's build needs no OpenCL.
std::string outputThroughOpenCl(const Words& launcher, const std::filesystem::path& source, const Words& arguments) {
    const std::string pocl = settingFromDev("TEXELSCOPE_POCL");
    const TemporaryFolder folder;
    const std::string program =
        buildAsCpp(source, folder, {"-I" + pocl + "/include", "-L" + pocl + "/lib", "-lOpenCL"});
    return outputOf(followedBy(followedBy(launcher, {program}), arguments),
                    {"LD_LIBRARY_PATH=" + pocl + "/lib", "OCL_ICD_VENDORS=" + pocl + "/etc/OpenCL/vendors",
                     "POCL_CACHE_DIR=" + folder.path().string()});
}

} // namespace

std::string outputUnderCheck(const std::filesystem::path& source, const Words& arguments) {
    return outputOf(followedBy(
        {builtProgram("texelscope").string(), "check", "--fail-on", "warning,failure", source.string(), "--"},
        arguments));
}

std::string outputOfNativeBuild(const std::filesystem::path& source, const Words& arguments) {
    const TemporaryFolder folder;
    return outputOf(followedBy({buildAsCpp(source, folder)}, arguments));
}

std::string outputUnderPocl(const std::filesystem::path& source, const Words& arguments) {
    return outputThroughOpenCl({}, source, arguments);
}

std::string outputUnderOclgrind(const std::filesystem::path& source, const Words& arguments) {
    if (execute({"sh", "-c", "command -v oclgrind"}).exitCode != 0) throw MissingTool("needs oclgrind on the PATH");
    return outputThroughOpenCl({"oclgrind", "--data-races", "--uninitialized"}, source, arguments);
}

double numberAfter(std::string_view label, const std::string& output) {
    const std::size_t place = output.find(fmt::format("{} ", label));
    if (place == std::string::npos) throw std::runtime_error(fmt::format("no \"{}\" in: {}", label, output));
    return std::stod(output.substr(place + label.size()));
}

} // namespace texelscope::test
