#pragma once

// What is seen in a call of CUDA's API.

#include "scenario/fetches/launch.hpp"
#include "trace/facts/memory.hpp"

namespace texelscope::seen {

/// Which of a call's arguments, or which part of one.
enum class Operand : std::uint8_t {
    Only,
    First,
    Second,
    Third,
    Destination,
    Source,
    Array,
    Memory,
    Channels,
    Resource,
    ResourceArray,
    ResourceMipmap,
    ResourcePointer,
    TextureReference,
    SurfaceReference,
    FirstEvent,
    SecondEvent,
};

inline Operand operandOf(TransferEnd end) {
    return end == TransferEnd::Source ? Operand::Source : Operand::Destination;
}

/// A call fails because of one argument.
struct BadArgument {
    enum class Reason : std::uint8_t {
        NullResult,
        PointerForItsAddress,
        NullPointer,
        UnsetPointer,
        WildPointer,
        FreedPointer,
        ArrayForPointer,
        UnsetArray,
        PointerForArray,
        FreedArray,
        MipmapForArray,
        ArrayForMipmap,
        FreedTwice,
        FreedByReset,
        NotFromCuda,
        NotPinned,
        Pinned,
        ManagedInStream,
        InsideBlock,
        NoBytes,
        PastBlock,
        NotManaged,
        PartOfBlock,
        AttachedToDefaultStream,
        ResultSize,
        RegisteredTwice,
        RegistersCudaMemory,
        NotRegistered,
        NotMapped,
        NotPinnedOnHost,
        TextureOverHost,
        NoWidth,
        NoSuchLevel,
        UnsetChannels,
        NoSuchChannelKind,
        NoTexelFormat,
        NoSuchDevice,
        OwnPeer,
        NoSuchBusId,
        ShortBuffer,
        NoSuchLimit,
        LimitInUse,
        OverLimit,
        NotPositive,
        Negative,
        NoSuchAttribute,
        UnknownFlags,
        FlagsNotZero,
        ManagedFlags,
        AttachFlags,
        TwoSchedules,
        TimedInterprocess,
        ExternalOutsideGraph,
        NullFunction,
        TooMuchShared,
        NoThreads,
        NoSuchKernel,
        NoSuchSymbol,
        NoSuchStream,
        NoSuchEvent,
        DefaultStreamDestroyed,
        StreamAfterReset,
        EventAfterReset,
        DestroyedByReset,
        NoStreamAttribute,
        HitRatio,
        PersistingMisses,
        UntimedEvent,
        UnrecordedEvent,
        NoSuchTextureReference,
        NoSuchSurfaceReference,
        NoSuchObject,
        SurfaceForTexture,
        TextureForSurface,
        NullTextureDesc,
        NoSuchChoice,
        UnsetResourceType,
        SurfaceWithoutArray,
        SurfaceOfBlocks,
        UnlistedTexture,
        NeitherArrayNorPointer,
        ArrayAndPointer,
    };

    Reason reason{};
    Operand operand = Operand::Only;
    SeenMemory memory;
    std::int64_t given = 0;
    std::int64_t limit = 0;
    std::string member; ///< the name of a descriptor's member, of an argument or of a constant
};

/// The call would read or write through this argument, on the host.
struct ArgumentOnDevice {
    Operand operand{};
};

struct OutOfMemory {
    std::size_t bytes = 0;
    std::size_t totalBytes = 0;
};

struct HugeArray {
    Extent size{};
};

struct UnclearedDescriptor {
    enum class Type : std::uint8_t { Texture, Resource, Copy3D };
    Type type{};
    std::vector<std::string> members; ///< that hold leftovers
};

/// What the source says of the values behind a pointer.
struct PointedType {
    std::size_t bytes = 0; ///< 0 where it is not known
    bool isNumber = false;
};

/// CUDA refuses a copy or a fill, or it overruns the host's memory.
struct FaultyTransfer {
    Transfer transfer;
    std::optional<TransferFault> fault; ///< empty where a GPU refused one whose numbers seem right
    SeenMemory memory;                  ///< this and the next are of the side at fault
    PointedType type;
    std::int64_t offset = 0; ///< of its pointer, in a block of CUDA's
};

/// A copy or a fill of rows or slices, one of whose sides is 0.
struct EmptyCopy {
    Transfer transfer;
    bool isSometimesFull = false; ///< the same call also moves bytes, as in a loop over pieces
};

struct CopiedRowPointers {
    Place rowAllocatedAt;
};

/// A transfer takes a pitched block's rows to lie elsewhere than they do.
struct MisplacedRows {
    enum class Kind : std::uint8_t { OneRun, WrongPitch, WrongSliceHeight };
    Kind kind{};
    Transfer transfer;
    TransferEnd end{};
    SeenMemory memory;
};

/// A transfer's width is just the number of elements on one side.
struct WidthInElements {
    Transfer transfer;
    TransferEnd end{};
    SeenMemory memory;
    std::size_t elementBytes = 0;
    bool isContinued = false;   ///< a later one starts where this stopped
    bool lacksChannels = false; ///< `elementBytes` is the number of an array's channels
};

/// Seen at an allocation whose rows are a whole fraction of those that are copied.
struct ShortRows {
    std::size_t rowBytes = 0;
    std::size_t copiedBytes = 0;
    Place copiedAt;
};

struct EmptyTexture {
    bool lacksWidth = false; ///< or else its height
};

struct TextureWidthInBytes {
    std::size_t width = 0;
    std::size_t texelBytes = 0;
};

/// A linear texture whose size is too far past its block for a scenario to hold.
struct EndlessTexture {
    std::size_t told = 0;
    std::size_t bytesLeft = 0;
};

struct WrongTexturePitch {
    std::size_t told = 0;
    std::size_t real = 0;
    SeenMemory memory;
    Place copiedAt; ///< where the memory has no pitch of its own, the copy that gave it rows
};

struct ReferenceDeclared {
    bool isSurface = false;
    std::optional<TextureSetup> bound; ///< last
};

/// One line binds a reference to other memory again, and no kernel ran in between.
struct BindingReplaced {};

/// A kernel's parameter, or what it is given.
struct ArgumentType {
    std::optional<ScalarType> scalar; ///< at the end of any pointers; empty for a struct, void or a 64-bit integer
    std::size_t bytes = 0;            ///< likewise
    std::size_t pointers = 0;
};

struct WrongArgumentType {
    enum class Reason : std::uint8_t { Variable, Contents };

    Reason reason{};
    std::string parameter;
    std::size_t number = 0; ///< from 1
    ArgumentType wanted;
    ArgumentType given;
    Place copiedAt; ///< of the contents
};

struct RefusedLaunch {
    Launch launch;
    LaunchBudget budget;
    bool isUnnoticed = false; ///< the program never asked for the error
};

struct UnusedDynamicShared {
    std::size_t bytes = 0;
};

/// A kernel's argument is the host's address for a device variable.
struct VariablePassed {
    SeenMemory variable;
};

/// The call's answer is not one that a GPU gave.
struct MadeUpAnswer {
    enum class Kind : std::uint8_t { KernelAttributes, Occupancy, ElapsedTime };
    Kind kind{};
};

} // namespace texelscope::seen
