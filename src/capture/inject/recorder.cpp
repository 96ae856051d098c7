#include "recorder.hpp"

#include <array>
#include <cstring>

namespace texelscope::inject {
namespace {

CUcontext currentContext() {
    CUcontext context = nullptr;
    DRIVER(cuCtxGetCurrent)(&context);
    return context;
}

/// Another thread may be capturing a graph, and our copies must not invalidate it.
class RelaxedCapture {
public:
    RelaxedCapture() { DRIVER(cuThreadExchangeStreamCaptureMode)(&mode_); }
    RelaxedCapture(const RelaxedCapture&) = delete;
    RelaxedCapture& operator=(const RelaxedCapture&) = delete;
    ~RelaxedCapture() { DRIVER(cuThreadExchangeStreamCaptureMode)(&mode_); }

private:
    CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

/// A launch names either a function or a library's kernel. Drivers before 12.4 can describe neither.
std::vector<std::size_t> parameterSizes(CUfunction function) {
    std::vector<std::size_t> sizes;
    for (const char* name : {"cuFuncGetParamInfo", "cuKernelGetParamInfo"}) {
        const auto query =
            reinterpret_cast<CUresult (*)(CUfunction, std::size_t, std::size_t*, std::size_t*)>(driverSymbol(name));
        for (std::size_t offset = 0, size = 0;
             query != nullptr && query(function, sizes.size(), &offset, &size) == CUDA_SUCCESS;)
            sizes.push_back(size);
        if (!sizes.empty()) break;
    }
    return sizes;
}

} // namespace

std::size_t Recorder::called(Json call) {
    call["callers"] = callers();
    const auto [entry, fresh] =
        calls_.emplace(call.dump(-1, ' ', false, Json::error_handler_t::replace), calls_.size());
    if (!fresh) call = Json::object();
    call["event"] = fresh ? "call" : "again";
    call["id"] = entry->second;
    journal(call);
    return entry->second;
}

void Recorder::created(Json call, const Backing& backing, std::uint64_t handle) {
    const std::size_t id = called(std::move(call));
    const std::uintptr_t allocation = backing.allocation();
    if (handle != 0) handles_[handle] = {id, allocation};
    const bool retaken = launches_ < chosenLaunch_;
    if (allocation != 0 && (retaken || !taken_.contains(id)))
        wanted_[id] = {backing, allocation, handle, currentContext()};
}

template <class Which> void Recorder::takeContents(Which which) {
    for (auto next = wanted_.begin(); next != wanted_.end();) {
        const auto entry = next++;
        const auto& [id, wanted] = *entry;
        if (wanted.context != currentContext() || !which(id, wanted)) continue;
        const RelaxedCapture relaxed;
        Json event{{"event", "contents"}, {"id", id}, {"launch", launches_}};
        if (const std::size_t size = contentBytes(wanted.backing); size > bytesLeft_) {
            event["overCap"] = size;
        } else if (const auto bytes = readContents(wanted.backing)) {
            bytesLeft_ -= size;
            event["file"] = keepFile(*bytes, ".bin");
        }
        journal(event);
        taken_.insert(id);
        if (launches_ >= chosenLaunch_) wanted_.erase(entry);
    }
}

void Recorder::destroying(std::uint64_t handle) {
    const auto found = handles_.find(handle);
    if (found == handles_.end()) return;
    found->second.state = State::Destroyed;
    takeContents([&](std::size_t id, const Wanted& wanted) { return wanted.handle == handle && !taken_.contains(id); });
    std::erase_if(wanted_, [&](const auto& entry) { return entry.second.handle == handle; });
}

void Recorder::freeing(std::uintptr_t allocation) {
    if (allocation == 0) return;
    takeContents(
        [&](std::size_t id, const Wanted& wanted) { return wanted.allocation == allocation && !taken_.contains(id); });
    std::erase_if(wanted_, [&](const auto& entry) { return entry.second.allocation == allocation; });
    for (auto& [value, handle] : handles_) {
        if (handle.allocation == allocation && handle.state == State::Live) handle.state = State::Freed;
    }
}

void Recorder::launching(const KernelLaunch& launch) {
    ++launches_;
    const auto isDue = [&](std::size_t id, const Wanted&) {
        return !taken_.contains(id) || launches_ >= chosenLaunch_;
    };
    if (std::ranges::any_of(wanted_, [&](const auto& entry) { return isDue(entry.first, entry.second); })) {
        const RelaxedCapture relaxed;
        CUstreamCaptureStatus capturing = CU_STREAM_CAPTURE_STATUS_NONE;
        const bool runsNow = DRIVER(cuStreamIsCapturing)(launch.stream, &capturing) == CUDA_SUCCESS &&
                             capturing == CU_STREAM_CAPTURE_STATUS_NONE;
        if (runsNow && DRIVER(cuStreamSynchronize)(launch.stream) == CUDA_SUCCESS) takeContents(isDue);
    }
    if (launch.function != nullptr && launch.name != nullptr && launch.arguments != nullptr) noteArguments(launch);
}

/// Handles are small numbers, so any 8-byte word may be one. The kernel's PTX later says which really are.
void Recorder::noteArguments(const KernelLaunch& launch) {
    Kernel& kernel = kernels_[launch.function];
    if (kernel.name != launch.name) kernel = {launch.name, parameterSizes(launch.function)};
    constexpr std::size_t mostPatterns = 4096;
    constexpr std::size_t nullState = 3;
    pattern_.clear();
    for (std::size_t parameter = 0; parameter < kernel.parameterBytes.size(); ++parameter) {
        for (std::size_t offset = 0; offset + 8 <= kernel.parameterBytes[parameter]; offset += 8) {
            std::uint64_t word = 0;
            std::memcpy(&word, static_cast<const char*>(launch.arguments[parameter]) + offset, sizeof word);
            const auto found = handles_.find(word);
            if (word == 0) pattern_.insert(pattern_.end(), {parameter, offset, nullState, 0});
            else if (found != handles_.end())
                pattern_.insert(pattern_.end(),
                                {parameter, offset, static_cast<std::size_t>(found->second.state), found->second.id});
        }
    }
    if (pattern_.empty() || kernel.seen.size() >= mostPatterns || kernel.seen.contains(pattern_)) return;
    kernel.seen.insert(pattern_);
    Json words = Json::array();
    for (std::size_t i = 0; i < pattern_.size(); i += 4) {
        words.push_back({{"parameter", pattern_[i]},
                         {"offset", pattern_[i + 1]},
                         {"state", std::array{"live", "destroyed", "freed", "null"}[pattern_[i + 2]]},
                         {"id", pattern_[i + 3]}});
    }
    journal({{"event", "launch"},
             {"kernel", kernel.name},
             {"launch", launches_},
             {"words", words},
             {"callers", callers()}});
}

} // namespace texelscope::inject
