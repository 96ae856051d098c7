#pragma once

#include "trace/ledger.hpp"

#include <filesystem>

namespace texelscope {

// A trace keeps a sample. The window asks a run for more, which passes between the two in files that do not last.

/// Members of the descriptor of each texture that is made at one place.
struct TextureOverride {
    CallStack addresses;
    std::array<std::optional<AddressMode>, 3> addressMode;
    std::optional<FilterMode> filterMode;
    std::optional<ReadMode> readMode;
    std::optional<bool> normalizedCoords;
    bool operator==(const TextureOverride&) const = default;
};

struct RunRequest {
    bool wantsDetail = false;
    std::vector<TextureOverride> overrides;
    std::optional<TextureSetup> givenTexture; ///< for a program that only serves a scenario's own kernel
    std::optional<LedgerRequest> ledger;
    bool operator==(const RunRequest&) const = default;
};

Texture withOverrides(const RunRequest& request, const Place& place, Texture settings);

/// A site's fetches in one launch. A record is the words below, then the arguments, then the value's components.
struct FetchPass {
    enum Word : std::uint8_t { Block, Thread, OrderInBlock, FirstArgument };

    std::size_t site = 0;
    std::uint32_t launch = 0;
    std::uint64_t count = 0; ///< more than there are records, past the limit
    Buffer records;
    Buffer contents; ///< as the launch left them; empty past the limit
};

std::size_t wordsInRecord(const TracedSite& site);

/// A block of device memory, or an array.
struct InspectedBlock {
    Place allocatedAt;
    MemoryKind kind{};
    std::size_t pitch = 0; ///< this and the next are 0 unless it has rows
    std::size_t rowBytes = 0;
    std::optional<TexelFormat> element; ///< where an array's channels or a copy's pointers tell
};

/// What is known of each byte of a snapshot.
namespace byte_marks {
constexpr std::uint8_t filled = 1;
constexpr std::uint8_t padding = 2;
constexpr std::uint8_t read = 4; ///< and not written by the launch. Fetches count only where they may race
constexpr std::uint8_t written = 8;
} // namespace byte_marks

/// A block as a launch left it.
struct Snapshot {
    std::uint32_t launch = 0;
    std::size_t block = 0;
    Buffer bytes;
    Buffer marks;
};

enum class SharedHazard : std::uint8_t { None, OutOfBounds, Race, Unwritten };

/// It is passed on as its bytes.
struct SharedTouch {
    std::int32_t offset = 0;
    std::uint32_t caller = 0; ///< among its chart's
    std::uint16_t bytes = 0;
    std::uint16_t variable = 0;
    std::uint16_t thread = 0;
    std::uint16_t phase = 0; ///< how many barriers came before it
    bool writes = false;
    SharedHazard hazard = SharedHazard::None;
};

struct SharedArray {
    std::string name; ///< empty for the dynamic memory
    std::size_t bytes = 0;
    std::size_t elementBytes = 0; ///< 0 for the dynamic memory
};

/// One block's use of shared memory: the first that has a hazard, or else the first.
struct SharedChart {
    std::uint32_t launch = 0;
    Index3 block{};
    std::vector<SharedArray> variables;
    Shared<SharedTouch> touches;
    bool isCut = false;
    std::vector<Place> callers;
};

struct RunDetail {
    std::vector<FetchPass> passes;
    std::vector<InspectedBlock> blocks;
    std::vector<Snapshot> snapshots;
    std::vector<SharedChart> charts;
    Ledger ledger;
};

void forEachPlace(RunDetail& detail, const std::function<void(Place&)>& visit);

// Each reads or writes its file in a run's folder. One that is not there reads as empty.
void saveRequest(const RunRequest& request, const std::filesystem::path& folder);
RunRequest loadRequest(const std::filesystem::path& folder);
void saveDetail(const RunDetail& detail, const std::filesystem::path& folder);
RunDetail loadDetail(const std::filesystem::path& folder);

} // namespace texelscope
