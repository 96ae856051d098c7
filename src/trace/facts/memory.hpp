#pragma once

#include "diagnose/place.hpp"
#include "scenario/plan/transfer.hpp"

namespace texelscope {

/// How cudaMallocPitch or cudaMalloc3D laid a block out.
struct PitchedRows {
    std::size_t pitch = 0;
    std::size_t rowBytes = 0;
    std::size_t inSlice = 0;
    std::size_t count = 0;

    [[nodiscard]] bool padded() const { return pitch != rowBytes && count > 1; }
};

/// The last copy from the host into a block.
struct HostSource {
    Place place;
    std::optional<ScalarType> type; ///< behind the host's pointer
    std::size_t bytes = 0;
    bool operator==(const HostSource&) const = default;
};

/// All of a texture but its contents.
struct TextureSetup {
    Extent size{};
    ChannelFormat channel;
    Resource resource;
    Texture texture;
    bool operator==(const TextureSetup&) const = default;
};

/// What an access does to memory.
enum class Use : std::uint8_t { Read, Write, Atomic, Fetch };

/// The memory that an observation is about, as it was then.
struct SeenMemory {
    enum class Kind : std::uint8_t {
        Unknown,
        Block,
        Array,
        HostHeap,
        KernelHeap,
        Variable,
        Registered,
        HostCopyOfVariable,
        Shared,
        DynamicShared
    };

    Kind kind = Kind::Unknown;
    std::size_t bytes = 0;
    Place madeAt;     ///< its allocation or declaration
    std::string name; ///< of a variable; empty for a texture or surface reference
    PitchedRows rows;
    bool isFreed = false;
    Place freedAt; ///< of a block or an array
};

/// A variable that the compiler's own checks follow.
struct SeenVariable {
    std::string name; ///< empty where the source reaches it through a pointer or a member
    Place declaredAt;
};

struct SeenAccess {
    Use use = Use::Read;
    std::size_t bytes = 0;
    std::int64_t offset = 0; ///< from the start of its memory
};

} // namespace texelscope
