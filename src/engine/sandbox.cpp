#include "engine/sandbox.hpp"

#include "base/process.hpp"
#include "formats/scenario_reader.hpp"
#include "formats/scenario_writer.hpp"
#include "gpu/gpu.hpp"
#include "gpu/turns.hpp"

#include <csignal>
#include <nlohmann/json.hpp>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace texelscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Call, name, arguments, status, reused)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, method, milliseconds, agrees)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SharedAccess, thread, phase, index, write)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabResult, calls, values, timings, localBytes, pitch, roundTripMatches, accesses,
                                   inputsAsRead)

namespace {

using Deadline = std::optional<std::chrono::steady_clock::time_point>;

bool waitFor(int socket, short event, Deadline deadline) {
    if (!deadline) return true;
    pollfd watched{socket, event, 0};
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(*deadline - std::chrono::steady_clock::now()).count();
    return left > 0 && ::poll(&watched, 1, static_cast<int>(left)) != 0;
}

bool sendFrame(int socket, std::span<const std::byte> payload) {
    const std::uint64_t size = payload.size();
    for (std::span<const std::byte> part : {std::span<const std::byte>(std::as_bytes(std::span(&size, 1))), payload}) {
        while (!part.empty()) {
            const ssize_t sent = ::send(socket, part.data(), part.size(), MSG_NOSIGNAL);
            if (sent <= 0 && errno != EINTR) return false;
            part = part.subspan(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
        }
    }
    return true;
}

bool receiveInto(int socket, std::span<std::byte> rest, Deadline deadline) {
    while (!rest.empty()) {
        if (!waitFor(socket, POLLIN, deadline)) return false;
        const ssize_t got = ::recv(socket, rest.data(), rest.size(), 0);
        if (got == 0 || (got < 0 && errno != EINTR)) return false;
        rest = rest.subspan(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
    }
    return true;
}

template <class Container> bool receiveFrame(int socket, Container& payload, Deadline deadline = {}) {
    std::uint64_t size = 0;
    if (!receiveInto(socket, std::as_writable_bytes(std::span(&size, 1)), deadline)) return false;
    payload.resize(size / sizeof payload[0]);
    return receiveInto(socket, std::as_writable_bytes(std::span(payload)), deadline);
}

bool sendMessage(int socket, const nlohmann::json& message) {
    const std::vector<std::uint8_t> encoded = nlohmann::json::to_cbor(message);
    return sendFrame(socket, std::as_bytes(std::span(encoded)));
}

} // namespace

Sandbox::Sandbox(std::vector<std::string> command, std::chrono::milliseconds limit)
    : command_(std::move(command)), limit_(limit) {}
Sandbox::~Sandbox() { stop(); }

void Sandbox::start() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        refuse("cannot start a child process: {}", std::strerror(errno));
    const std::vector<char*> arguments = spawnList(command_);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    // A kernel's printf must not land in JSON on standard output.
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    const int error = posix_spawnp(&child_, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    ::close(ends[1]);
    socket_ = ends[0];
    if (error != 0) {
        child_ = -1;
        stop();
        refuse("cannot start {}: {}", command_[0], std::strerror(error));
    }
}

void Sandbox::stop() {
    if (socket_ >= 0) ::close(std::exchange(socket_, -1));
    if (child_ > 0) {
        ::kill(child_, SIGKILL);
        ::waitpid(std::exchange(child_, -1), nullptr, 0);
    }
    sentValues_ = {};
}

std::string Sandbox::exchange(const Scenario& scenario, const std::string& image) {
    if (child_ < 0) start();
    Scenario light = scenario;
    light.data.values = {};
    light.data.files.clear();
    const bool sameValues = scenario.data.values == sentValues_;
    const bool sent = sendMessage(socket_, {{"scenario", writeScenario(light, {})}, {"sameValues", sameValues}}) &&
                      sendFrame(socket_, std::as_bytes(std::span(image))) &&
                      sendFrame(socket_, sameValues ? std::span<const std::byte>() : scenario.data.values.view());
    sentValues_ = scenario.data.values;

    // The child first says that CUDA has started, which can be slow and is not the kernel's doing.
    std::string reply;
    const auto lateWith = [&](std::chrono::milliseconds limit) {
        const auto deadline = std::chrono::steady_clock::now() + limit;
        if (sent && receiveFrame(socket_, reply, deadline)) return false;
        const bool late = std::chrono::steady_clock::now() >= deadline;
        stop();
        if (!late) refuse("the process that ran the kernel died");
        return true;
    };
    const double seconds = std::chrono::duration<double>(limit_).count();
    if (lateWith(10 * limit_))
        refuse("CUDA did not start within {:g} s, so the kernel never ran; the GPU may be busy or hung", 10 * seconds);
    if (lateWith(limit_)) refuse("the kernel was stopped after {:g} s; look for an endless loop", seconds);
    return reply;
}

LabResult Sandbox::runLab(const Scenario& scenario) {
    const CudaTurn turn;

    const auto reply = nlohmann::json::from_cbor(exchange(scenario, {}));
    // After a fault, every later CUDA call in that process would fail too.
    if (reply.contains("error") || reply.at("lab").get<LabResult>().firstFailure() != nullptr) stop();
    if (reply.contains("error")) throw UserError(reply.at("error").get<std::string>());
    return reply.at("lab").get<LabResult>();
}

Outcome Sandbox::runOwnKernel(const Scenario& scenario, const std::string& image) {
    const CudaTurn turn;
    const auto reply = nlohmann::json::from_cbor(exchange(scenario, image));
    std::vector<std::uint32_t> words;
    if (reply.contains("error") || !receiveFrame(socket_, words)) {
        stop();
        throw UserError(reply.value("error", "the process that ran the kernel died"));
    }
    return {.backend = Backend::Cuda,
            .calls = reply.at("calls"),
            .shape = reply.at("shape"),
            .kind = reply.at("kind"),
            .components = reply.at("components"),
            .words = Shared<std::uint32_t>(std::move(words))};
}

void serveSandbox() {
    // An endless kernel must not outlive a window that was killed.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::unique_ptr<GpuBackend> backend;
    Buffer values;
    std::string request;
    std::string image;
    Bytes bytes;
    while (receiveFrame(STDIN_FILENO, request) && receiveFrame(STDIN_FILENO, image) &&
           receiveFrame(STDIN_FILENO, bytes)) {
        gpuInfo();
        sendFrame(STDIN_FILENO, {});
        try {
            const auto message = nlohmann::json::from_cbor(request);
            if (!message.at("sameValues").get<bool>()) values = Buffer(std::exchange(bytes, {}));
            Scenario scenario = readScenario(message.at("scenario"), "request").scenario;
            scenario.data.values = values;
            if (scenario.lab != Lab::Texture) {
                sendMessage(STDIN_FILENO, {{"lab", runLabOnGpu(scenario)}});
                continue;
            }
            if (!backend) backend = makeGpuBackend();
            const Outcome outcome = backend->prepare(scenario)->withOwnKernel(image);
            sendMessage(STDIN_FILENO, {{"calls", outcome.calls},
                                       {"shape", outcome.shape},
                                       {"kind", outcome.kind},
                                       {"components", outcome.components}});
            sendFrame(STDIN_FILENO, std::as_bytes(outcome.words.view()));
        } catch (const std::exception& error) {
            sendMessage(STDIN_FILENO, {{"error", error.what()}});
        }
    }
}

} // namespace texelscope
