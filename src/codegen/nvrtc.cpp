#include "codegen/nvrtc.hpp"

#include "base/recent_cache.hpp"
#include "base/text.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

namespace texelscope {

namespace {

void* nvrtcLibrary() {
    static void* const library = [] {
        for (const char* folder : {"", "/usr/local/cuda/lib64/"}) {
            for (const int major : {12, 13}) {
                if (void* opened =
                        dlopen(fmt::format("{}libnvrtc.so.{}", folder, major).c_str(), RTLD_NOW | RTLD_LOCAL))
                    return opened;
            }
        }
        return static_cast<void*>(nullptr);
    }();
    return library;
}

/// Every NVRTC function returns a status. Declaring them by use keeps its header out of a build without CUDA.
template <class... Args> bool callNvrtc(const char* name, Args... args) {
    const auto function = reinterpret_cast<int (*)(Args...)>(dlsym(nvrtcLibrary(), name));
    return function != nullptr && function(args...) == 0;
}

std::string programOutput(void* program, const char* sizeFunction, const char* readFunction) {
    std::size_t size = 0;
    callNvrtc(sizeFunction, program, &size);
    std::string text(size, '\0');
    if (size > 0) callNvrtc(readFunction, program, text.data());
    return text;
}

std::vector<CompilerMessage> messagesIn(std::string_view log) {
    constexpr std::string_view prefix = "kernel.cu(";
    std::vector<CompilerMessage> messages;
    for (const std::string_view line : split(log, '\n')) {
        const std::size_t close = line.find("): ");
        if (!line.starts_with(prefix) || close == std::string_view::npos) continue;
        const std::string_view text = line.substr(close + 3);
        const double number = parseNumber(line.substr(prefix.size(), close - prefix.size())).value_or(0);
        messages.push_back({static_cast<std::size_t>(number),
                            !text.starts_with("warning") && !text.starts_with("remark"), std::string(text)});
    }
    return messages;
}

Compilation compileAfresh(const std::string& source, int architecture) {
    void* program = nullptr;
    if (!nvrtcIsAvailable() ||
        !callNvrtc("nvrtcCreateProgram", &program, source.c_str(), "kernel.cu", 0, nullptr, nullptr)) {
        return {.log = "NVRTC was not found. Install CUDA toolkit 12 or 13, or put the folder of libnvrtc.so on "
                       "LD_LIBRARY_PATH."};
    }
    const std::string target = architecture != 0 ? fmt::format("-arch=sm_{}", architecture) : "-arch=compute_75";
    const char* option = target.c_str();
    Compilation result{.succeeded = callNvrtc("nvrtcCompileProgram", program, 1, &option)};
    result.log = programOutput(program, "nvrtcGetProgramLogSize", "nvrtcGetProgramLog");
    std::erase(result.log, '\0');
    result.messages = messagesIn(result.log);
    if (result.succeeded && architecture != 0)
        result.image = programOutput(program, "nvrtcGetCUBINSize", "nvrtcGetCUBIN");
    callNvrtc("nvrtcDestroyProgram", &program);
    return result;
}

} // namespace

bool nvrtcIsAvailable() { return nvrtcLibrary() != nullptr; }

Compilation compileWithNvrtc(const std::string& source, int architecture) {
    static RecentCache<std::pair<std::string, int>, Compilation> cache(4);
    return cache.get({source, architecture}, [&] { return compileAfresh(source, architecture); });
}

} // namespace texelscope
