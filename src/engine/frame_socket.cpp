#include "engine/frame_socket.hpp"

#include "base/error.hpp"

#include <array>
#include <cstring>
#include <poll.h>
#include <sys/socket.h>

namespace texelscope {

namespace {

bool readableBefore(int socket, std::chrono::steady_clock::time_point deadline) {
    pollfd watched{socket, POLLIN, 0};
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now()).count();
    return left > 0 && ::poll(&watched, 1, static_cast<int>(left)) != 0;
}

} // namespace

std::pair<FrameSocket, FrameSocket> FrameSocket::makePair() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        refuse("cannot start a child process: {}", std::strerror(errno));
    return {FrameSocket(FileDescriptor(ends[0])), FrameSocket(FileDescriptor(ends[1]))};
}

bool FrameSocket::send(std::span<const std::byte> payload) {
    const std::uint64_t size = payload.size();
    return writeAll(std::as_bytes(std::span(&size, 1))) && writeAll(payload);
}

bool FrameSocket::writeAll(std::span<const std::byte> rest) {
    while (!rest.empty()) {
        const ssize_t sent = ::send(descriptor(), rest.data(), rest.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent <= 0) return false;
        rest = rest.subspan(static_cast<std::size_t>(sent));
    }
    return true;
}

bool FrameSocket::readAll(std::span<std::byte> rest, Deadline deadline) {
    while (!rest.empty()) {
        if (deadline && !readableBefore(descriptor(), *deadline)) return false;
        const ssize_t got = ::recv(descriptor(), rest.data(), rest.size(), 0);
        if (got < 0 && errno == EINTR) continue;
        if (got <= 0) return false;
        rest = rest.subspan(static_cast<std::size_t>(got));
    }
    return true;
}

} // namespace texelscope
