#include "engine/sandbox.hpp"

#include "base/error.hpp"
#include "formats/scenarios/scenario_reader.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "gpu/turns.hpp"
#include "labs/labs.hpp"
#include "model/model.hpp"
#include "scenario/data/data_source.hpp"

#include <csignal>
#include <map>
#include <nlohmann/json.hpp>
#include <sys/prctl.h>

namespace texelscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Call, name, arguments, status, reused)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, method, milliseconds, agrees)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SharedAccess, thread, phase, index, write)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabResult, calls, values, timings, localBytes, pitch, roundTripMatches, accesses,
                                   inputsAsRead)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceProfile, name, addressAlignment, pitchAlignment, allocationPitch, maxPitch,
                                   linearTexels, pitched, array1D, array2D, array3D, narrow3D, mipmapped1D, mipmapped2D,
                                   gather, layered1D, layered2D, cubemap, layeredCubemap, invalidLaunchStatus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuInfo, usable, whyNot, profile, architecture, runtimeVersion)

namespace {

constexpr const char* childDied = "the process that ran the kernel died";

bool sendMessage(FrameSocket& socket, const nlohmann::json& message) {
    const std::vector<std::uint8_t> encoded = nlohmann::json::to_cbor(message);
    return socket.send(std::as_bytes(std::span(encoded)));
}

} // namespace

Sandbox::Sandbox(std::vector<std::string> command, std::chrono::milliseconds limit)
    : command_(std::move(command)), limit_(limit) {}

std::shared_ptr<Sandbox> Sandbox::shared(const std::filesystem::path& program) {
    static std::mutex mutex;
    static std::map<std::filesystem::path, std::weak_ptr<Sandbox>> inUse;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Sandbox> sandbox = inUse[program].lock();
    if (!sandbox) inUse[program] = sandbox = std::make_shared<Sandbox>(std::vector<std::string>{program, "worker"});
    return sandbox;
}

void Sandbox::start() {
    auto [ours, theirs] = FrameSocket::makePair();
    // A kernel's printf must not land in JSON on standard output.
    child_.emplace(command_, ProcessOptions{.outputToError = true, .inputDescriptor = theirs.descriptor()});
    socket_ = std::move(ours);
}

void Sandbox::stop() {
    socket_.reset();
    child_.reset();
    sentValues_ = {};
}

/// Returns false, having stopped the child, if it is too slow. Throws if it has died.
bool Sandbox::receiveWithin(std::chrono::milliseconds limit, std::string& frame) {
    const auto deadline = std::chrono::steady_clock::now() + limit;
    if (socket_->receive(frame, deadline)) return true;
    const bool late = std::chrono::steady_clock::now() >= deadline;
    stop();
    if (!late) throw UserError(childDied);
    return false;
}

std::string Sandbox::exchange(Job job, const Scenario& scenario, const std::string& image) {
    if (!child_) start();
    Scenario light = scenario;
    light.data = detached(light.data);
    light.data.values = {};
    const bool sameValues = scenario.data.values == sentValues_;
    const bool sent = sendMessage(*socket_, {{"describe", job == Job::Describe},
                                             {"scenario", writeScenario(light, {})},
                                             {"sameValues", sameValues}}) &&
                      socket_->send(std::as_bytes(std::span(image))) &&
                      socket_->send(sameValues ? std::span<const std::byte>() : scenario.data.values.view());
    if (!sent) {
        stop();
        throw UserError(childDied);
    }
    sentValues_ = scenario.data.values;

    // The child first says that CUDA has started, which can be slow and is not the kernel's doing.
    constexpr int startUpFactor = 10;
    const double seconds = std::chrono::duration<double>(limit_).count();
    std::string reply;
    if (!receiveWithin(startUpFactor * limit_, reply)) {
        refuse("CUDA did not start within {:g} s, so the kernel never ran; the GPU may be busy or hung",
               startUpFactor * seconds);
    }
    if (!receiveWithin(limit_, reply)) refuse("the kernel was stopped after {:g} s; look for an endless loop", seconds);
    return reply;
}

const GpuInfo& Sandbox::gpuInfo() {
    const std::scoped_lock lock(mutex_);
    if (gpuInfo_) return *gpuInfo_;
    if (!gpuPresence().whyNone.empty()) return gpuInfo_.emplace(GpuInfo{.whyNot = gpuPresence().whyNone});
    const CudaTurn turn;
    gpuInfo_ = nlohmann::json::from_cbor(exchange(Job::Describe, {}, {})).get<GpuInfo>();
    if (!gpuInfo_->usable) stop();
    return *gpuInfo_;
}

LabResult Sandbox::runLab(const Scenario& scenario) {
    const std::scoped_lock lock(mutex_);
    const CudaTurn turn;
    const auto reply = nlohmann::json::from_cbor(exchange(Job::Run, scenario, {}));
    // After a fault, every later CUDA call in that process would fail too.
    if (reply.contains("error") || reply.at("lab").get<LabResult>().firstFailure() != nullptr) stop();
    if (reply.contains("error")) throw UserError(reply.at("error").get<std::string>());
    return reply.at("lab").get<LabResult>();
}

Outcome Sandbox::runTexture(const Scenario& scenario, const std::string& image) {
    const std::scoped_lock lock(mutex_);
    const CudaTurn turn;
    const auto reply = nlohmann::json::from_cbor(exchange(Job::Run, scenario, image));
    std::vector<std::uint32_t> words;
    if (reply.contains("error") || !socket_->receive(words)) {
        stop();
        throw UserError(reply.value("error", childDied));
    }
    Outcome outcome{.backend = Backend::Cuda,
                    .calls = reply.at("calls"),
                    .shape = reply.at("shape"),
                    .kind = reply.at("kind"),
                    .components = reply.at("components"),
                    .words = Shared<std::uint32_t>(std::move(words))};
    outcome.strayWrites = reply.at("strayWrites");
    outcome.statistics = measure(outcome.words.view(), outcome.kind, outcome.components);
    return outcome;
}

void serveSandbox() {
    // An endless kernel must not outlive a window that was killed.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    FrameSocket parent{FileDescriptor(STDIN_FILENO)};
    std::unique_ptr<GpuBackend> backend;
    Buffer values;
    std::string request;
    std::string image;
    Bytes bytes;
    while (parent.receive(request) && parent.receive(image) && parent.receive(bytes)) {
        gpuInfo();
        parent.send({});
        try {
            const auto message = nlohmann::json::from_cbor(request);
            if (!message.at("sameValues").get<bool>()) values = Buffer(std::exchange(bytes, {}));
            if (message.at("describe").get<bool>()) {
                sendMessage(parent, gpuInfo());
                continue;
            }
            Scenario scenario = readScenario(message.at("scenario"), "request").scenario;
            scenario.data.values = values;
            if (scenario.lab != Lab::Texture) {
                sendMessage(parent, {{"lab", runLabOnGpu(info(scenario.lab).settings(scenario))}});
                continue;
            }
            if (!backend) backend = makeGpuBackend();
            const auto run = backend->prepare(scenario);
            const Outcome outcome = image.empty() ? run->withSamples() : run->withOwnKernel(image);
            sendMessage(parent, {{"calls", outcome.calls},
                                 {"shape", outcome.shape},
                                 {"kind", outcome.kind},
                                 {"components", outcome.components},
                                 {"strayWrites", outcome.strayWrites}});
            parent.send(std::as_bytes(outcome.words.view()));
        } catch (const std::exception& error) {
            sendMessage(parent, {{"error", error.what()}});
        }
    }
}

} // namespace texelscope
