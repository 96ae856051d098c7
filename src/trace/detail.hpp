#pragma once

#include "trace/buffers.hpp"
#include "trace/ledger.hpp"

#include <filesystem>

namespace texelscope {

// A trace keeps a sample. The window asks a run for more, which passes between the two in files that do not last.

/// Members of the descriptor of each texture that is made at one place.
struct TextureOverride {
    CallStack addresses; ///< empty in a replay, whose build has others
    std::array<std::optional<AddressMode>, 3> addressMode;
    std::optional<FilterMode> filterMode;
    std::optional<ReadMode> readMode;
    std::optional<bool> normalizedCoords;
    std::size_t firstTexture = 0; ///< for a replay: the first of them in the trace
    bool operator==(const TextureOverride&) const = default;
};

/// The writes to a few bytes, from the program's start. The run ends at that moment.
struct HistoryRequest {
    BufferPart part;
    Moment end;
    bool operator==(const HistoryRequest&) const = default;
};

/// For a run that repeats an earlier one, to learn more.
struct ReplayRequest {
    Shared<std::int64_t> clockValues; ///< that the earlier run was given
    std::uint32_t pausesAt = 0;       ///< a launch; see questions.hpp
    std::optional<HistoryRequest> history;
    std::size_t hostScalars = 0; ///< the host's arrays with so many numbers are kept
    bool operator==(const ReplayRequest&) const = default;
};

struct RunRequest {
    bool wantsDetail = false;
    std::vector<TextureOverride> overrides;
    std::optional<TextureSetup> givenTexture; ///< for a program that only serves a scenario's own kernel
    std::optional<LedgerRequest> ledger;
    std::optional<ReplayRequest> replay;
    bool operator==(const RunRequest&) const = default;
};

Texture withOverrides(std::span<const TextureOverride> overrides, const Place& place, Texture settings);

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
    std::vector<BufferFacts> buffers; ///< in the order of their numbers
    std::vector<Snapshot> snapshots;  ///< after the first launches, of the buffers that are small
    std::vector<SharedChart> charts;
    Ledger ledger;

    // For replaying it.
    std::uint32_t launches = 0;
    std::vector<LaunchRange> racing; ///< launches whose blocks depend on each other's order
    /// After each of the first launches: a hash of some of what they have written. It shows a replay that differs.
    std::vector<std::size_t> fingerprints;
    Shared<std::int64_t> clockValues; ///< and those of random devices

    // From a replay.
    History history;
    std::vector<HostArray> hostArrays;
};

void forEachPlace(RunDetail& detail, const std::function<void(Place&)>& visit);

// Each reads or writes its file in a run's folder. One that is not there reads as empty.
void saveRequest(const RunRequest& request, const std::filesystem::path& folder);
RunRequest loadRequest(const std::filesystem::path& folder);
void saveDetail(const RunDetail& detail, const std::filesystem::path& folder);
RunDetail loadDetail(const std::filesystem::path& folder);

} // namespace texelscope
