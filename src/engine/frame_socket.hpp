#pragma once

#include "base/file_descriptor.hpp"

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>

namespace texelscope {

/// One end of a two-way link between processes. It carries frames: a 64-bit count of bytes, and then those bytes.
/// It is a socket, since writing to a pipe whose reader has died would kill the writer with SIGPIPE.
class FrameSocket {
public:
    using Deadline = std::optional<std::chrono::steady_clock::time_point>;

    /// Two ends that are joined to each other.
    static std::pair<FrameSocket, FrameSocket> makePair();

    explicit FrameSocket(FileDescriptor socket) : socket_(std::move(socket)) {}

    [[nodiscard]] int descriptor() const { return socket_.number(); }

    /// Returns false if the other end has closed.
    bool send(std::span<const std::byte> payload);

    /// Fills a string or a vector. Returns false if the other end has closed, or the deadline passes first.
    template <class Container> bool receive(Container& payload, Deadline deadline = {}) {
        std::uint64_t size = 0;
        if (!readAll(std::as_writable_bytes(std::span(&size, 1)), deadline)) return false;
        payload.resize(size / sizeof payload[0]);
        return readAll(std::as_writable_bytes(std::span(payload)), deadline);
    }

private:
    bool writeAll(std::span<const std::byte> rest);
    bool readAll(std::span<std::byte> rest, Deadline deadline);

    FileDescriptor socket_;
};

} // namespace texelscope
