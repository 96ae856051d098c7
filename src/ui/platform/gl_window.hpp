#pragma once

#include "ui/platform/toolkit.hpp"

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

struct GLFWwindow;

namespace texelscope {

/// 8-bit RGB, top row first.
struct Pixels {
    std::size_t width = 0;
    std::size_t height = 0;
    std::vector<std::uint8_t> rgb;

    [[nodiscard]] std::array<int, 3> at(ImVec2 position) const;
};

/// The index of the monitor that holds most of the window, or 0 if none holds any.
std::size_t mostOverlapped(std::span<const ImRect> monitors, const ImRect& window);

/// The native window, its OpenGL context and Dear ImGui's. An offscreen one draws the same frames into a buffer.
class GlWindow {
public:
    /// A size of 0 suits the monitor. Throws UserError without a display or OpenGL 3.3.
    GlWindow(std::array<int, 2> size, bool offscreen);
    GlWindow(const GlWindow&) = delete;
    GlWindow& operator=(const GlWindow&) = delete;
    ~GlWindow();

    void beginFrame();

    /// On a fragile card, both wait until OpenGL has finished.
    void render(const ImVec4& background);
    void present();

    [[nodiscard]] Pixels readPixels(const ImRect& area) const;

    /// Makes frames of another size, which take no input, until `layOut` returns true. Returns the last one's pixels.
    Pixels drawApart(std::array<int, 2> size, const std::function<bool()>& layOut);

    /// Whether this is a card whose drawing suffers from kernels' faults; see docs/hardware.md.
    [[nodiscard]] bool isFragile() const { return fragile_; }

    /// Returns whether anything happened that needs a new frame. Without a timeout it can sleep for ever.
    bool waitForEvents(double timeoutSeconds);
    static void wake();

    bool takeCloseRequest();
    std::vector<std::filesystem::path> takeDroppedFiles();
    void setTitle(const std::string& title);
    void setFullScreen(bool fullScreen);
    [[nodiscard]] float monitorScale() const;
    [[nodiscard]] std::array<int, 2> windowedSize() const;

private:
    GLFWwindow* window_ = nullptr;
    bool offscreen_;
    std::array<int, 2> size_;
    std::array<int, 2> position_{};
    unsigned framebuffer_ = 0;
    std::string title_;
    std::vector<std::filesystem::path> dropped_;
    bool damaged_ = true;
    bool fragile_ = false;
};

} // namespace texelscope
