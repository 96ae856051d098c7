#pragma once

#include "diagnose/finding.hpp"
#include "trace/observation.hpp"

namespace texelscope {

/// 0 for the default stream, and from 1 on in the order that they were created.
using StreamId = std::uint32_t;

struct TracedCall {
    Occasion when;
    std::string name;
    std::string arguments;
    std::string status; ///< as the runtime or the driver names it

    [[nodiscard]] bool failed() const;
    bool operator==(const TracedCall&) const = default;
};

struct TracedAllocation {
    Occasion when;
    MemoryKind kind{};
    std::uint64_t address = 0;
    std::size_t bytes = 0;
    std::size_t pitch = 0; ///< 0 unless CUDA chose one
    bool operator==(const TracedAllocation&) const = default;
};

struct CopySide {
    MemoryKind kind{};
    std::uint64_t address = 0; ///< 0 in the host's own memory, which lies elsewhere in each run
    std::size_t pitch = 0;
    bool operator==(const CopySide&) const = default;
};

struct TracedCopy {
    Occasion when;
    CopySide from;
    CopySide to;
    Extent box{}; ///< bytes in a row, rows and slices
    StreamId stream = 0;
    bool operator==(const TracedCopy&) const = default;
};

struct TracedLaunch {
    Occasion when;
    std::string kernel;
    Index3 grid{};
    Index3 block{};
    std::size_t sharedBytes = 0;
    std::uint32_t number = 0; ///< counted from 1; 0 if it did not run
    StreamId stream = 0;
    bool operator==(const TracedLaunch&) const = default;
};

/// What a call of the runtime or the driver is for, among those that a scenario can show.
enum class CallPurpose : std::uint8_t { Texture, Surface, Array, Copy };
/// Traces and logs hold a call by its name.
CallPurpose purposeOf(std::string_view call);

/// A texture or a surface, or an array that could not be made. Those made alike at one place count as one.
struct TracedTexture {
    Occasion when;
    std::string call;
    std::string status;
    TextureSetup setup;
    Place allocatedAt;
    bool operator==(const TracedTexture&) const = default;
};

/// It is saved as its bytes.
struct KeptFetch {
    std::uint32_t launch = 0; ///< counted from 1
    Index3 block{};
    std::array<std::uint16_t, 4> thread{};           ///< x, y, z and 0
    std::array<std::uint32_t, maxArguments> words{}; ///< the arguments' bits; a surface write's value is the last four
    bool operator==(const KeptFetch&) const = default;
};
constexpr std::size_t firstWrittenWord = maxArguments - 4;

/// The fetches or surface accesses of one kind, at one place, through one texture.
struct TracedSite {
    Occasion when; ///< it counts launches
    std::size_t texture = 0;
    std::string kernel;  ///< empty where a capture saw no fetch, and only assumes the function
    Function function{}; ///< a surface write has the read that takes its arguments
    FetchType type{};
    int component = 0;
    BoundaryMode boundaryMode = BoundaryMode::Trap;
    bool writes = false;
    std::uint64_t count = 0;
    std::vector<KeptFetch> fetches;      ///< in the order of launches and blocks; each coordinate's ends are among them
    std::optional<std::size_t> contents; ///< at its first launch; empty past the limit on what is kept
    HostSource source;
    bool isReinterpreted = false; ///< the source takes what is fetched for the bits of another type
    bool operator==(const TracedSite&) const = default;
};

/// What a whole program did.
struct Trace {
    bool captured = false;              ///< on a GPU, so no fetch was seen, and `findings` holds all that can be said
    std::string folder;                 ///< where its files' names start from
    std::vector<std::string> libraries; ///< the files of modules 1 and on
    std::vector<TracedCall> calls;
    std::vector<TracedAllocation> allocations;
    std::vector<TracedCopy> copies;
    std::vector<TracedLaunch> launches;
    std::vector<TracedTexture> textures;
    std::vector<TracedSite> sites;
    std::vector<Buffer> contents; ///< texels as they are stored, with no padding
    std::vector<Observation> observations;
    /// What the rules made of those, which is the form that is saved. The texture rules add theirs later.
    Findings findings;
};

void forEachPlace(Trace& trace, const std::function<void(Place&)>& visit);

/// How a launch is named among the calls, and its arguments there.
std::string launchCallName(std::string_view kernel);
std::string launchArguments(const Launch& launch);

/// Such as "tex2D" or "surf2Dwrite".
std::string functionName(Function function, bool writes);
inline std::string functionName(const TracedSite& site) { return functionName(site.function, site.writes); }

/// A kept fetch's arguments as numbers.
Point pointOf(Function function, const KeptFetch& fetch);

/// Joins the sites that the compiler made of one line, as by unrolling or inlining. Their places must have lines.
/// Returns the new index of each earlier site.
std::vector<std::size_t> joinSitesByLine(Trace& trace);

} // namespace texelscope
