#include "ui/launch.hpp"
namespace texelscope { void runWindow(const WindowOptions&){} void saveScreenshot(WindowOptions, const std::filesystem::path&){} }
