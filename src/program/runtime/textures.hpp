#pragma once

#include "program/runtime/arrays.hpp"

namespace texelscope::runtime {

/// A texture object, a surface object, or what a reference is bound to.
struct TextureObject {
    enum class State : std::uint8_t { Unbound, Live, Destroyed };

    State state = State::Unbound;
    bool isSurface = false;
    Place madeAt;
    Place endedAt;
    std::string call;
    cudaResourceDesc resource{};
    cudaTextureDesc settings{};
    TextureSetup setup;
    std::optional<std::size_t> traced;
    BlockPointer block; ///< null for a device variable's memory, or the host's
    bool onHost = false;
    Address first = 0;

    // Kept from one launch to the next.
    bool knownFilled = false;
    Buffer decoded;
    std::uint64_t decodedVersion = 0;
};

/// Null for a number that no creation returned.
TextureObject* textureFor(std::uint64_t handle);
std::uint64_t addTexture(TextureObject texture);

/// For the running call. It refuses what CUDA does.
TextureObject makeTexture(const cudaResourceDesc& resource, const cudaTextureDesc& settings);
TextureObject makeSurface(const cudaResourceDesc& resource);

Texture textureOf(const cudaTextureDesc& settings);

/// The set-up that CUDA refused last, which a fetch through a handle of 0 was probably meant for.
const TextureObject& lastRefusedTexture();

/// A reference's settings take effect at a launch, whenever they were changed.
void refreshReferences();

} // namespace texelscope::runtime
