#include "contents.hpp"

#include "guarded.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <thread>

namespace texelscope::inject {
namespace {

/// A stream may be waiting for something that this thread does after the launch, so it cannot be awaited for good.
constexpr std::chrono::seconds patience{2};

struct Source {
    WantedContents wanted;
    std::mutex reading; ///< so that its memory is not freed under a copy
    bool isGone = false;
};
using Sources = std::vector<std::shared_ptr<Source>>;

struct Contents {
    std::map<std::size_t, std::shared_ptr<Source>> wanted;
    std::set<std::size_t> untaken;  ///< of the wanted
    std::set<std::size_t> taken;    ///< at least once
    std::set<std::size_t> finished; ///< at the launch that was wanted
    std::set<std::size_t> awaited;  ///< in vain
    std::size_t chosenLaunch = settingOf("TEXELSCOPE_CAPTURE_LAUNCH");
    std::size_t bytesLeft = settingOf("TEXELSCOPE_CAPTURE_BYTES");
};

/// Contents that are taken again replace the earlier ones, and need no room of their own.
bool findRoom(std::size_t id, std::size_t bytes) {
    const Guarded<Contents> contents;
    contents->untaken.erase(id);
    if (contents->taken.contains(id)) return true;
    if (bytes > contents->bytesLeft) return false;
    contents->bytesLeft -= bytes;
    contents->taken.insert(id);
    return true;
}

/// The caller holds its `reading`.
void take(const Source& source) {
    if (source.isGone || DRIVER(cuCtxPushCurrent)(source.wanted.context) != CUDA_SUCCESS) return;
    {
        const RelaxedCapture relaxed;
        Json event{{"event", "contents"}, {"id", source.wanted.id}};
        if (const std::size_t size = contentBytes(source.wanted.backing); !findRoom(source.wanted.id, size))
            event["overCap"] = size;
        else if (const auto bytes = readContents(source.wanted.backing)) event["file"] = keepFile(*bytes, ".bin");
        journal(event);
    }
    CUcontext popped = nullptr;
    DRIVER(cuCtxPopCurrent)(&popped);
}

bool catchesUp(CUstream stream, bool waits) {
    if (isBuildingGraph(stream)) return false;
    const RelaxedCapture relaxed;
    const auto deadline = std::chrono::steady_clock::now() + patience;
    CUresult state = DRIVER(cuStreamQuery)(stream);
    for (; state == CUDA_ERROR_NOT_READY && waits && std::chrono::steady_clock::now() < deadline;
         state = DRIVER(cuStreamQuery)(stream))
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    return state == CUDA_SUCCESS;
}

} // namespace

void wantContents(const WantedContents& wanted) {
    const Guarded<Contents> contents;
    // An earlier texture of the same call keeps its turn, since it may be being read.
    if (wanted.allocation == 0 || contents->finished.contains(wanted.id) || contents->wanted.contains(wanted.id))
        return;
    (contents->wanted[wanted.id] = std::make_shared<Source>())->wanted = wanted;
    if (!contents->taken.contains(wanted.id)) contents->untaken.insert(wanted.id);
}

void takeContentsBefore(std::size_t launch, CUcontext context, CUstream stream, std::span<const std::size_t> carried) {
    Sources due;
    std::set<std::size_t> lastTime;
    bool waits = false;
    {
        const Guarded<Contents> contents;
        if (contents->wanted.empty()) return;
        if (contents->chosenLaunch == 0) lastTime.insert(carried.begin(), carried.end());
        else if (launch >= contents->chosenLaunch) {
            for (const auto& [id, source] : contents->wanted) lastTime.insert(id);
        }
        // A handle may never be seen in an argument, so every texture is also taken at the first launch after it.
        std::set<std::size_t> ids = lastTime;
        ids.insert(contents->untaken.begin(), contents->untaken.end());
        for (const std::size_t id : ids) {
            const auto found = contents->wanted.find(id);
            if (found == contents->wanted.end() || found->second->wanted.context != context) continue;
            due.push_back(found->second);
            waits = waits || !contents->awaited.contains(id);
        }
    }
    if (due.empty()) return;
    const bool isQuiet = catchesUp(stream, waits);
    for (const std::shared_ptr<Source>& source : due) {
        const std::size_t id = source->wanted.id;
        if (!isQuiet) {
            Guarded<Contents>()->awaited.insert(id);
            continue;
        }
        const std::scoped_lock reading(source->reading);
        take(*source);
        if (source->isGone || !lastTime.contains(id)) continue;
        const Guarded<Contents> contents;
        contents->finished.insert(id);
        contents->wanted.erase(id);
        source->isGone = true;
    }
}

void takeLastContents(const std::function<bool(const WantedContents&)>& isGoing) {
    Sources going;
    {
        const Guarded<Contents> contents;
        for (const auto& [id, source] : contents->wanted) {
            if (isGoing(source->wanted)) going.push_back(source);
        }
    }
    for (const std::shared_ptr<Source>& source : going) {
        const std::size_t id = source->wanted.id;
        const std::scoped_lock reading(source->reading);
        const bool hasNone = Guarded<Contents>()->untaken.contains(id);
        if (hasNone) take(*source);
        source->isGone = true;
        const Guarded<Contents> contents;
        const auto found = contents->wanted.find(id);
        if (found == contents->wanted.end() || found->second != source) continue;
        contents->wanted.erase(found);
        contents->untaken.erase(id);
    }
}

void forgetContentsOf(CUcontext context) {
    const Guarded<Contents> contents;
    std::erase_if(contents->wanted, [&](const auto& entry) { return entry.second->wanted.context == context; });
}

} // namespace texelscope::inject
