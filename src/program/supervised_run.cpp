#include "program/supervised_run.hpp"

#include "base/error.hpp"
#include "base/file_descriptor.hpp"
#include "base/limits.hpp"
#include "base/machine.hpp"
#include "base/numbers.hpp"
#include "program/stall_watch.hpp"

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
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
        printedSinceLook_ += text.size();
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

    void advanceClock(int child, int process, Seconds sinceLook) {
        // With this much in the pipe, it may have waited for the reader.
        constexpr std::size_t halfOfPipe = 1 << 15;
        const bool isExcused =
            !askedAt_ && (printedSinceLook_ >= halfOfPipe || (sharesInput_ && waitsForTerminal(process)));
        clock_.advance(processorUseOf(child), sinceLook.count(), isExcused);
    }

    StopReason reasonToStop(int process, std::size_t resident) {
        if (clock_.seconds() > limits_.seconds) return StopReason::Time;
        if (resident > memoryBytes()) return StopReason::Memory;
        if (observer_.onWait &&
            stalls_.findsStall(process, clock_, observer_.onWait(clock_.seconds()), printedSinceLook_ != 0))
            return StopReason::Stall;
        return limits_.stop.stop_requested() ? StopReason::Interrupted : StopReason::None;
    }

    void enforceLimits(ChildProcess& child) {
        constexpr Seconds betweenLooks(0.02);
        constexpr double secondsToEnd = 5;
        constexpr std::size_t roomToEnd = 1024 * limits::mebibyte;
        if (Clock::now() - lastLook_ < betweenLooks) return;
        const int process = observer_.innerProcess ? observer_.innerProcess() : child.id();
        advanceClock(child.id(), process, Clock::now() - lastLook_);
        const std::size_t resident = residentBytesOf(process);
        if (end_.stopped == StopReason::None) end_.stopped = reasonToStop(process, resident);
        lastLook_ = Clock::now();
        printedSinceLook_ = 0;
        if (end_.stopped == StopReason::None) return;
        if (!askedAt_) {
            askedAt_ = clock_.seconds();
            child.send(SIGTERM);
        }
        if (clock_.seconds() - *askedAt_ > secondsToEnd || resident > memoryBytes() + roomToEnd) child.send(SIGKILL);
    }

    const RunLimits& limits_;
    const RunObserver& observer_;
    std::array<Stream, 2> streams_;
    RunEnd end_;
    bool sharesInput_ = true;
    Clock::time_point lastLook_ = Clock::now();
    std::size_t printedSinceLook_ = 0;
    RunClock clock_;
    StallWatch stalls_{limits_.stallSeconds};
    std::optional<double> askedAt_; ///< to end
};

} // namespace

std::size_t defaultMemoryMebibytes() {
    static const std::size_t mebibytes = machineMemoryBytes() / 4 * 3 / limits::mebibyte;
    return mebibytes;
}

RunEnd runSupervised(const std::vector<std::string>& command, ProcessOptions options, const RunLimits& limits,
                     const RunObserver& observer) {
    return SupervisedRun(limits, observer).run(command, std::move(options));
}

} // namespace texelscope
