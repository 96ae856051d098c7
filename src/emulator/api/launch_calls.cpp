#include "emulator/api/call.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

struct Configuration {
    QueuedLaunch launch;
    Place place;
};

/// A launch's arguments may launch kernels of their own. This outlives the thread's destructors, which may launch too.
std::vector<Configuration>& configurations() {
    thread_local auto* const stack = new std::vector<Configuration>;
    return *stack;
}

thread_local cudaError_t launchStatus = cudaSuccess;

void registerKernel(const texelscope_rt::Kernel& kernel) {
    if (device().kernels.find(kernel.runThread) != nullptr) return;
    RegisteredKernel registered{kernel.runThread, kernel.name};
    if (kernel.mostThreads > 0) registered.mostThreads = static_cast<std::size_t>(kernel.mostThreads);
    device().modules.add(reinterpret_cast<Address>(kernel.runThread));
    device().kernels.add(registered);
}

} // namespace

void texelscopeConfigure(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
    if (runningWorker != nullptr) device().stopAsUncovered({seen::Uncovered::Feature::LaunchInKernel});
    configurations().push_back({{nullptr, grid, block, sharedBytes, stream}, device().modules.here()});
}

void texelscopeLaunch(const texelscope_rt::Kernel* kernel) {
    if (runningWorker != nullptr || configurations().empty()) {
        Place caller = device().modules.here();
        if (caller.addresses.size() > 1) caller.addresses.erase(caller.addresses.begin());
        device().stopAt(caller, seen::NvccWouldRefuse{seen::NvccWouldRefuse::Reason::KernelCalled, kernel->name}, 0);
    }
    Configuration asked = std::move(configurations().back());
    configurations().pop_back();
    asked.launch.kernel = kernel->runThread;
    asked.launch.arguments = {static_cast<const std::byte*>(kernel->arguments), kernel->argumentBytes};
    launchStatus = device().call({{asked.place}, launchCallName(kernel->name), launchArguments(asked.launch.shape())},
                                 Timing::Queued, [&] {
                                     registerKernel(*kernel);
                                     device().launcher.submit(asked.launch);
                                 });
}

cudaError_t texelscopeLaunchStatus() { return launchStatus; }

void texelscopeNotCovered(const char* what) { device().stopAsUncovered({seen::Uncovered::Feature::Named, what}); }
