#include "base/error.hpp"
#include "base/files.hpp"
#include "capture/capture.hpp"

#include <dlfcn.h>
#include <link.h>

namespace texelscope {

namespace {

std::filesystem::path findInjectionLibrary() {
    const std::filesystem::path folder = executablePath().parent_path();
    for (const char* place : {"../lib", "../lib/texelscope", "."}) {
        const std::filesystem::path path = folder / place / "libtexelscope-capture.so";
        if (std::filesystem::exists(path)) return std::filesystem::canonical(path);
    }
    refuse("libtexelscope-capture.so is not beside this program; build Texelscope with a CUDA toolkit that includes "
           "CUPTI");
}

std::string findCupti() {
    for (const char* folder : {"", "/usr/local/cuda/lib64/", "/usr/local/cuda/extras/CUPTI/lib64/"}) {
        for (const int major : {13, 12}) {
            void* library = ::dlopen(fmt::format("{}libcupti.so.{}", folder, major).c_str(), RTLD_LAZY | RTLD_LOCAL);
            link_map* loaded = nullptr;
            if (library != nullptr && ::dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) == 0)
                return std::filesystem::absolute(loaded->l_name).string();
        }
    }
    refuse(
        "CUPTI was not found. It comes with CUDA toolkit 12 or 13; put the folder of libcupti.so on LD_LIBRARY_PATH");
}

} // namespace

ProcessEnd runUnderCapture(const std::vector<std::string>& command, const std::filesystem::path& rawFolder,
                           const CaptureOptions& options) {
    if (const char* other = std::getenv("CUDA_INJECTION64_PATH")) {
        refuse("another profiler is attached, through CUDA_INJECTION64_PATH={}. Run outside that tool, or unset the "
               "variable",
               other);
    }
    return runProcess(command,
                      {.environment = {"CUDA_INJECTION64_PATH=" + findInjectionLibrary().string(),
                                       "TEXELSCOPE_CAPTURE_CUPTI=" + findCupti(),
                                       "TEXELSCOPE_CAPTURE_FOLDER=" + std::filesystem::absolute(rawFolder).string(),
                                       fmt::format("TEXELSCOPE_CAPTURE_BYTES={}", options.maxBytes),
                                       fmt::format("TEXELSCOPE_CAPTURE_LAUNCH={}", options.launch)},
                       .outputToError = options.outputToError});
}

} // namespace texelscope
