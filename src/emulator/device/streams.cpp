#include "emulator/device/streams.hpp"

#include "emulator/device/arguments.hpp"
#include "emulator/device/properties.hpp"

namespace texelscope::emulator {

namespace {

int priorityInRange(int asked) { return std::clamp(asked, greatestStreamPriority, leastStreamPriority); }

bool isBuiltIn(cudaStream_t stream) { return addressOf(stream) <= addressOf(cudaStreamPerThread); }

[[noreturn]] void rejectStreamAttribute(cudaLaunchAttributeID which) {
    reject({.reason = BadArgument::Reason::NoStreamAttribute, .given = which});
}

void requireSoundWindow(const cudaAccessPolicyWindow& window) {
    requireAtMost(window.num_bytes, static_cast<std::size_t>(cardProperties().accessPolicyMaxWindowSize), "num_bytes");
    if (window.hitRatio < 0 || window.hitRatio > 1) reject({BadArgument::Reason::HitRatio});
    if (window.missProp == cudaAccessPropertyPersisting) reject({BadArgument::Reason::PersistingMisses});
}

} // namespace

void StreamAttributes::get(cudaLaunchAttributeID which, cudaLaunchAttributeValue& value) const {
    switch (which) {
    case cudaStreamAttributePriority: value.priority = priority; break;
    case cudaStreamAttributeAccessPolicyWindow: value.accessPolicyWindow = window; break;
    case cudaStreamAttributeSynchronizationPolicy: value.syncPolicy = policy; break;
    case cudaStreamAttributeMemSyncDomainMap: value.memSyncDomainMap = domainMap; break;
    case cudaStreamAttributeMemSyncDomain: value.memSyncDomain = domain; break;
    default: rejectStreamAttribute(which);
    }
}

void StreamAttributes::set(cudaLaunchAttributeID which, const cudaLaunchAttributeValue& value) {
    switch (which) {
    case cudaStreamAttributePriority: priority = priorityInRange(value.priority); break;
    case cudaStreamAttributeAccessPolicyWindow:
        requireSoundWindow(value.accessPolicyWindow);
        window = value.accessPolicyWindow;
        break;
    case cudaStreamAttributeSynchronizationPolicy:
        requireChoice(value.syncPolicy, cudaSyncPolicyAuto, cudaSyncPolicyBlockingSync, "syncPolicy");
        policy = value.syncPolicy;
        break;
    case cudaStreamAttributeMemSyncDomainMap:
        requireChoice<int>(std::max(value.memSyncDomainMap.default_, value.memSyncDomainMap.remote), 0,
                           *cardAttribute(cudaDevAttrMemSyncDomainCount) - 1, "a domain of memSyncDomainMap");
        domainMap = value.memSyncDomainMap;
        break;
    case cudaStreamAttributeMemSyncDomain:
        requireChoice(value.memSyncDomain, cudaLaunchMemSyncDomainDefault, cudaLaunchMemSyncDomainRemote,
                      "memSyncDomain");
        domain = value.memSyncDomain;
        break;
    default: rejectStreamAttribute(which);
    }
}

cudaStream_t Streams::create(unsigned flags, int priority) {
    haveAllBlocked_ = haveAllBlocked_ && (flags & cudaStreamNonBlocking) == 0;
    const Stream made{++lastId_, flags, {priorityInRange(priority)}};
    return streams_.emplace(at<CUstream_st>(++lastHandle_), made).first->first;
}

void Streams::destroy(cudaStream_t stream) {
    requireNotReset(addressOf(stream), BadArgument::Reason::DestroyedByReset);
    if (isBuiltIn(stream)) reject({BadArgument::Reason::DefaultStreamDestroyed}, cudaErrorInvalidResourceHandle);
    require(stream);
    streams_.erase(stream);
}

StreamId Streams::require(cudaStream_t stream) const {
    if (isBuiltIn(stream)) return 0;
    requireNotReset(addressOf(stream), BadArgument::Reason::StreamAfterReset);
    if (!streams_.contains(stream)) reject({BadArgument::Reason::NoSuchStream}, cudaErrorInvalidResourceHandle);
    return streams_.at(stream).id;
}

Streams::Stream& Streams::live(cudaStream_t stream) {
    require(stream);
    if (!isBuiltIn(stream)) return streams_.at(stream);
    return stream == cudaStreamPerThread ? perThread_ : legacy_;
}

Queue Streams::queueOf(cudaStream_t stream) const {
    using enum seen::Work::Stream;
    static std::atomic<std::uint64_t> lastOfThread = std::numeric_limits<StreamId>::max();
    thread_local const std::uint64_t ofThread = ++lastOfThread;
    if (stream == cudaStreamPerThread) return {ofThread, Blocking};
    if (isBuiltIn(stream)) return {0, Default};
    const Stream& made = streams_.at(stream);
    return {made.id, (made.flags & cudaStreamNonBlocking) != 0 ? NonBlocking : Blocking};
}

cudaEvent_t Streams::createEvent(bool timed) {
    return events_.emplace(at<CUevent_st>(++lastHandle_), Event{timed}).first->first;
}

void Streams::destroy(cudaEvent_t event) {
    requireNotReset(addressOf(event), BadArgument::Reason::DestroyedByReset);
    require(event);
    events_.erase(event);
}

void Streams::require(cudaEvent_t event) const {
    requireNotReset(addressOf(event), BadArgument::Reason::EventAfterReset);
    if (!events_.contains(event)) reject({BadArgument::Reason::NoSuchEvent}, cudaErrorInvalidResourceHandle);
}

void Streams::record(cudaEvent_t event, std::uint64_t calls) {
    constexpr std::uint64_t nanosecondsForCall = 1000;
    require(event);
    events_.at(event).nanoseconds = calls * nanosecondsForCall + threadsRun_;
}

double Streams::millisecondsAt(cudaEvent_t event, Operand operand) const {
    require(event);
    const auto& [timed, nanoseconds] = events_.at(event);
    if (!timed) reject({BadArgument::Reason::UntimedEvent, operand}, cudaErrorInvalidResourceHandle);
    if (!nanoseconds) reject({BadArgument::Reason::UnrecordedEvent, operand}, cudaErrorInvalidResourceHandle);
    return static_cast<double>(*nanoseconds) / 1e6;
}

void Streams::reset(const Place& place) {
    for (const auto& [handle, stream] : std::exchange(streams_, {})) endedByReset_[addressOf(handle)] = place;
    for (const auto& [handle, event] : std::exchange(events_, {})) endedByReset_[addressOf(handle)] = place;
    legacy_ = perThread_ = {};
}

void Streams::requireNotReset(Address handle, BadArgument::Reason reason) const {
    if (const auto ended = endedByReset_.find(handle); ended != endedByReset_.end())
        reject({.reason = reason, .memory = {.freedAt = ended->second}}, cudaErrorContextIsDestroyed);
}

} // namespace texelscope::emulator
