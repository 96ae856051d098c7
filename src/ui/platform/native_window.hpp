#pragma once

#include <array>

struct GLFWwindow;

namespace texelscope {

/// A window with a current OpenGL 3.3 context, on the first platform that gives one: Wayland, X11, and for an offscreen
/// window, no display at all. A size of 0 is set to suit the monitor. Throws UserError with each platform's reason.
GLFWwindow* openNativeWindow(std::array<int, 2>& size, bool offscreen);

} // namespace texelscope
