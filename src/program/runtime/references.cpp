// Texture and surface references. Each keeps one handle, whose object is replaced when it is bound.

#include "program/runtime/calls.hpp"
#include "program/runtime/pointers.hpp"
#include "program/runtime/textures.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "scenario/plan/device_profile.hpp"
#include "trace/scenarios.hpp"

using namespace texelscope;
using namespace texelscope::runtime;

namespace {

struct Reference {
    const textureReference* declared = nullptr;
    cudaTextureReadMode readMode{};
    std::size_t note = 0;
};
std::map<std::uint64_t, Reference>& references() { return immortal<std::map<std::uint64_t, Reference>>(); }

cudaTextureDesc settingsOf(const Reference& reference) {
    const textureReference& old = *reference.declared;
    cudaTextureDesc settings{.filterMode = old.filterMode,
                             .readMode = reference.readMode,
                             .sRGB = old.sRGB,
                             .normalizedCoords = old.normalized,
                             .maxAnisotropy = old.maxAnisotropy,
                             .mipmapFilterMode = old.mipmapFilterMode,
                             .mipmapLevelBias = old.mipmapLevelBias,
                             .minMipmapLevelClamp = old.minMipmapLevelClamp,
                             .maxMipmapLevelClamp = old.maxMipmapLevelClamp,
                             .disableTrilinearOptimization = old.disableTrilinearOptimization};
    std::ranges::copy(old.addressMode, std::begin(settings.addressMode));
    return settings;
}

std::string resourceCode(const TextureObject& texture) {
    const ChannelFormat& channel = texture.setup.channel;
    const std::string format = fmt::format("cudaCreateChannelDesc({}, {}, {}, {}, {})", channel.bits[0],
                                           channel.bits[1], channel.bits[2], channel.bits[3], cudaNameOf(channel.kind));
    switch (texture.setup.resource.type) {
    case ResourceType::Array: return "res.res.array.array = array;\n";
    case ResourceType::MipmappedArray: return "res.res.mipmap.mipmap = array;\n";
    case ResourceType::Linear:
        return fmt::format(
            "res.res.linear.devPtr = data;\nres.res.linear.desc = {};\nres.res.linear.sizeInBytes = bytes;\n", format);
    case ResourceType::Pitch2D: break;
    }
    return fmt::format("res.res.pitch2D.devPtr = data;\nres.res.pitch2D.desc = {};\nres.res.pitch2D.width = "
                       "width;\nres.res.pitch2D.height = height;\nres.res.pitch2D.pitchInBytes = pitch;\n",
                       format);
}

std::string objectForm(const TextureObject& texture) {
    const Scenario scenario = scenarioOf(texture.setup);
    const Texture& settings = scenario.texture;
    std::string code = fmt::format("cudaResourceDesc res = {{}};\nres.resType = {};\n{}cudaTextureDesc desc = {{}};\n",
                                   cudaNameOf(scenario.resource.type), resourceCode(texture));
    const Function function = naturalFunction(scenario);
    std::vector<std::string> arguments;
    for (const Argument& argument : argumentsOf(function)) {
        if (argument.isSpatial())
            code += fmt::format("desc.addressMode[{}] = {};\n", arguments.size(),
                                cudaNameOf(settings.addressMode[arguments.size()]));
        arguments.emplace_back(argument.name);
    }
    if (settings.filterMode != FilterMode::Point)
        code += fmt::format("desc.filterMode = {};\n", cudaNameOf(settings.filterMode));
    if (settings.readMode != ReadMode::ElementType)
        code += fmt::format("desc.readMode = {};\n", cudaNameOf(settings.readMode));
    if (settings.normalizedCoords) code += "desc.normalizedCoords = 1;\n";
    if (settings.sRGB) code += "desc.sRGB = 1;\n";
    if (settings.mipmapFilterMode != FilterMode::Point)
        code += fmt::format("desc.mipmapFilterMode = {};\n", cudaNameOf(settings.mipmapFilterMode));
    if (settings.maxMipmapLevelClamp != Real())
        code += fmt::format("desc.maxMipmapLevelClamp = {};\n", settings.maxMipmapLevelClamp.value);
    const TexelFormat texel = texelOf(scenario);
    const FetchType type = resultKind(scenario) == ChannelKind::Float ? naturalFetchType(scenario)
                                                                      : typeHolding(texel.type, texel.channels);
    return code + fmt::format("cudaTextureObject_t tex = 0;\ncudaCreateTextureObject(&tex, &res, &desc, nullptr);\n// "
                              "Pass tex to the kernel, and fetch with {}<{}>(tex, {})",
                              keyOf(function), cudaNameOf(type), argumentList(function, arguments));
}

std::size_t addReference(const void* reference, std::size_t bytes, std::string_view kind, std::string fix) {
    addVariable({"the reference", {addressOf(reference), bytes}, MemoryKind::Managed, here()});
    return recorder().report({FindingId::TextureReference, Severity::Note, here(),
                              fmt::format("{0} references left CUDA in 12.0, so no current nvcc builds this. A {0} "
                                          "object does the same job, and is passed to the kernel as an argument",
                                          kind),
                              std::move(fix)});
}

/// An address that is not aligned is rounded down, and the program is told by how much.
void align(void*& pointer, std::size_t* skipped, std::size_t& bytes) {
    const Pointee memory = identify(pointer, "the memory");
    const std::size_t misalignment =
        memory.block && skipped != nullptr ? memory.address % DeviceProfile().addressAlignment : 0;
    if (bytes == std::numeric_limits<unsigned>::max()) bytes = memory.bytesLeft.value_or(0);
    pointer = at(memory.address - misalignment);
    bytes += misalignment;
    if (skipped != nullptr) *skipped = misalignment;
}

void bind(const Reference& reference, const cudaResourceDesc& resource, TextureObject& texture) {
    cudaTextureDesc settings = settingsOf(reference);
    // An index has no address mode, so the clamp that every reference starts with is not one that was asked for.
    if (resource.resType == cudaResourceTypeLinear && settings.addressMode[0] == cudaAddressModeClamp)
        std::ranges::fill(settings.addressMode, texelscope_rt::AddressMode{});
    texture = makeTexture(resource, settings);
    texture.settings = settingsOf(reference);
    recorder().trace.findings[reference.note].fix = objectForm(texture);
}

const Reference& referenceFor(const textureReference* declared) {
    const auto found = references().find(required(declared, "the texture reference").texelscopeHandle);
    if (found == references().end()) reject(cudaErrorInvalidTexture, "it is given no texture reference");
    return found->second;
}

} // namespace

void runtime::refreshReferences() {
    for (const auto& [handle, reference] : references()) {
        TextureObject& texture = *textureFor(handle);
        if (texture.state != TextureObject::State::Live || (texture.block && texture.block->freedAt)) continue;
        const Texture now = textureOf(settingsOf(reference));
        if (now != textureOf(texture.settings)) bind(reference, cudaResourceDesc(texture.resource), texture);
    }
}

void texelscopeAddTextureReference(textureReference* declared, cudaTextureReadMode readMode) {
    const std::scoped_lock lock(hostLock());
    declared->texelscopeHandle = addTexture({.madeAt = here()});
    references()[declared->texelscopeHandle] = {
        declared, readMode,
        addReference(declared, sizeof *declared, "texture",
                     "Make a cudaTextureObject_t with cudaCreateTextureObject, and name the type in the fetch, as in "
                     "tex2D<float>(tex, x, y).")};
}

void texelscopeAddSurfaceReference(surfaceReference* declared) {
    const std::scoped_lock lock(hostLock());
    declared->texelscopeHandle = addTexture({.isSurface = true, .madeAt = here()});
    addReference(
        declared, sizeof *declared, "surface",
        "cudaResourceDesc res = {};\nres.resType = cudaResourceTypeArray;\nres.res.array.array = "
        "array;\ncudaSurfaceObject_t surf = 0;\ncudaCreateSurfaceObject(&surf, &res);\n// Pass surf to the kernel");
}

cudaError_t texelscopeBindTexture(const char* name, size_t* skipped, const textureReference* declared,
                                  const cudaResourceDesc* stated) {
    return call(name, "", Timing::Queued, [&] {
        const Reference& reference = referenceFor(declared);
        cudaResourceDesc resource = *stated;
        std::size_t unusedSize = 0;
        if (resource.resType == cudaResourceTypeLinear)
            align(resource.res.linear.devPtr, skipped, resource.res.linear.sizeInBytes);
        if (resource.resType == cudaResourceTypePitch2D) align(resource.res.pitch2D.devPtr, skipped, unusedSize);
        bind(reference, resource, *textureFor(declared->texelscopeHandle));
    });
}

cudaError_t cudaUnbindTexture(const textureReference* declared) {
    return call("cudaUnbindTexture", "", Timing::Queued, [&] {
        TextureObject& texture = *textureFor(referenceFor(declared).declared->texelscopeHandle);
        texture = {.madeAt = texture.madeAt, .endedAt = callPlace()};
    });
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference* declared, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* /*format*/) {
    return call("cudaBindSurfaceToArray", "", Timing::Queued, [&] {
        TextureObject* const surface = textureFor(required(declared, "the surface reference").texelscopeHandle);
        if (surface == nullptr) reject(cudaErrorInvalidSurface, "it is given no surface reference");
        cudaResourceDesc resource{.resType = cudaResourceTypeArray};
        resource.res.array.array = const_cast<cudaArray_t>(array);
        *surface = makeSurface(resource);
    });
}
