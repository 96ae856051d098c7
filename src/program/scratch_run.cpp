#include "program/scratch_run.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/installation.hpp"
#include "base/limits.hpp"
#include "program/scratch/protocol.hpp"

#include <fstream>

namespace texelscope {

std::string whyNoScratchLayer() {
    try {
        const TemporaryFolder folder;
        const int exitCode = runInScratchLayer({}, folder.path(), {}, {}).process.exitCode;
        return exitCode == 0 ? "" : fmt::format("{} exited with {}", scratch_protocol::helperName, exitCode);
    } catch (const UserError& error) {
        return error.what();
    }
}

RunEnd runInScratchLayer(const std::vector<std::string>& command, const std::filesystem::path& lasting,
                         ProcessOptions options, const RunLimits& limits, RunObserver observer) {
    using namespace scratch_protocol;
    const std::optional<std::filesystem::path> helper = installedFile(helperName);
    if (!helper) refuse("{} is not beside this program; install Texelscope again", helperName);
    std::vector<std::string> wrapped{helper->string(), lasting.string(), std::to_string(limits.memoryMebibytes)};
    wrapped.insert(wrapped.end(), command.begin(), command.end());
    observer.innerProcess = [&] {
        int process = 0;
        std::ifstream(lasting / processFileName) >> process;
        return process;
    };
    RunEnd end = runSupervised(wrapped, std::move(options), limits, observer);
    if (std::filesystem::exists(lasting / failureFileName))
        refuse("{}", readFile(lasting / failureFileName, limits::mebibyte));

    std::ifstream listing(lasting / changesFileName);
    std::size_t hash = 0;
    for (std::string path; listing >> hash && std::getline(listing.ignore(), path, '\0');) end.files[path] = hash;
    return end;
}

} // namespace texelscope
