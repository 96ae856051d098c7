#include "codegen/nvrtc.hpp"

#include "base/recent_cache.hpp"
#include "base/text.hpp"

#include <concepts>
#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>
#include <optional>

namespace texelscope {

namespace {

void* openNvrtcLibrary() {
    for (const char* folder : {"", "/usr/local/cuda/lib64/"}) {
        for (const int major : {12, 13}) {
            if (void* library = dlopen(fmt::format("{}libnvrtc.so.{}", folder, major).c_str(), RTLD_NOW | RTLD_LOCAL))
                return library;
        }
    }
    return nullptr;
}

/// NVRTC is opened rather than linked, so that Texelscope also starts where it is not installed.
struct NvrtcFunctions {
    decltype(&nvrtcCreateProgram) createProgram = nullptr;
    decltype(&nvrtcCompileProgram) compileProgram = nullptr;
    decltype(&nvrtcGetProgramLogSize) getLogSize = nullptr;
    decltype(&nvrtcGetProgramLog) getLog = nullptr;
    decltype(&nvrtcGetCUBINSize) getCubinSize = nullptr;
    decltype(&nvrtcGetCUBIN) getCubin = nullptr;
    decltype(&nvrtcDestroyProgram) destroyProgram = nullptr;
};

std::optional<NvrtcFunctions> loadNvrtc() {
    void* library = openNvrtcLibrary();
    const auto find = [library]<class Pointer>(Pointer& function, const char* name) {
        function = reinterpret_cast<Pointer>(dlsym(library, name));
        return function != nullptr;
    };
    NvrtcFunctions nvrtc;
    const bool complete = library != nullptr && find(nvrtc.createProgram, "nvrtcCreateProgram") &&
                          find(nvrtc.compileProgram, "nvrtcCompileProgram") &&
                          find(nvrtc.getLogSize, "nvrtcGetProgramLogSize") &&
                          find(nvrtc.getLog, "nvrtcGetProgramLog") && find(nvrtc.getCubinSize, "nvrtcGetCUBINSize") &&
                          find(nvrtc.getCubin, "nvrtcGetCUBIN") && find(nvrtc.destroyProgram, "nvrtcDestroyProgram");
    return complete ? std::optional(nvrtc) : std::nullopt;
}

const std::optional<NvrtcFunctions>& loadedNvrtc() {
    static const std::optional<NvrtcFunctions> nvrtc = loadNvrtc();
    return nvrtc;
}

std::string programOutput(nvrtcProgram program, std::invocable<nvrtcProgram, std::size_t*> auto getSize,
                          std::invocable<nvrtcProgram, char*> auto getBytes) {
    std::size_t size = 0;
    getSize(program, &size);
    std::string text(size, '\0');
    if (size > 0) getBytes(program, text.data());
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
    const std::optional<NvrtcFunctions>& nvrtc = loadedNvrtc();
    nvrtcProgram program = nullptr;
    if (!nvrtc || nvrtc->createProgram(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr) != NVRTC_SUCCESS) {
        return {.log = "NVRTC was not found. Install CUDA toolkit 12 or 13, or put the folder of libnvrtc.so on "
                       "LD_LIBRARY_PATH."};
    }
    const std::string target = architecture != 0 ? fmt::format("-arch=sm_{}", architecture) : "-arch=compute_75";
    const char* option = target.c_str();
    Compilation result{.succeeded = nvrtc->compileProgram(program, 1, &option) == NVRTC_SUCCESS};
    result.log = programOutput(program, nvrtc->getLogSize, nvrtc->getLog);
    std::erase(result.log, '\0');
    result.messages = messagesIn(result.log);
    if (result.succeeded && architecture != 0)
        result.image = programOutput(program, nvrtc->getCubinSize, nvrtc->getCubin);
    nvrtc->destroyProgram(&program);
    return result;
}

} // namespace

bool nvrtcIsAvailable() { return loadedNvrtc().has_value(); }

Compilation compileWithNvrtc(const std::string& source, int architecture) {
    static RecentCache<std::pair<std::string, int>, Compilation> cache(4);
    return cache.get({source, architecture}, [&] { return compileAfresh(source, architecture); });
}

} // namespace texelscope
