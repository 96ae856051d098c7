#include "journal.hpp"

#include <atomic>
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <link.h>
#include <unistd.h>

namespace texelscope::inject {
namespace {

/// With the time, since a process that calls exec keeps its id.
const std::string& fileStem() {
    static const std::string& stem = *new std::string([] {
        const char* folder = std::getenv("TEXELSCOPE_CAPTURE_FOLDER");
        return std::string(folder != nullptr ? folder : ".") + "/" +
               std::to_string(std::chrono::system_clock::now().time_since_epoch().count()) + "-" +
               std::to_string(::getpid());
    }());
    return stem;
}

} // namespace

void journal(const Json& event) {
    static const int log = ::open((fileStem() + ".jsonl").c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    const std::string line = event.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
    [[maybe_unused]] const ssize_t written = ::write(log, line.data(), line.size());
}

std::string keepFile(std::string_view content, std::string_view ending) {
    static std::atomic<unsigned> serial;
    const std::filesystem::path path = fileStem() + "-" + std::to_string(serial++) + std::string(ending);
    std::ofstream file(path, std::ios::binary);
    return file.write(content.data(), static_cast<std::streamsize>(content.size())).flush() ? path.filename().string()
                                                                                            : "";
}

CallStack callStack() {
    constexpr std::size_t mostFrames = 24;
    CallStack frames(mostFrames);
    frames.resize(static_cast<std::size_t>(::backtrace(frames.data(), mostFrames)));
    return frames;
}

Json callersIn(const CallStack& stack) {
    Json list = Json::array();
    std::error_code ignored;
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", ignored);
    for (void* frame : stack) {
        Dl_info info{};
        link_map* module = nullptr;
        if (::dladdr1(frame, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) continue;
        const std::filesystem::path path =
            module->l_name[0] != 0 ? std::filesystem::absolute(module->l_name, ignored) : program;
        list.push_back(Json::array({path.string(), reinterpret_cast<std::uintptr_t>(frame) - module->l_addr}));
    }
    return list;
}

std::size_t settingOf(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? std::strtoull(value, nullptr, 10) : 0;
}

} // namespace texelscope::inject
