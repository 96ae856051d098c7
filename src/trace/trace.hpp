#pragma once

#include "diagnose/finding.hpp"
#include "scenario/tables/format_table.hpp"

namespace texelscope {

/// Counted from 1; 0 where the line is not known.
struct SourceLine {
    std::string file;
    std::uint32_t line = 0;
    auto operator<=>(const SourceLine&) const = default;
};

/// Where something happened. The running program knows only the addresses, and the lines are looked up afterwards.
struct Place {
    std::vector<std::uint64_t> addresses; ///< return addresses, the innermost first
    std::vector<SourceLine> lines;        ///< the line itself, and then those that it was called from

    [[nodiscard]] SourceLine line() const { return lines.empty() ? SourceLine() : lines[0]; }
    [[nodiscard]] bool empty() const { return addresses.empty() && lines.empty(); }
    bool operator==(const Place&) const = default;
};

inline Place placeAt(SourceLine line) { return {.lines = {std::move(line)}}; }

struct Remark {
    Place place;
    std::string message;
    bool operator==(const Remark&) const = default;
};

using Index3 = std::array<std::uint32_t, 3>;

/// The threads that did something.
struct Culprits {
    std::string kernel;
    Index3 block{}; ///< this and the next are of the first
    Index3 thread{};
    std::uint64_t count = 0; ///< in the first launch where any did; 0 where they were not counted
    bool operator==(const Culprits&) const = default;
};

struct ProgramFinding {
    FindingId id{};
    Severity severity = Severity::Error;
    Place place;
    std::string message; ///< without the first capital and the last full stop
    std::string fix;     ///< whole sentences, or code; may be empty
    std::vector<Remark> related;
    std::optional<Culprits> threads;
    bool mayFollow = false;             ///< an earlier failure would explain it
    bool stopsWork = false;             ///< a call or a launch did not do its job, which explains what follows
    std::uint64_t step = 0;             ///< how many calls came before it
    std::uint64_t times = 1;            ///< calls or launches
    std::optional<FindingId> cause;     ///< of a symptom, which is listed after that finding
    std::string member;                 ///< of a descriptor, where one is to blame; or "size"
    std::optional<std::size_t> texture; ///< this and the next are set by the texture rules, and are not saved
    std::optional<std::size_t> site;

    [[nodiscard]] bool isFault() const { return severity != Severity::Note; }
    bool operator==(const ProgramFinding&) const = default;
};

/// Each place keeps its first few events. The last of those then counts the rest.
struct Occasion {
    Place place;
    std::uint64_t step = 0;
    std::uint64_t times = 1;
    bool operator==(const Occasion&) const = default;
};

struct TracedCall {
    Occasion when;
    std::string name;
    std::string arguments;
    std::string status;
    bool operator==(const TracedCall&) const = default;
};

enum class MemoryKind : std::uint8_t { Device, Pinned, Managed, Array, Variable, Host };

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
    bool operator==(const TracedCopy&) const = default;
};

struct TracedLaunch {
    Occasion when;
    std::string kernel;
    Index3 grid{};
    Index3 block{};
    std::size_t sharedBytes = 0;
    std::uint32_t number = 0; ///< counted from 1; 0 if it did not run
    bool operator==(const TracedLaunch&) const = default;
};

/// All of a texture but its contents.
struct TextureSetup {
    Extent size{};
    ChannelFormat channel;
    Resource resource;
    Texture texture;
    bool operator==(const TextureSetup&) const = default;
};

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

/// The last copy from the host into a texture's memory.
struct HostSource {
    Place place;
    std::optional<ScalarType> type; ///< behind the host's pointer
    std::size_t bytes = 0;
    bool operator==(const HostSource&) const = default;
};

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
    bool operator==(const TracedSite&) const = default;
};

/// What a whole program did.
struct Trace {
    bool captured = false; ///< on a GPU, so no fetch was seen, and `findings` holds all that can be said
    std::string folder;    ///< where its files' names start from
    std::vector<TracedCall> calls;
    std::vector<TracedAllocation> allocations;
    std::vector<TracedCopy> copies;
    std::vector<TracedLaunch> launches;
    std::vector<TracedTexture> textures;
    std::vector<TracedSite> sites;
    std::vector<Buffer> contents;         ///< texels as they are stored, with no padding
    std::vector<ProgramFinding> findings; ///< those seen as it ran; the texture rules add theirs later
    bool operator==(const Trace&) const = default;
};

void forEachPlace(Trace& trace, const std::function<void(Place&)>& visit);

/// Such as "tex2D" or "surf2Dwrite".
std::string functionName(const TracedSite& site);

/// A kept fetch's arguments as numbers.
Point pointOf(Function function, const KeptFetch& fetch);

/// Joins the sites that the compiler made of one line, as by unrolling or inlining. Their places must have lines.
/// Returns the new index of each earlier site.
std::vector<std::size_t> joinSitesByLine(Trace& trace);

} // namespace texelscope
