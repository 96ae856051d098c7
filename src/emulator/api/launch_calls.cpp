// Launches, and the calls that ask about a kernel or set it up.

#include "emulator/api/call.hpp"
#include "emulator/checks/argument_checks.hpp"
#include "emulator/device/properties.hpp"

#include <texelscope/compiled_code.h>

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

struct Configuration {
    QueuedLaunch launch;
    Place place;
};

/// Of the host's thread. This outlives its destructors, which may launch too.
struct Configurations {
    std::vector<Configuration> stack; ///< a launch's arguments may launch kernels of their own
    std::optional<Place> launching;   ///< the <<<>>> whose kernel is about to call cudaLaunchKernel
    bool isMissing = false;
};

Configurations& configurations() {
    thread_local auto* const own = new Configurations;
    return *own;
}

std::vector<std::byte> packArguments(const RegisteredKernel& kernel, void* const* arguments) {
    if (kernel.parameters.empty()) return {};
    if (arguments == nullptr) reject({BadArgument::Reason::NullResult, Operand::Only});
    std::vector<std::byte> packed(kernel.parameters.back().offset + kernel.parameters.back().bytes);
    for (const texelscope_rt::Parameter& parameter : kernel.parameters) {
        const std::byte* const argument = &required(static_cast<const std::byte*>(*arguments++), Operand::Only);
        std::copy_n(argument, parameter.bytes, &packed[parameter.offset]);
    }
    return packed;
}

cudaError_t launch(const void* function, QueuedLaunch queued, void* const* arguments) {
    const std::optional<Place> written = std::exchange(configurations().launching, std::nullopt);
    const std::scoped_lock lock(device().lock);
    const RegisteredKernel* const known = device().kernels.ofHostFunction(function);
    const std::string name = known != nullptr ? known->name : "a kernel";
    TracedCall traced{
        {written ? *written : device().modules.here()}, launchCallName(name), launchArguments(queued.shape())};
    return device().call(std::move(traced), Timing::Queued, [&] {
        if (std::exchange(configurations().isMissing, false))
            throw Refusal{cudaErrorMissingConfiguration, seen::UnconfiguredLaunch{name}};
        const RegisteredKernel& kernel = requireKernel(function);
        const std::vector<std::byte> packed = packArguments(kernel, arguments);
        checkArgumentTypes(device(), kernel, arguments, !written);
        queued.kernel = kernel.entry;
        queued.arguments = packed;
        device().launcher.submit(queued);
    });
}

void setDynamicShared(RegisteredKernel& kernel, int bytes) {
    const std::size_t most = cardProperties().sharedMemPerBlockOptin - kernel.sharedBytes;
    if (bytes < 0 || std::cmp_greater(bytes, most))
        reject(
            {.reason = BadArgument::Reason::TooMuchShared, .given = bytes, .limit = static_cast<std::int64_t>(most)});
    kernel.settings.mostDynamicBytes = static_cast<std::size_t>(bytes);
}

/// A multiprocessor has one of a few sizes of shared memory: the first that holds its preferred share, and one block.
std::size_t sharedInMultiprocessor(int carveout, std::size_t blockBytes) {
    constexpr std::array<std::size_t, 9> kibibytes{8, 16, 32, 64, 100, 132, 164, 196, 228};
    const std::size_t most = cardProperties().sharedMemPerMultiprocessor;
    const std::size_t wanted =
        carveout < 0 ? most : std::max(most * static_cast<std::size_t>(carveout) / 100, blockBytes);
    return *std::ranges::lower_bound(kibibytes, divideUp(std::min(wanted, most), 1024)) * 1024;
}

int activeBlocks(const RegisteredKernel& kernel, int threads, std::size_t dynamicBytes) {
    constexpr std::size_t sharedUnit = 128;
    const cudaDeviceProp card = cardProperties();
    const std::size_t mostBytes = std::max(kernel.mostDynamicBytes(), card.sharedMemPerBlock - kernel.sharedBytes);
    if (threads > card.maxThreadsPerBlock || dynamicBytes > mostBytes) return 0;
    const int warps = (threads - 1) / card.warpSize + 1;
    const std::size_t shared = roundUp(kernel.sharedBytes + dynamicBytes + card.reservedSharedMemPerBlock, sharedUnit);
    return std::min({card.maxBlocksPerMultiProcessor, card.maxThreadsPerMultiProcessor / card.warpSize / warps,
                     static_cast<int>(sharedInMultiprocessor(kernel.settings.carveout, shared) / shared)});
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
    configurations().stack.push_back({{nullptr, grid, block, sharedBytes, stream}, device().modules.here()});
    return 0;
}

unsigned __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, cudaStream_t* stream) {
    Configurations& own = configurations();
    own.isMissing = own.stack.empty();
    if (own.isMissing) {
        // The first address is in the function that Clang writes for the kernel.
        Place caller = device().modules.here();
        caller.addresses.erase(caller.addresses.begin());
        own.stack.push_back({{}, caller});
    }
    const QueuedLaunch& launch = own.stack.back().launch;
    *grid = launch.grid;
    *block = launch.block;
    *sharedBytes = launch.sharedBytes;
    *stream = launch.stream;
    own.launching = std::move(own.stack.back().place);
    own.stack.pop_back();
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                             cudaStream_t stream) {
    return launch(kernel, {nullptr, grid, block, sharedBytes, stream}, arguments);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
    if (config == nullptr) return call("cudaLaunchKernelEx", "", Timing::Queued, [&] { required(config); });
    for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
        if (attribute.id == cudaLaunchAttributeClusterDimension) texelscopeNotCovered("clusters of blocks");
    }
    return launch(kernel, {nullptr, config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream},
                  arguments);
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
    return call("cudaFuncSetAttribute", std::to_string(value), Timing::Queued, [&] {
        RegisteredKernel& kernel = requireKernel(function);
        requireChoice<int>(attribute, cudaFuncAttributeMaxDynamicSharedMemorySize, cudaFuncAttributeMax - 1,
                           "attribute");
        if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) setDynamicShared(kernel, value);
        if (attribute != cudaFuncAttributePreferredSharedMemoryCarveout) return;
        requireChoice<int>(value, cudaSharedmemCarveoutDefault, cudaSharedmemCarveoutMaxShared, "carveout");
        kernel.settings.carveout = value;
    });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache preference) {
    return call("cudaFuncSetCacheConfig", "", Timing::Queued, [&] {
        requireKernel(function);
        requireChoice<int>(preference, cudaFuncCachePreferNone, cudaFuncCachePreferEqual, "cacheConfig");
    });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
    return call("cudaFuncGetAttributes", "", Timing::Queued, [&] {
        constexpr int typicalRegisters = 32;
        cudaFuncAttributes& told = required(attributes);
        const RegisteredKernel& kernel = requireKernel(function);
        observeMadeUp(seen::MadeUpAnswer::Kind::KernelAttributes);
        const int version = 10 * cardProperties().major + cardProperties().minor;
        told = {.sharedSizeBytes = kernel.sharedBytes,
                .constSizeBytes = kernel.constantBytes,
                .maxThreadsPerBlock = static_cast<int>(kernel.mostThreads),
                .numRegs = typicalRegisters,
                .ptxVersion = version,
                .binaryVersion = version,
                .maxDynamicSharedSizeBytes = static_cast<int>(kernel.mostDynamicBytes()),
                .preferredShmemCarveout = kernel.settings.carveout};
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int threads,
                                                          size_t sharedBytes) {
    const std::string arguments = fmt::format("{} threads, {}", threads, bytesText(sharedBytes));
    return call("cudaOccupancyMaxActiveBlocksPerMultiprocessor", arguments, Timing::Queued, [&] {
        const RegisteredKernel& kernel = requireKernel(function);
        if (threads <= 0) reject({.reason = BadArgument::Reason::NoThreads, .given = threads});
        observeMadeUp(seen::MadeUpAnswer::Kind::Occupancy);
        required(blocks) = activeBlocks(kernel, threads, sharedBytes);
    });
}

void texelscopeNotCovered(const char* what) { device().stopAsUncovered({seen::Uncovered::Feature::Named, what}); }
