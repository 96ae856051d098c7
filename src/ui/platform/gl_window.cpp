#include "ui/platform/gl_window.hpp"

#include "base/error.hpp"
#include "ui/platform/native_window.hpp"

#include <glad/glad.h>

#include <GLFW/glfw3.h>
#include <algorithm>
#include <atomic>
#include <dlfcn.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <utility>

namespace texelscope {

namespace {

std::atomic<bool> woken;

/// The H100's chip, under each of its names.
bool isHopper(std::string_view renderer) {
    return std::ranges::any_of(std::array{"NVIDIA H100", "NVIDIA H20", "NVIDIA H800", "NVIDIA GH200"},
                               [&](const char* name) { return renderer.starts_with(name); });
}

struct RenderTarget {
    GLuint colour = 0;
    GLuint framebuffer = 0;
};

RenderTarget makeTarget(std::array<int, 2> size) {
    RenderTarget target;
    glGenRenderbuffers(1, &target.colour);
    glBindRenderbuffer(GL_RENDERBUFFER, target.colour);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size[0], size[1]);
    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target.colour);
    return target;
}

GlWindow& ownerOf(GLFWwindow* window) { return *static_cast<GlWindow*>(glfwGetWindowUserPointer(window)); }

ImRect screenArea(std::array<int, 2> corner, std::array<int, 2> size) {
    const ImVec2 start(static_cast<float>(corner[0]), static_cast<float>(corner[1]));
    return {start, start + ImVec2(static_cast<float>(size[0]), static_cast<float>(size[1]))};
}

/// Null where there is none.
GLFWmonitor* monitorUnder(const ImRect& window) {
    int count = 0;
    GLFWmonitor** first = glfwGetMonitors(&count);
    const std::span monitors(first, static_cast<std::size_t>(count));
    std::vector<ImRect> areas;
    for (GLFWmonitor* monitor : monitors) {
        std::array<int, 2> corner{};
        glfwGetMonitorPos(monitor, corner.data(), &corner[1]);
        const GLFWvidmode* mode = glfwGetVideoMode(monitor);
        areas.push_back(screenArea(corner, mode != nullptr ? std::array{mode->width, mode->height} : std::array{0, 0}));
    }
    return areas.empty() ? nullptr : monitors[mostOverlapped(areas, window)];
}

} // namespace

std::size_t mostOverlapped(std::span<const ImRect> monitors, const ImRect& window) {
    const auto overlap = [&](ImRect monitor) {
        monitor.ClipWithFull(window);
        return monitor.GetArea();
    };
    return static_cast<std::size_t>(std::ranges::max_element(monitors, {}, overlap) - monitors.begin());
}

std::array<int, 3> Pixels::at(ImVec2 position) const {
    const std::size_t index = 3 * (static_cast<std::size_t>(position.y) * width + static_cast<std::size_t>(position.x));
    return {rgb.at(index), rgb.at(index + 1), rgb.at(index + 2)};
}

GlWindow::GlWindow(std::array<int, 2> size, bool offscreen) : offscreen_(offscreen), size_(size) {
    window_ = openNativeWindow(size_, offscreen);
    fragile_ = isHopper(reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    ImGui::CreateContext();
    ImPlot::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
    io.ConfigDragClickToInputText = true;
    io.ConfigInputTextCursorBlink = false;
    // Dear ImGui's loader closes OpenGL at shutdown but keeps its addresses for the next window, so it is held open,
    // and GLFW is never terminated.
    for (const char* library : {"libOpenGL.so.0", "libGL.so.1"}) ::dlopen(library, RTLD_LAZY | RTLD_NODELETE);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    if (offscreen) {
        framebuffer_ = makeTarget(size_).framebuffer;
        return;
    }
    glfwSwapInterval(1);
    glfwSetWindowSizeLimits(window_, 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwSetWindowUserPointer(window_, this);
    glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { ownerOf(window).damaged_ = true; });
    glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* window, int, int) { ownerOf(window).damaged_ = true; });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        ownerOf(window).dropped_.assign(paths, paths + count);
    });
    ImGui_ImplGlfw_InitForOpenGL(window_, true);
}

GlWindow::~GlWindow() {
    ImGui_ImplOpenGL3_Shutdown();
    if (!offscreen_) ImGui_ImplGlfw_Shutdown();
    ImPlot::DestroyContext();
    ImGui::DestroyContext();
    glfwDestroyWindow(window_);
}

void GlWindow::beginFrame() {
    ImGui_ImplOpenGL3_NewFrame();
    if (offscreen_) {
        ImGui::GetIO().DisplaySize = {static_cast<float>(size_[0]), static_cast<float>(size_[1])};
        ImGui::GetIO().DeltaTime = 1.0F / 20;
    } else {
        ImGui_ImplGlfw_NewFrame();
    }
    ImGui::NewFrame();
}

void GlWindow::render(const ImVec4& background) {
    ImGui::Render();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glClearColor(background.x, background.y, background.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    if (fragile_) glFinish();
}

void GlWindow::present() {
    if (!offscreen_) glfwSwapBuffers(window_);
    if (offscreen_ || fragile_) glFinish();
}

Pixels GlWindow::readPixels(const ImRect& area) const {
    const ImGuiIO& io = ImGui::GetIO();
    const ImVec2 corner = ImFloor(ImVec2(area.Min.x, io.DisplaySize.y - area.Max.y) * io.DisplayFramebufferScale);
    const ImVec2 extent = ImFloor(area.GetSize() * io.DisplayFramebufferScale);
    Pixels pixels{static_cast<std::size_t>(extent.x), static_cast<std::size_t>(extent.y)};
    std::vector<std::uint8_t> upsideDown(pixels.width * pixels.height * 3);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(static_cast<int>(corner.x), static_cast<int>(corner.y), static_cast<int>(extent.x),
                 static_cast<int>(extent.y), GL_RGB, GL_UNSIGNED_BYTE, upsideDown.data());
    for (std::size_t y = pixels.height; y-- > 0;) {
        const std::uint8_t* row = &upsideDown[y * pixels.width * 3];
        pixels.rgb.insert(pixels.rgb.end(), row, row + pixels.width * 3);
    }
    return pixels;
}

Pixels GlWindow::drawApart(std::array<int, 2> size, const std::function<bool()>& layOut) {
    const RenderTarget target = makeTarget(size);
    const bool hasRoom = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    const GLuint own = std::exchange(framebuffer_, target.framebuffer);
    ImGuiIO& io = ImGui::GetIO();
    const ImVec2 ownSize = std::exchange(io.DisplaySize, {static_cast<float>(size[0]), static_cast<float>(size[1])});
    const ImVec2 ownScale = std::exchange(io.DisplayFramebufferScale, {1, 1});
    io.ConfigFlags |= ImGuiConfigFlags_NoMouse;
    Pixels pixels;
    while (hasRoom && pixels.rgb.empty()) {
        ImGui_ImplOpenGL3_NewFrame();
        ImGui::NewFrame();
        if (!layOut()) {
            ImGui::EndFrame();
            continue;
        }
        render({});
        pixels = readPixels({{0, 0}, io.DisplaySize});
    }
    io.ConfigFlags &= ~ImGuiConfigFlags_NoMouse;
    io.DisplaySize = ownSize;
    io.DisplayFramebufferScale = ownScale;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_ = own);
    glDeleteFramebuffers(1, &target.framebuffer);
    glDeleteRenderbuffers(1, &target.colour);
    if (!hasRoom) refuse("OpenGL has no room for a picture of {} x {}; choose a smaller one", size[0], size[1]);
    return pixels;
}

bool GlWindow::waitForEvents(double timeoutSeconds) {
    const auto happened = [&] {
        return damaged_ || woken || !ImGui::GetCurrentContext()->InputEventsQueue.empty() || !dropped_.empty() ||
               glfwWindowShouldClose(window_) != 0;
    };
    if (happened()) glfwPollEvents();
    else if (timeoutSeconds > 0) glfwWaitEventsTimeout(timeoutSeconds);
    else glfwWaitEvents();
    const bool result = woken.exchange(false) || happened();
    damaged_ = false;
    return result;
}

void GlWindow::wake() {
    woken = true;
    glfwPostEmptyEvent();
}

bool GlWindow::takeCloseRequest() {
    const bool requested = glfwWindowShouldClose(window_) != 0;
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    return requested;
}

std::vector<std::filesystem::path> GlWindow::takeDroppedFiles() { return std::exchange(dropped_, {}); }

void GlWindow::setTitle(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void GlWindow::setFullScreen(bool fullScreen) {
    if (offscreen_ || fullScreen == (glfwGetWindowMonitor(window_) != nullptr)) return;
    if (fullScreen) {
        size_ = windowedSize();
        glfwGetWindowPos(window_, position_.data(), &position_[1]);
        GLFWmonitor* monitor = monitorUnder(screenArea(position_, size_));
        if (monitor == nullptr) return;
        // A teacher works on the other screen, or in another program, while this one stays on the wall.
        glfwSetWindowAttrib(window_, GLFW_AUTO_ICONIFY, GLFW_FALSE);
        const GLFWvidmode* mode = glfwGetVideoMode(monitor);
        glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, GLFW_DONT_CARE);
    } else {
        glfwSetWindowMonitor(window_, nullptr, position_[0], position_[1], size_[0], size_[1], GLFW_DONT_CARE);
    }
}

float GlWindow::monitorScale() const {
    // Wayland scales the framebuffer itself, and this then gives 1.
    return offscreen_ ? 1 : ImGui_ImplGlfw_GetContentScaleForWindow(window_);
}

std::array<int, 2> GlWindow::windowedSize() const {
    std::array<int, 2> size = size_;
    if (!offscreen_ && glfwGetWindowMonitor(window_) == nullptr) glfwGetWindowSize(window_, size.data(), &size[1]);
    return size;
}

} // namespace texelscope
