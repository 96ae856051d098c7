#include "emulator/device/arrays.hpp"

#include "emulator/checks/leftovers.hpp"
#include "emulator/device/arguments.hpp"
#include "emulator/device/device.hpp"
#include "model/setup.hpp"
#include "trace/scenarios.hpp"

#include <magic_enum/magic_enum.hpp>

namespace texelscope::emulator {

namespace {

/// A handle is an address just before the array's block, so a kernel or a copy that takes it for memory is found out.
constexpr std::size_t handleDistance = 4096;
constexpr std::size_t handleStep = 64;

void requireArrayFlags(const Device& device, unsigned flags) {
    // Only the driver's API has a name for this one.
    constexpr unsigned forVideo = 256;
    if ((flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0 && flags < 2 * forVideo)
        device.stopAsUncovered({seen::Uncovered::Feature::Named, "sparse and deferred arrays"});
    requireFlags(flags,
                 cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather | forVideo,
                 "cudaArray");
}

} // namespace

Address Arrays::allocate(const cudaChannelFormatDesc& format, const Extent& size, unsigned flags,
                         std::optional<unsigned> levels) {
    constexpr unsigned mostLevels = 32;
    constexpr std::size_t longestSide = std::numeric_limits<int>::max();
    requireArrayFlags(device_, flags);
    const TextureSetup setup{size,
                             channelOf(device_, format),
                             {.type = levels ? ResourceType::MipmappedArray : ResourceType::Array,
                              .layered = (flags & cudaArrayLayered) != 0,
                              .cubemap = (flags & cudaArrayCubemap) != 0,
                              .textureGather = (flags & cudaArrayTextureGather) != 0,
                              .surfaceLoadStore = (flags & cudaArraySurfaceLoadStore) != 0,
                              .levels = static_cast<int>(std::clamp(levels.value_or(1), 1U, mostLevels))}};
    if (size[0] == 0) reject({BadArgument::Reason::NoWidth});
    if (std::ranges::max(size) > longestSide) throw Refusal{cudaErrorInvalidValue, seen::HugeArray{size}};
    const Scenario scenario = scenarioOf(setup);
    const Plan plan = planFor(scenario, {});
    if (const Call allocation = predictSetup(scenario, plan, {}).calls[0]; allocation.failed()) {
        Recorder& recorder = device_.recorder;
        recorder.addTexture({{recorder.callPlace()}, recorder.callName(), allocation.status, setup});
        throw Refusal{statusNamed(allocation.status)};
    }
    const BlockPointer block = device_.memory.allocate(MemoryKind::Array, plan.packedBytes());
    const Address handle = block->range.first - handleDistance;
    byHandle_[handle] = {block, block->range, setup, format, flags, plan.storage};
    block->viewedRows = {plan.storage.rowBytes(size[0]), plan.storage.rowBytes(size[0])};
    if (!plan.storage.isPlain()) return handle;
    block->element = plan.storage.texel;
    std::vector<Extent> sizes;
    std::ranges::transform(hostLevels(scenario), std::back_inserter(sizes), &Level::size);
    device_.buffers.describeArray(*block, std::move(sizes));
    return handle;
}

Address Arrays::handleOfLevel(Address mipmap, unsigned number) {
    Array level = live(mipmap, ResourceType::MipmappedArray, Operand::Second);
    const std::vector<Level> levels = hostLevels(scenarioOf(level.setup));
    if (number >= levels.size())
        reject(
            {BadArgument::Reason::NoSuchLevel, Operand::Second, level.block->seen(), number, std::ssize(levels) - 1});
    level.texels = {level.texels.first + bytesOfLevels(level.storage, std::span(levels).first(number)),
                    level.storage.bytes(levels[number].size)};
    for (std::size_t axis = 0; axis < level.setup.size.size(); ++axis)
        level.setup.size[axis] = std::min(level.setup.size[axis], levels[number].size[axis]);
    level.setup.resource.type = ResourceType::Array;
    level.setup.resource.levels = 1;
    const Address handle = mipmap + (number + 1) * handleStep;
    byHandle_[handle] = std::move(level);
    return handle;
}

void Arrays::free(Address handle, ResourceType type) {
    if (handle == 0) return;
    if (const BlockPointer block = device_.memory.blockAround(handle);
        block && block->freedByReset && type == ResourceType::Array)
        CudaMemory::requireLive(*block);
    Block& block = *live(handle, type, Operand::Only).block;
    // A level belongs to its mipmapped array.
    if (handle != block.range.first - handleDistance) return;
    device_.waits.awaitAll();
    device_.memory.free(block);
}

Pointee Arrays::identify(Address handle, ResourceType type) const {
    using enum BadArgument::Reason;
    const auto found = byHandle_.find(handle);
    if (found == byHandle_.end())
        return {.problem = handle == 0 || isUnsetPointer(at(handle)) ? UnsetArray : PointerForArray};
    const Array& array = found->second;
    if (array.block->freedAt) return {.seen = array.block->seen(), .problem = FreedArray};
    if (array.setup.resource.type != type)
        return {.problem = type == ResourceType::Array ? MipmapForArray : ArrayForMipmap};
    return {array.texels.first, MemoryKind::Array, array.block, array.texels.bytes, array.block->seen()};
}

const Array& Arrays::live(Address handle, ResourceType type, Operand operand) const {
    identify(handle, type).requireUsable(operand);
    return byHandle_.at(handle);
}

ChannelFormat channelOf(Device& device, const cudaChannelFormatDesc& format) {
    const std::array<const void*, 5> members{&format.x, &format.y, &format.z, &format.w, &format.f};
    if (std::ranges::any_of(members, looksUninitialized))
        reject({BadArgument::Reason::UnsetChannels}, cudaErrorInvalidChannelDescriptor);
    if (format.f == cudaChannelFormatKindNV12) device.stopAsUncovered({seen::Uncovered::Feature::Nv12});
    for (const ChannelKind kind : magic_enum::enum_values<ChannelKind>()) {
        if (cudaNumberOf(kind) == format.f) return {{format.x, format.y, format.z, format.w}, kind};
    }
    reject({.reason = BadArgument::Reason::NoSuchChannelKind, .given = static_cast<int>(format.f)},
           cudaErrorInvalidChannelDescriptor);
}

std::size_t mostLinearTexels(const ChannelFormat& channel) {
    if (!storageFormat(channel)) reject({BadArgument::Reason::NoTexelFormat}, cudaErrorInvalidChannelDescriptor);
    return sizeLimit(scenarioOf(TextureSetup{{1, 0, 0}, channel, {.type = ResourceType::Linear}}), {})[0];
}

} // namespace texelscope::emulator
