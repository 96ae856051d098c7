#pragma once

#include "emulator/device/arrays.hpp"
#include "trace/detail.hpp"

#include <deque>
#include <set>

namespace texelscope::emulator {

/// A texture object, a surface object, or what a reference is bound to.
struct TextureObject {
    enum class State : std::uint8_t { Unbound, Live, Destroyed };

    State state = State::Unbound;
    bool isSurface = false;
    Place madeAt;
    Place endedAt;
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

    [[nodiscard]] bool hasMemory() const { return state != State::Unbound && !onHost && !(block && block->freedAt); }
};

/// The stretches of memory that hold the texels, each with no padding.
std::vector<Range> rowsOf(const TextureObject& texture);
/// From its first texel to its last. A linear texture's row may hold more than that.
Range reachOf(const TextureObject& texture, const std::vector<Range>& rows);
Buffer packedCopy(const std::vector<Range>& rows);

class Textures {
public:
    explicit Textures(Device& device) : device_(device) {}

    // For the running call. They refuse what CUDA does.
    TextureObject makeTexture(const cudaResourceDesc& resource, const cudaTextureDesc& settings,
                              std::size_t chosenAxes = 0);
    TextureObject makeSurface(const cudaResourceDesc& resource);
    /// With no descriptors and no checks, for a scenario's own kernel.
    TextureObject makeGiven(const TextureSetup& setup, Address texels, bool isSurface);

    /// Returns its handle. One that is unbound is a reference's.
    std::uint64_t add(TextureObject texture);
    void destroy(std::uint64_t handle);
    /// Destroys every object, and unbinds every reference.
    void reset();

    /// Null for a number that no creation returned.
    TextureObject* find(std::uint64_t handle);
    /// Refuses any other handle.
    const TextureObject& live(std::uint64_t handle);
    /// The set-up that CUDA refused last, which a fetch through a handle of 0 was probably meant for.
    [[nodiscard]] const TextureObject& lastRefused() const { return lastRefused_; }

private:
    void record(TextureObject& texture, std::string call, std::string_view status);
    /// For a texture that is being made there. A replay's learn their addresses here.
    std::span<const TextureOverride> overridesFor(const Place& madeAt);

    Device& device_;
    std::map<std::uint64_t, TextureObject> byHandle_;
    std::set<std::uint64_t> references_;
    std::deque<std::uint64_t> destroyed_;
    std::uint64_t lastHandle_ = 0;
    TextureObject lastRefused_;
    std::vector<TextureOverride> overrides_;
};

} // namespace texelscope::emulator
