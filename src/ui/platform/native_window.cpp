#include "ui/platform/native_window.hpp"

#include "base/error.hpp"
#include "ui/platform/toolkit.hpp"

#include <glad/glad.h>
#include <vector>

#include <GLFW/glfw3.h>
#include <algorithm>
#include <filesystem>
#include <fmt/ranges.h>
#include <imgui_impl_glfw.h>

namespace texelscope {
namespace {

struct Platform {
    const char* name;
    const char* displayVariable; ///< null where no display is needed
    int glfwPlatform;
    int contextApi;
};

constexpr auto platforms = std::to_array<Platform>({
    {"Wayland", "WAYLAND_DISPLAY", GLFW_PLATFORM_WAYLAND, GLFW_EGL_CONTEXT_API},
    {"X11 with GLX", "DISPLAY", GLFW_PLATFORM_X11, GLFW_NATIVE_CONTEXT_API},
    {"X11 with EGL", "DISPLAY", GLFW_PLATFORM_X11, GLFW_EGL_CONTEXT_API},
    {"EGL with no display", nullptr, GLFW_PLATFORM_NULL, GLFW_EGL_CONTEXT_API},
});

bool isOnOffer(const Platform& platform, bool offscreen) {
    if (platform.displayVariable == nullptr) return offscreen;
    const char* display = std::getenv(platform.displayVariable);
    return display != nullptr && display[0] != 0;
}

/// On a system with no Mesa, lists the build's own after the system's drivers. EGL reads the list once.
void offerSoftwareGl() {
    std::error_code ignored;
    if (!std::filesystem::exists(TEXELSCOPE_SOFTWARE_GL, ignored)) return;
    std::vector<std::string> vendors;
    for (const char* folder : {"/etc/glvnd/egl_vendor.d", "/usr/share/glvnd/egl_vendor.d"}) {
        for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
            if (entry.path().stem().string().ends_with("mesa")) return;
            vendors.push_back(entry.path());
        }
    }
    std::ranges::sort(vendors);
    vendors.emplace_back(TEXELSCOPE_SOFTWARE_GL);
    ::setenv("__EGL_VENDOR_LIBRARY_FILENAMES", fmt::to_string(fmt::join(vendors, ":")).c_str(), 0);
}

std::string glfwProblem() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason given";
}

std::array<int, 2> firstSize(bool offscreen) {
    constexpr std::array<int, 2> usual{1500, 900};
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    if (offscreen || monitor == nullptr) return usual;
    std::array<int, 2> room{};
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, room.data(), &room[1]);
    const float scale = ImGui_ImplGlfw_GetContentScaleForMonitor(monitor);
    const auto side = [&](std::size_t axis) {
        return std::min(static_cast<int>(static_cast<float>(usual[axis]) * scale), std::max(room[axis], 640));
    };
    return {side(0), side(1)};
}

GLFWwindow* tryPlatform(const Platform& platform, std::array<int, 2>& size, bool offscreen) {
    glfwInitHint(GLFW_PLATFORM, platform.glfwPlatform);
    if (glfwInit() == GLFW_FALSE) return nullptr;
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, platform.contextApi);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_VISIBLE, offscreen ? GLFW_FALSE : GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "texelscope");
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "texelscope");
    if (size[0] == 0 || size[1] == 0) size = firstSize(offscreen);
    return glfwCreateWindow(offscreen ? 64 : size[0], offscreen ? 64 : size[1], "Texelscope", nullptr, nullptr);
}

} // namespace

GLFWwindow* openNativeWindow(std::array<int, 2>& size, bool offscreen) {
    offerSoftwareGl();
    std::string reasons;
    for (const Platform& platform : platforms) {
        if (!isOnOffer(platform, offscreen)) continue;
        if (GLFWwindow* window = tryPlatform(platform, size, offscreen)) {
            glfwMakeContextCurrent(window);
            gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress));
            return window;
        }
        reasons += fmt::format("\n  {}: {}", platform.name, glfwProblem());
        glfwTerminate();
    }
    if (reasons.empty())
        refuse("there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. `texelscope run` and `texelscope "
               "screenshot` need none");
    refuse("cannot open a window with OpenGL 3.3. Check the display, or install or update the graphics driver; "
           "`texelscope run` needs neither{}",
           reasons);
}

} // namespace texelscope
