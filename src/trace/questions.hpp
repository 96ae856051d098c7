#pragma once

// What the debugger asks a program that is paused before a launch. For each question the program forks, and the copy
// runs as much of the launch as it takes. So a question changes nothing, and several can be asked at once.

#include "trace/buffers.hpp"
#include "trace/coverage.hpp"

#include <filesystem>

namespace texelscope {

struct LaunchParameter {
    std::string name;
    std::uint64_t pointer = 0;
    std::size_t elementBytes = 0; ///< 0 for void
};

/// What the program tells as it pauses.
struct PausedLaunch {
    TracedLaunch launch;
    std::vector<LaunchParameter> pointers;
    std::vector<BufferFacts> buffers;     ///< that exist, by address
    std::vector<std::string> probeTables; ///< a file's probes are numbered after those of the files before it
    std::size_t fingerprint = 0;          ///< of the launches before it; see RunDetail
};

/// A thread by its numbers: its block's in the grid, and its own in the block.
struct ThreadNumber {
    std::uint64_t block = 0;
    std::uint32_t thread = 0;
    auto operator<=>(const ThreadNumber&) const = default;
};

/// A thread's place in the whole launch: blockIdx * blockDim + threadIdx.
Extent positionOf(const TracedLaunch& launch, ThreadNumber thread);
ThreadNumber threadNumberAt(const TracedLaunch& launch, const Extent& position);
/// How many threads it has along each axis.
Extent threadSidesOf(const TracedLaunch& launch);

/// A value for each thread of a launch, in the order of their places; or of one block, in the order of their numbers.
struct ThreadValues {
    static constexpr std::size_t mostThreads = std::size_t{1} << 28;

    Buffer values;
    Buffer hasValue;              ///< a byte for each
    std::uint64_t mostVisits = 0; ///< of any thread, to the place where the values are taken
};

namespace question {

struct Memory {
    BufferId buffer = 0;
    bool isAfter = true;
    using Answer = Snapshot;
};

/// Of this launch alone.
struct Writers {
    BufferPart part;
    struct Answer {
        History history;
        std::optional<std::size_t> fingerprint; ///< with this launch, if all of it was run
    };
};

/// The steps themselves go into a file beside the answer; see step_log.hpp.
struct Steps {
    ThreadNumber thread;

    struct UsedTexture {
        std::uint64_t handle = 0;
        TextureSetup setup;
        std::uint64_t address = 0; ///< of its first texel
        bool hasMemory = false;
    };
    struct SharedArray {
        std::string name; ///< empty for the dynamic memory
        std::uint64_t address = 0;
        std::size_t bytes = 0;
    };
    struct Answer {
        enum class End : std::uint8_t { Whole, Stopped, TooLong, Stalled };

        End end = End::Whole;
        std::vector<UsedTexture> textures;
        std::vector<SharedArray> shared;
        std::uint64_t stackFirst = 0; ///< the threads' own variables lie from here on
        std::size_t stackBytes = 0;
    };
};

/// A number in a variable, as each thread passes one probe for the nth time.
struct Variable {
    std::vector<std::uint32_t> setters; ///< the probes that tell of it
    std::size_t offset = 0;
    std::size_t bytes = 0;
    std::uint32_t trigger = 0;
    std::uint64_t nth = 0;
    std::optional<std::uint64_t> block;
    using Answer = ThreadValues;
};

/// With no padding, as the launch finds them.
struct Texels {
    std::uint64_t handle = 0;
    using Answer = Buffer;
};

/// All of one line's fetches of one kind, through one of the trace's textures.
struct Fetches {
    std::vector<std::array<std::uint64_t, 2>> code; ///< from and to, in the program's own module
    std::size_t texture = 0;
    Function function{};
    FetchType type{};
    bool writes = false;
    std::uint64_t nth = 0;
    struct Answer {
        Coverage coverage;
        ThreadValues nthValues; ///< a word for each component; empty where there are too many threads
    };
};

} // namespace question

struct Question {
    std::variant<question::Memory, question::Writers, question::Steps, question::Variable, question::Texels,
                 question::Fetches>
        about;
    /// Otherwise a question about one block runs only that block.
    bool runsAllBlocks = false;
    double stallSeconds = 0; ///< that a block may take
};

struct Answer {
    /// The block turned out to look at what others do, so it cannot be run alone.
    struct NeedsAllBlocks {};
    struct Failure {
        std::string reason;
    };
    std::variant<Failure, NeedsAllBlocks, Snapshot, question::Writers::Answer, question::Steps::Answer, ThreadValues,
                 Buffer, question::Fetches::Answer>
        value;
};

/// In a run's folder. Whoever asks connects here, sends the name of a folder beside it, and waits for the other end to
/// close. Closing early takes the question back.
constexpr std::string_view questionSocketName = "questions";
constexpr std::string_view stepLogName = "steps";

// Each reads or writes its file in a folder. The first two are for the run's, and the others for a question's.
void savePausedLaunch(const PausedLaunch& launch, const std::filesystem::path& folder);
PausedLaunch loadPausedLaunch(const std::filesystem::path& folder);
void saveQuestion(const Question& question, const std::filesystem::path& folder);
Question loadQuestion(const std::filesystem::path& folder);
void saveAnswer(const Answer& answer, const std::filesystem::path& folder);
Answer loadAnswer(const std::filesystem::path& folder);

} // namespace texelscope
