#include "program/runtime/arrays.hpp"

#include "model/setup.hpp"
#include "program/runtime/calls.hpp"
#include "program/runtime/ending.hpp"
#include "program/runtime/pointers.hpp"
#include "trace/scenarios.hpp"

#include <magic_enum/magic_enum.hpp>

namespace texelscope::runtime {

namespace {

/// A handle is an address just before the array's block, so a kernel or a copy that takes it for memory is found out.
constexpr std::size_t handleDistance = 4096;
constexpr std::size_t handleStep = 64;

std::map<Address, Array>& arrays() { return immortal<std::map<Address, Array>>(); }

const Array& liveArray(const void* handle, ResourceType wanted, std::string_view role) {
    const auto found = arrays().find(addressOf(handle));
    if (found == arrays().end()) {
        const bool unset = handle == nullptr || looksUninitialized(static_cast<const void*>(&handle));
        throw Refusal{.status = cudaErrorInvalidResourceHandle,
                      .cause = fmt::format("{} {}", role,
                                           unset ? "was never set to an array"
                                                 : "is not an array; memory from cudaMalloc cannot stand for one"),
                      .mayFollow = unset};
    }
    const Array& array = found->second;
    if (array.block->freedAt) {
        throw Refusal{cudaErrorInvalidResourceHandle,
                      fmt::format("{} is an array that has been freed", role),
                      FindingId::MemoryFreed,
                      {{*array.block->freedAt, "it is freed here"}, array.block->origin()}};
    }
    if (array.setup.resource.type != wanted)
        reject(cudaErrorInvalidResourceHandle, "{} is {} mipmapped array", role,
               wanted == ResourceType::Array ? "a" : "not a");
    return array;
}

Address allocateArray(const cudaChannelFormatDesc& format, const cudaExtent& extent, unsigned flags,
                      std::optional<unsigned> levels) {
    constexpr unsigned mostLevels = 32;
    constexpr std::size_t longestSide = std::numeric_limits<int>::max();
    const TextureSetup setup{{extent.width, extent.height, extent.depth},
                             channelOf(format),
                             {.type = levels ? ResourceType::MipmappedArray : ResourceType::Array,
                              .layered = (flags & cudaArrayLayered) != 0,
                              .cubemap = (flags & cudaArrayCubemap) != 0,
                              .textureGather = (flags & cudaArrayTextureGather) != 0,
                              .surfaceLoadStore = (flags & cudaArraySurfaceLoadStore) != 0,
                              .levels = static_cast<int>(std::clamp(levels.value_or(1), 1U, mostLevels))}};
    if (extent.width == 0) reject(cudaErrorInvalidValue, "the width is 0");
    if (std::ranges::max(setup.size) > longestSide)
        reject(cudaErrorInvalidValue, "the extent is {}, which comes from a negative number or one that was never set",
               describe(setup.size));
    const Scenario scenario = scenarioOf(setup);
    const Plan plan = planFor(scenario, {});
    if (const Call allocation = predictSetup(scenario, plan, {}).calls[0]; allocation.failed()) {
        recordTexture({{callPlace()}, std::string(callName()), allocation.status, setup});
        throw Refusal{errorCalled(allocation.status)};
    }
    const BlockPointer block = allocateBlock(MemoryKind::Array, plan.packedBytes());
    const Address handle = block->range.first - handleDistance;
    arrays()[handle] = {block, block->range, setup, format, flags, plan.storage};
    block->viewedRows = {plan.storage.rowBytes(extent.width), plan.storage.rowBytes(extent.width)};
    if (plan.storage.isPlain()) block->element = plan.storage.texel;
    return handle;
}

std::string describeArray(const cudaChannelFormatDesc* format, const cudaExtent& extent, unsigned flags) {
    const cudaChannelFormatDesc shown = format != nullptr ? *format : cudaChannelFormatDesc{};
    return fmt::format("bits {} {} {} {}, kind {}, extent {}, flags {}", shown.x, shown.y, shown.z, shown.w,
                       static_cast<int>(shown.f), describe(Extent{extent.width, extent.height, extent.depth}), flags);
}

template <class Handle>
cudaError_t allocateCall(std::string_view name, Handle* handle, const cudaChannelFormatDesc* format,
                         const cudaExtent& extent, unsigned flags, std::optional<unsigned> levels = {}) {
    return call(name, describeArray(format, extent, flags), Timing::Queued, [&] {
        required(handle, "the first argument") = nullptr;
        *handle = at<std::remove_pointer_t<Handle>>(
            allocateArray(required(format, "the channel descriptor"), extent, flags, levels));
    });
}

} // namespace

Extent Array::box() const {
    const Extent size = atLeastOne(setup.size);
    return {storage.rowBytes(size[0]), storage.rows(size[1]), size[2]};
}

const Array& arrayFor(cudaArray_const_t handle, std::string_view role) {
    return liveArray(handle, ResourceType::Array, role);
}

const Array& arrayFor(cudaMipmappedArray_const_t handle, std::string_view role) {
    return liveArray(handle, ResourceType::MipmappedArray, role);
}

ChannelFormat channelOf(const cudaChannelFormatDesc& format) {
    if (format.f == cudaChannelFormatKindNV12) endAsNotCovered("the NV12 format");
    for (const void* member :
         std::initializer_list<const void*>{&format.x, &format.y, &format.z, &format.w, &format.f}) {
        if (looksUninitialized(member))
            throw Refusal{
                cudaErrorInvalidChannelDescriptor,
                "the channel descriptor, or part of it, was never set. Assign it the result of cudaCreateChannelDesc",
                FindingId::ChannelUnset};
    }
    for (const ChannelKind kind : magic_enum::enum_values<ChannelKind>()) {
        if (cudaNumberOf(kind) == format.f) return {{format.x, format.y, format.z, format.w}, kind};
    }
    throw Refusal{
        cudaErrorInvalidChannelDescriptor,
        fmt::format("the channel descriptor's kind is {}, which CUDA does not have", static_cast<int>(format.f)),
        FindingId::ChannelInvalid};
}

std::optional<std::size_t> recordTexture(TracedTexture texture) {
    constexpr std::size_t mostTextures = 1024;
    std::vector<TracedTexture>& textures = recorder().trace.textures;
    const auto like = std::ranges::find_if(textures, [&](const TracedTexture& other) {
        return other.when.place == texture.when.place && other.setup == texture.setup &&
               other.allocatedAt == texture.allocatedAt;
    });
    if (like != textures.end()) {
        ++like->when.times;
        return like - textures.begin();
    }
    if (textures.size() >= mostTextures) return std::nullopt;
    texture.when.step = recorder().step;
    textures.push_back(std::move(texture));
    return textures.size() - 1;
}

} // namespace texelscope::runtime

using namespace texelscope;
using namespace texelscope::runtime;

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
    return allocateCall("cudaMallocArray", array, format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
    return allocateCall("cudaMalloc3DArray", array, format, extent, flags);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* array, const cudaChannelFormatDesc* format,
                                     cudaExtent extent, unsigned levels, unsigned flags) {
    return allocateCall("cudaMallocMipmappedArray", array, format, extent, flags, levels);
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* handle, cudaMipmappedArray_const_t mipmap, unsigned number) {
    return call("cudaGetMipmappedArrayLevel", fmt::format("level {}", number), Timing::Queued, [&] {
        Array level = arrayFor(mipmap, "its second argument");
        const std::vector<Level> levels = hostLevels(scenarioOf(level.setup));
        if (number >= levels.size())
            throw Refusal{.cause = fmt::format("it asks for level {}, and the array has levels 0 to {}", number,
                                               levels.size() - 1),
                          .related = {level.block->origin()}};
        level.texels = {level.texels.first + bytesOfLevels(level.storage, std::span(levels).first(number)),
                        level.storage.bytes(levels[number].size)};
        for (std::size_t axis = 0; axis < 3; ++axis)
            level.setup.size[axis] = std::min(level.setup.size[axis], levels[number].size[axis]);
        level.setup.resource.type = ResourceType::Array;
        level.setup.resource.levels = 1;
        const Address address = addressOf(mipmap) + (number + 1) * handleStep;
        arrays()[address] = std::move(level);
        required(handle, "the first argument") = at<cudaArray>(address);
    });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_const_t handle) {
    return call("cudaArrayGetInfo", "", Timing::Queued, [&] {
        const Array& array = arrayFor(handle, "the array");
        if (format != nullptr) *format = array.format;
        if (extent != nullptr) *extent = {array.setup.size[0], array.setup.size[1], array.setup.size[2]};
        if (flags != nullptr) *flags = array.flags;
    });
}

cudaError_t cudaFreeArray(cudaArray_t handle) {
    return call("cudaFreeArray", "", Timing::Waits, [&] {
        if (handle == nullptr) return;
        if (const BlockPointer block = blockAround(addressOf(handle)); block && block->freedByReset)
            requireNotFreed(*block);
        Block& block = *arrayFor(handle, "its argument").block;
        // A level belongs to its mipmapped array.
        if (addressOf(handle) == block.range.first - handleDistance) freeBlock(block);
    });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t handle) {
    return call("cudaFreeMipmappedArray", "", Timing::Waits, [&] {
        if (handle != nullptr) freeBlock(*arrayFor(handle, "its argument").block);
    });
}
