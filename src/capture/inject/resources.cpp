#include "resources.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace texelscope::inject {
namespace {

template <class Handle> Handle handleOf(const Backing& backing) { return std::bit_cast<Handle>(backing.address); }

/// Block-compressed, planar and packed formats all get one kind that the log's reader does not know.
cudaChannelFormatDesc channelOf(CUarray_format format, unsigned channels) {
    struct Known {
        CUarray_format format;
        int bits;
        cudaChannelFormatKind kind;
    };
    constexpr std::array<Known, 8> known{{{CU_AD_FORMAT_UNSIGNED_INT8, 8, cudaChannelFormatKindUnsigned},
                                          {CU_AD_FORMAT_UNSIGNED_INT16, 16, cudaChannelFormatKindUnsigned},
                                          {CU_AD_FORMAT_UNSIGNED_INT32, 32, cudaChannelFormatKindUnsigned},
                                          {CU_AD_FORMAT_SIGNED_INT8, 8, cudaChannelFormatKindSigned},
                                          {CU_AD_FORMAT_SIGNED_INT16, 16, cudaChannelFormatKindSigned},
                                          {CU_AD_FORMAT_SIGNED_INT32, 32, cudaChannelFormatKindSigned},
                                          {CU_AD_FORMAT_HALF, 16, cudaChannelFormatKindFloat},
                                          {CU_AD_FORMAT_FLOAT, 32, cudaChannelFormatKindFloat}}};
    const auto* found = std::ranges::find(known, format, &Known::format);
    if (found == known.end())
        return {0, 0, 0, 0, static_cast<int>(format) == 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindNV12};
    const auto bits = [&](unsigned channel) { return channel < channels ? found->bits : 0; };
    return {bits(0), bits(1), bits(2), bits(3), found->kind};
}

std::size_t texelBytesOf(const cudaChannelFormatDesc& c) {
    return static_cast<std::size_t>(std::clamp<long>(long{c.x} + c.y + c.z + c.w, 0, 512)) / 8;
}

Json withChannel(Json resource, const cudaChannelFormatDesc& channel) {
    resource["bits"] = {channel.x, channel.y, channel.z, channel.w};
    resource["kind"] = static_cast<int>(channel.f);
    return resource;
}

std::vector<CUarray> levelsOf(const Backing& backing) {
    if (backing.address == 0) return {};
    if (backing.type == CU_RESOURCE_TYPE_ARRAY) return {handleOf<CUarray>(backing)};
    std::vector<CUarray> levels;
    for (CUarray level = nullptr;
         DRIVER(cuMipmappedArrayGetLevel)(&level, handleOf<CUmipmappedArray>(backing),
                                          static_cast<unsigned>(levels.size())) == CUDA_SUCCESS;)
        levels.push_back(level);
    return levels;
}

Described describeArrayBacking(CUresourcetype type, const void* handle) {
    const Backing backing{type, reinterpret_cast<std::uintptr_t>(handle)};
    const std::vector<CUarray> levels = levelsOf(backing);
    Json resource = describeArray(levels.empty() ? nullptr : levels[0]);
    if (type == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY && !resource.is_null()) resource["levels"] = levels.size();
    return {resource, backing};
}

Described describeLinear(std::uintptr_t address, const cudaChannelFormatDesc& channel, std::size_t bytes) {
    return {withChannel({{"type", "linear"}, {"bytes", bytes}, {"offset", address % 512}}, channel),
            {CU_RESOURCE_TYPE_LINEAR, address, bytes, 1, bytes}};
}

Described describePitched(std::uintptr_t address, const cudaChannelFormatDesc& channel, std::size_t width,
                          std::size_t height, std::size_t pitch) {
    return {
        withChannel({{"type", "pitch2D"}, {"size", {width, height, 0}}, {"pitch", pitch}, {"offset", address % 512}},
                    channel),
        {CU_RESOURCE_TYPE_PITCH2D, address, width * texelBytesOf(channel), height, pitch}};
}

/// Floats go into the log as bits, since JSON has no NaN.
template <class Desc> Json describeCommon(const Desc& t) {
    const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
    return {{"addressMode", {t.addressMode[0], t.addressMode[1], t.addressMode[2]}},
            {"filterMode", t.filterMode},
            {"mipmapFilterMode", t.mipmapFilterMode},
            {"maxAnisotropy", t.maxAnisotropy},
            {"mipmapLevelBias", bits(t.mipmapLevelBias)},
            {"minMipmapLevelClamp", bits(t.minMipmapLevelClamp)},
            {"maxMipmapLevelClamp", bits(t.maxMipmapLevelClamp)},
            {"borderColor",
             {bits(t.borderColor[0]), bits(t.borderColor[1]), bits(t.borderColor[2]), bits(t.borderColor[3])}}};
}

/// One copy for each level, with no destination yet.
std::vector<CUDA_MEMCPY3D> copiesOf(const Backing& backing) {
    std::vector<CUDA_MEMCPY3D> copies;
    if (backing.type == CU_RESOURCE_TYPE_LINEAR || backing.type == CU_RESOURCE_TYPE_PITCH2D) {
        copies.push_back({.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                          .srcDevice = backing.address,
                          .srcPitch = backing.pitch,
                          .srcHeight = backing.rows,
                          .WidthInBytes = backing.rowBytes,
                          .Height = backing.rows,
                          .Depth = 1});
        return copies;
    }
    for (CUarray level : levelsOf(backing)) {
        CUDA_ARRAY3D_DESCRIPTOR shape{};
        if (DRIVER(cuArray3DGetDescriptor)(&shape, level) != CUDA_SUCCESS) return {};
        copies.push_back({.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                          .srcArray = level,
                          .WidthInBytes = shape.Width * texelBytesOf(channelOf(shape.Format, shape.NumChannels)),
                          .Height = std::max<std::size_t>(shape.Height, 1),
                          .Depth = std::max<std::size_t>(shape.Depth, 1)});
    }
    return copies;
}

} // namespace

void* driverSymbol(const char* name) {
    static void* const driver = ::dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    return ::dlsym(driver, name);
}

CUcontext currentContext() {
    CUcontext context = nullptr;
    DRIVER(cuCtxGetCurrent)(&context);
    return context;
}

bool isBuildingGraph(CUstream stream) {
    CUstreamCaptureStatus capturing = CU_STREAM_CAPTURE_STATUS_NONE;
    return DRIVER(cuStreamIsCapturing)(stream, &capturing) != CUDA_SUCCESS ||
           capturing != CU_STREAM_CAPTURE_STATUS_NONE;
}

std::uintptr_t Backing::allocation() const {
    if (type == CU_RESOURCE_TYPE_ARRAY || type == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) return address;
    CUdeviceptr base = 0;
    std::size_t size = 0;
    return DRIVER(cuMemGetAddressRange)(&base, &size, address) == CUDA_SUCCESS ? base : 0;
}

Json describeArray(const cudaChannelFormatDesc& channel, const cudaExtent& extent, unsigned flags, unsigned levels) {
    Json resource = withChannel(
        {{"type", "array"}, {"size", {extent.width, extent.height, extent.depth}}, {"flags", flags}}, channel);
    if (levels != 0) resource["levels"] = levels;
    return resource;
}

Json describeArray(const CUDA_ARRAY3D_DESCRIPTOR& shape, unsigned levels) {
    return describeArray(channelOf(shape.Format, shape.NumChannels), {shape.Width, shape.Height, shape.Depth},
                         shape.Flags, levels);
}

Json describeArray(CUarray array) {
    CUDA_ARRAY3D_DESCRIPTOR shape{};
    return array != nullptr && DRIVER(cuArray3DGetDescriptor)(&shape, array) == CUDA_SUCCESS ? describeArray(shape, 0)
                                                                                             : Json();
}

Described describe(const cudaResourceDesc& r) {
    const auto address = reinterpret_cast<std::uintptr_t>(r.res.linear.devPtr);
    if (r.resType == cudaResourceTypeLinear)
        return describeLinear(address, r.res.linear.desc, r.res.linear.sizeInBytes);
    if (r.resType == cudaResourceTypePitch2D)
        return describePitched(address, r.res.pitch2D.desc, r.res.pitch2D.width, r.res.pitch2D.height,
                               r.res.pitch2D.pitchInBytes);
    if (r.resType == cudaResourceTypeArray) return describeArrayBacking(CU_RESOURCE_TYPE_ARRAY, r.res.array.array);
    return r.resType == cudaResourceTypeMipmappedArray
               ? describeArrayBacking(CU_RESOURCE_TYPE_MIPMAPPED_ARRAY, r.res.mipmap.mipmap)
               : Described();
}

Described describe(const CUDA_RESOURCE_DESC& r) {
    const auto& pitched = r.res.pitch2D;
    if (r.resType == CU_RESOURCE_TYPE_LINEAR)
        return describeLinear(r.res.linear.devPtr, channelOf(r.res.linear.format, r.res.linear.numChannels),
                              r.res.linear.sizeInBytes);
    if (r.resType == CU_RESOURCE_TYPE_PITCH2D)
        return describePitched(pitched.devPtr, channelOf(pitched.format, pitched.numChannels), pitched.width,
                               pitched.height, pitched.pitchInBytes);
    if (r.resType == CU_RESOURCE_TYPE_ARRAY) return describeArrayBacking(r.resType, r.res.array.hArray);
    return r.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY ? describeArrayBacking(r.resType, r.res.mipmap.hMipmappedArray)
                                                         : Described();
}

Json describe(const cudaTextureDesc& t, std::uint64_t handle) {
    // CUDA 11's struct ends before the last members, so the driver is asked what they came to.
    CUDA_TEXTURE_DESC made{};
    if (handle != 0) DRIVER(cuTexObjectGetTextureDesc)(&made, handle);
    Json texture = describeCommon(t);
    texture.update({{"readMode", t.readMode},
                    {"normalizedCoords", t.normalizedCoords},
                    {"sRGB", t.sRGB},
                    {"disableTrilinearOptimization", made.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION},
                    {"seamlessCubemap", made.flags & CU_TRSF_SEAMLESS_CUBEMAP}});
    return texture;
}

Json describe(const CUDA_TEXTURE_DESC& t, std::uint64_t /*handle*/) {
    Json texture = describeCommon(t);
    texture.update({{"promotesIntegers", (t.flags & CU_TRSF_READ_AS_INTEGER) == 0},
                    {"normalizedCoords", t.flags & CU_TRSF_NORMALIZED_COORDINATES},
                    {"sRGB", t.flags & CU_TRSF_SRGB},
                    {"disableTrilinearOptimization", t.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION},
                    {"seamlessCubemap", t.flags & CU_TRSF_SEAMLESS_CUBEMAP}});
    return texture;
}

std::size_t contentBytes(const Backing& backing) {
    std::size_t total = 0;
    for (const CUDA_MEMCPY3D& copy : copiesOf(backing)) total += copy.WidthInBytes * copy.Height * copy.Depth;
    return total;
}

std::optional<std::string> readContents(const Backing& backing) {
    std::string bytes(contentBytes(backing), '\0');
    CUstream stream = nullptr;
    if (bytes.empty() || backing.allocation() == 0 ||
        DRIVER(cuStreamCreate)(&stream, CU_STREAM_NON_BLOCKING) != CUDA_SUCCESS)
        return std::nullopt;
    bool copied = true;
    char* next = bytes.data();
    for (CUDA_MEMCPY3D copy : copiesOf(backing)) {
        copy.dstMemoryType = CU_MEMORYTYPE_HOST;
        copy.dstHost = next;
        copy.dstPitch = copy.WidthInBytes;
        copy.dstHeight = copy.Height;
        const CUresult status = backing.type == CU_RESOURCE_TYPE_LINEAR
                                    ? DRIVER(cuMemcpyDtoHAsync)(next, backing.address, bytes.size(), stream)
                                    : DRIVER(cuMemcpy3DAsync)(&copy, stream);
        copied = copied && status == CUDA_SUCCESS;
        next += copy.WidthInBytes * copy.Height * copy.Depth;
    }
    copied = DRIVER(cuStreamSynchronize)(stream) == CUDA_SUCCESS && copied;
    DRIVER(cuStreamDestroy)(stream);
    return copied ? std::optional(std::move(bytes)) : std::nullopt;
}

} // namespace texelscope::inject
