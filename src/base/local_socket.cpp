#include "base/local_socket.hpp"

#include "base/error.hpp"

#include <array>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace texelscope {

namespace {

template <class Attach> FileDescriptor socketAt(const std::filesystem::path& path, Attach attach) {
    // A socket's path may be only 107 bytes long, so its folder goes by a descriptor.
    const FileDescriptor folder(::open(path.parent_path().c_str(), O_PATH | O_CLOEXEC));
    sockaddr_un address{.sun_family = AF_UNIX};
    fmt::format_to_n(std::begin(address.sun_path), sizeof address.sun_path - 1, "/proc/self/fd/{}/{}", folder.number(),
                     path.filename().string());
    FileDescriptor socket(::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
    if (attach(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        refuse("cannot use {}: {}", path.string(), std::generic_category().message(errno));
    return socket;
}

} // namespace

FileDescriptor listenAt(const std::filesystem::path& path) {
    return socketAt(path, [](int socket, const sockaddr* address, socklen_t bytes) {
        return ::bind(socket, address, bytes) == 0 ? ::listen(socket, SOMAXCONN) : -1;
    });
}

FileDescriptor connectTo(const std::filesystem::path& path) { return socketAt(path, ::connect); }

FileDescriptor acceptFrom(const FileDescriptor& listening) {
    return FileDescriptor(::accept4(listening.number(), nullptr, nullptr, SOCK_CLOEXEC));
}

void sendMessage(const FileDescriptor& socket, std::string_view message) {
    ::send(socket.number(), message.data(), message.size(), MSG_NOSIGNAL);
}

std::string receiveMessage(const FileDescriptor& socket) {
    std::array<char, 256> message{};
    const auto bytes = TEMP_FAILURE_RETRY(::recv(socket.number(), message.data(), message.size(), 0));
    return {message.data(), bytes > 0 ? static_cast<std::size_t>(bytes) : 0};
}

void shutDown(const FileDescriptor& socket) { ::shutdown(socket.number(), SHUT_RDWR); }

} // namespace texelscope
