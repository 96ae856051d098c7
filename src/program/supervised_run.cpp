#include "program/supervised_run.hpp"

#include "base/error.hpp"
#include "base/file_descriptor.hpp"
#include "base/limits.hpp"
#include "base/numbers.hpp"

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <poll.h>

namespace texelscope {

namespace {

using Seconds = std::chrono::duration<double>;
using Clock = std::chrono::steady_clock;

struct Stream {
    FileDescriptor reader;
    FileDescriptor writer;

    Stream() {
        std::array<int, 2> ends{};
        if (::pipe2(ends.data(), O_CLOEXEC) != 0) refuse("cannot make a pipe: {}", std::strerror(errno));
        reader = FileDescriptor(ends[0]);
        writer = FileDescriptor(ends[1]);
    }
};

std::size_t residentBytes(int process) {
    std::size_t allPages = 0;
    std::size_t residentPages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", process)) >> allPages >> residentPages;
    return residentPages * static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
}

bool waitsForTerminal(int process) {
    // The number of the system call that it is in, and that call's first argument: read, from standard input.
    std::string call;
    std::string descriptor;
    std::ifstream(fmt::format("/proc/{}/syscall", process)) >> call >> descriptor;
    return call == "0" && descriptor == "0x0" && ::isatty(STDIN_FILENO) != 0;
}

class SupervisedRun {
public:
    SupervisedRun(const RunLimits& limits, const RunObserver& observer) : limits_(limits), observer_(observer) {}

    RunEnd run(const std::vector<std::string>& command, ProcessOptions options) {
        options.outputDescriptor = streams_[0].writer.number();
        options.errorDescriptor = streams_[1].writer.number();
        sharesInput_ = !options.inputDescriptor;
        ChildProcess child(command, options);
        for (Stream& stream : streams_) stream.writer = {};
        while (!child.poll()) {
            readSome(streams_[0].reader.isOpen() || streams_[1].reader.isOpen() ? 20 : 1);
            enforceLimits(child);
        }
        // What it started may live on and go on writing, so this takes only what fits the limit.
        while (readSome(0) && end_.stopped != StopReason::Output) {
        }
        end_.process = child.wait();
        if (end_.stopped == StopReason::None && end_.process.signal == SIGINT) end_.stopped = StopReason::Interrupted;
        return std::move(end_);
    }

private:
    [[nodiscard]] std::size_t memoryBytes() const {
        return saturatingProduct({limits_.memoryMebibytes, limits::mebibyte});
    }

    void take(std::string_view text, std::string& kept, const std::function<void(std::string_view)>& show) {
        const std::size_t room =
            saturatingProduct({limits_.outputMebibytes, limits::mebibyte}) - end_.output.size() - end_.errors.size();
        if (text.size() > room && end_.stopped == StopReason::None) end_.stopped = StopReason::Output;
        text = text.substr(0, room);
        kept += text;
        if (show && !text.empty()) show(text);
    }

    bool readSome(int milliseconds) {
        std::array waits{pollfd{streams_[0].reader.number(), POLLIN, 0},
                         pollfd{streams_[1].reader.number(), POLLIN, 0}};
        if (::poll(waits.data(), waits.size(), milliseconds) <= 0) return false;
        for (std::size_t i = 0; i < waits.size(); ++i) {
            if (waits[i].revents == 0) continue;
            std::array<char, 1 << 16> buffer;
            const ssize_t count = ::read(waits[i].fd, buffer.data(), buffer.size());
            if (count <= 0) streams_[i].reader = {};
            else
                take({buffer.data(), static_cast<std::size_t>(count)}, i == 0 ? end_.output : end_.errors,
                     i == 0 ? observer_.onOutput : observer_.onErrors);
        }
        return true;
    }

    void enforceLimits(ChildProcess& child) {
        constexpr Seconds betweenLooks(0.02);
        constexpr Seconds timeToEnd(5);
        const auto now = Clock::now();
        if (now - lastLook_ < betweenLooks) return;
        const int process = observer_.innerProcess ? observer_.innerProcess() : child.id();
        const bool isIdle = sharesInput_ && waitsForTerminal(process);
        if (!isIdle) spent_ += now - lastLook_;
        lastLook_ = now;
        if (!observer_.onWait || isIdle || observer_.onWait(spent_.count())) movedAt_ = spent_;
        const std::size_t resident = residentBytes(process);
        if (end_.stopped == StopReason::None && spent_.count() > limits_.seconds) end_.stopped = StopReason::Time;
        if (end_.stopped == StopReason::None && (spent_ - movedAt_).count() > limits_.stallSeconds)
            end_.stopped = StopReason::Stall;
        if (end_.stopped == StopReason::None && resident > memoryBytes()) end_.stopped = StopReason::Memory;
        if (end_.stopped == StopReason::None && limits_.stop.stop_requested()) end_.stopped = StopReason::Interrupted;
        if (end_.stopped == StopReason::None) return;
        if (!askedAt_) {
            askedAt_ = now;
            child.send(SIGTERM);
        }
        if (now - *askedAt_ > timeToEnd || resident > 2 * memoryBytes() + 512 * limits::mebibyte) child.send(SIGKILL);
    }

    const RunLimits& limits_;
    const RunObserver& observer_;
    std::array<Stream, 2> streams_;
    RunEnd end_;
    bool sharesInput_ = true;
    Clock::time_point lastLook_ = Clock::now();
    Seconds spent_{};
    Seconds movedAt_{};
    std::optional<Clock::time_point> askedAt_;
};

} // namespace

RunEnd runSupervised(const std::vector<std::string>& command, ProcessOptions options, const RunLimits& limits,
                     const RunObserver& observer) {
    return SupervisedRun(limits, observer).run(command, std::move(options));
}

} // namespace texelscope
