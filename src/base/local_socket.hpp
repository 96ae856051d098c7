#pragma once

#include "base/file_descriptor.hpp"

#include <filesystem>

namespace texelscope {

// Sockets that are files, and that carry short messages. The first two throw UserError.

FileDescriptor listenAt(const std::filesystem::path& path);
FileDescriptor connectTo(const std::filesystem::path& path);
FileDescriptor acceptFrom(const FileDescriptor& listening);

void sendMessage(const FileDescriptor& socket, std::string_view message);
/// Empty once either end has shut the socket.
std::string receiveMessage(const FileDescriptor& socket);
/// Likewise for both ends. Another thread may be waiting on it.
void shutDown(const FileDescriptor& socket);

} // namespace texelscope
