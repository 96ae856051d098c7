#include "launches.hpp"

#include "call_log.hpp"
#include "contents.hpp"
#include "guarded.hpp"
#include "handles.hpp"
#include "images.hpp"

#include <atomic>
#include <map>
#include <unordered_map>

namespace texelscope::inject {
namespace {

constexpr std::size_t mostLaunchesOfKernel = 4096;

struct LaunchShare {
    std::map<std::string, std::size_t> numbers; ///< by shape and arguments
    std::size_t last = 0;
};

struct Kernel {
    std::string name;
    std::vector<std::size_t> parameterBytes;
    std::map<std::pair<int, std::vector<HandleWord>>, LaunchShare> byStatusAndHandles;
    std::size_t logged = 0;
    std::size_t last = 0;
};

struct Kernels {
    std::unordered_map<CUfunction, Kernel> byFunction;
};

/// What the launch that this thread is in was given.
struct Begun {
    std::size_t number = 0;
    std::vector<std::string_view> arguments;
    std::vector<HandleWord> words;
};
// A plain pointer, since a launch may come after the thread's destructors.
thread_local Begun* begun = nullptr;

std::atomic<std::size_t> launchCount;
std::atomic<bool> graphAwaitsLaunch;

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

std::vector<std::string_view> argumentsOf(const KernelLaunch& launch) {
    const bool isKnown = Guarded<Kernels>()->byFunction[launch.function].name == launch.name;
    if (!isKnown) {
        Kernel kernel{launch.name, parameterSizes(launch.function)};
        const Guarded<Kernels> kernels;
        Kernel& known = kernels->byFunction[launch.function];
        if (known.name != launch.name) known = std::move(kernel);
    }
    std::vector<std::string_view> arguments;
    if (launch.arguments == nullptr) return arguments;
    const Guarded<Kernels> kernels;
    for (const std::size_t bytes : kernels->byFunction[launch.function].parameterBytes)
        arguments.emplace_back(static_cast<const char*>(launch.arguments[arguments.size()]), bytes);
    return arguments;
}

/// The number for a new event, or nothing where an earlier one counts this launch.
std::optional<std::size_t> numberUnlessFolded(const KernelLaunch& launch, const Begun& given, int status) {
    std::string key;
    for (const auto& sides : {launch.grid, launch.block})
        key.append(reinterpret_cast<const char*>(sides.data()), sizeof sides);
    for (const std::string_view argument : given.arguments) key += argument;
    const Guarded<Kernels> kernels;
    Kernel& kernel = kernels->byFunction[launch.function];
    if (kernel.logged >= mostLaunchesOfKernel) {
        countAgain(kernel.last);
        return std::nullopt;
    }
    LaunchShare& share = kernel.byStatusAndHandles[{status, given.words}];
    const auto equal = share.numbers.find(key);
    if (equal != share.numbers.end() || share.numbers.size() >= shareOfLog) {
        countAgain(equal != share.numbers.end() ? equal->second : share.last);
        return std::nullopt;
    }
    ++kernel.logged;
    return kernel.last = share.last = share.numbers[key] = newEventNumber();
}

void addArguments(Json& event, const Begun& given) {
    constexpr std::array states{"live", "destroyed", "freed", "reset", "null"};
    event["words"] = event["arguments"] = Json::array();
    for (const HandleWord& word : given.words)
        event["words"].push_back({{"parameter", word.parameter},
                                  {"offset", word.offset},
                                  {"state", states.at(static_cast<std::size_t>(word.state))},
                                  {"surface", word.isSurface},
                                  {"id", word.id}});
    if (given.words.empty()) return;
    for (const std::string_view argument : given.arguments)
        event["arguments"].push_back(std::vector<std::uint8_t>(argument.begin(), argument.end()));
}

Json launchEvent(std::size_t id, const char* call, const KernelLaunch& launch, const Begun& given, int status) {
    Json event{{"event", "launch"},
               {"id", id},
               {"call", call},
               {"status", status},
               {"kernel", launch.name},
               {"launch", given.number},
               {"grid", launch.grid},
               {"block", launch.block},
               {"shared", launch.sharedBytes},
               {"callers", callersIn(callStack())}};
    addArguments(event, given);
    return event;
}

} // namespace

void beginLaunch(const KernelLaunch& launch) {
    if (launch.function == nullptr || launch.name == nullptr) return;
    CUcontext context = currentContext();
    auto given = std::make_unique<Begun>(Begun{++launchCount, argumentsOf(launch)});
    given->words = handleWordsIn(context, given->arguments);
    std::vector<std::size_t> carried;
    for (const HandleWord& word : given->words) {
        if (word.state == HandleState::Live && !word.isSurface) carried.push_back(word.id);
    }
    takeContentsBefore(given->number, context, launch.stream, carried);
    begun = given.release();
}

void noteRefusedLaunch(const KernelLaunch& launch, int status) {
    if (const auto id = numberUnlessFolded(launch, {}, status))
        journal(launchEvent(*id, "cudaLaunchKernel", launch, {}, status));
}

void endLaunch(const KernelLaunch& launch, int status) {
    const std::unique_ptr<Begun> given(std::exchange(begun, nullptr));
    const std::optional<std::size_t> id = given ? numberUnlessFolded(launch, *given, status) : std::nullopt;
    if (!id) return;
    Json event = launchEvent(*id, "cuLaunchKernel", launch, *given, status);
    if (!given->words.empty()) event["image"] = imageOf(launch.function);
    if (status == 0 && isBuildingGraph(launch.stream)) event["inGraph"] = graphAwaitsLaunch = true;
    journal(event);
}

void beginGraphLaunch(CUstream stream) {
    takeContentsBefore(++launchCount, currentContext(), stream, {});
    if (graphAwaitsLaunch.exchange(false)) journal({{"event", "graph"}});
}

} // namespace texelscope::inject
