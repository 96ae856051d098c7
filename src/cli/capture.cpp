#include "cli/commands.hpp"
namespace texelscope {
int captureCommand(const CaptureCommand&) { return 2; }
} // namespace texelscope
