#include "base/error.hpp"
#include "base/files.hpp"
#include "base/installation.hpp"
#include "capture/capture.hpp"

#include <algorithm>
#include <dlfcn.h>
#include <fmt/ranges.h>
#include <link.h>

namespace texelscope {

namespace {

std::filesystem::path findInjectionLibrary() {
    if (const auto path = installedFile("libtexelscope-capture.so")) return *path;
    refuse("libtexelscope-capture.so is not beside this program; build Texelscope with a CUDA toolkit that includes "
           "CUPTI");
}

/// Every one that is installed, separated by colons, for the injection library to try in turn.
std::string findCupti(int driverVersion) {
    std::vector<std::string> found;
    for (const std::string& candidate : cuptiCandidates(driverVersion)) {
        void* library = ::dlopen(candidate.c_str(), RTLD_LAZY | RTLD_LOCAL);
        link_map* loaded = nullptr;
        if (library == nullptr || ::dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) continue;
        const std::string path = std::filesystem::absolute(loaded->l_name);
        if (std::ranges::find(found, path) == found.end()) found.push_back(path);
    }
    if (found.empty()) {
        refuse(
            "no CUPTI was found that this driver, of CUDA {}, can run. It comes with the CUDA toolkit; put the folder "
            "of libcupti.so on LD_LIBRARY_PATH",
            driverVersion / 1000);
    }
    return fmt::to_string(fmt::join(found, ":"));
}

} // namespace

std::vector<std::string> cuptiCandidates(int driverVersion) {
    std::vector<std::string> candidates;
    for (const int major : {13, 12}) {
        // A newer major version loads, and then fails inside the program.
        if (major > driverVersion / 1000) continue;
        candidates.push_back(fmt::format("libcupti.so.{}", major));
        for (const std::string& toolkit : {std::string("cuda"), fmt::format("cuda-{}", major)}) {
            for (const char* folder : {"lib64", "extras/CUPTI/lib64"})
                candidates.push_back(fmt::format("/usr/local/{}/{}/libcupti.so.{}", toolkit, folder, major));
        }
    }
    return candidates;
}

ProcessEnd runUnderCapture(const std::vector<std::string>& command, const std::filesystem::path& rawFolder,
                           const CaptureOptions& options) {
    if (const char* other = std::getenv("CUDA_INJECTION64_PATH")) {
        refuse("another profiler is attached, through CUDA_INJECTION64_PATH={}. Run outside that tool, or unset the "
               "variable",
               other);
    }
    return runProcess(command,
                      {.environment = {"CUDA_INJECTION64_PATH=" + findInjectionLibrary().string(),
                                       "TEXELSCOPE_CAPTURE_CUPTI=" + findCupti(options.driverVersion),
                                       "TEXELSCOPE_CAPTURE_FOLDER=" + std::filesystem::absolute(rawFolder).string(),
                                       fmt::format("TEXELSCOPE_CAPTURE_BYTES={}", options.maxBytes),
                                       fmt::format("TEXELSCOPE_CAPTURE_LAUNCH={}", options.launch)},
                       .outputToError = options.outputToError});
}

} // namespace texelscope
