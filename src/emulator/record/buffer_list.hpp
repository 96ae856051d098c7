#pragma once

#include "emulator/checks/race_search.hpp"
#include "emulator/device/memory.hpp"
#include "trace/buffers.hpp"

namespace texelscope::emulator {

struct RunningLaunch;
struct Variable;

/// The program's buffers, with what is learnt of their names, types and shapes. It is kept only for the window and for
/// replays.
class BufferList {
public:
    explicit BufferList(bool isKept) : isKept_(isKept) {}

    /// `allocation` counts those that the host's code may name.
    void add(const BlockPointer& block, std::uint32_t endedLaunches, std::size_t allocation);
    void add(const Variable& variable, std::uint32_t endedLaunches);
    void remove(Address first, std::uint32_t endedLaunches);
    void describeArray(const Block& block, std::vector<Extent> levels);
    /// Only if it was allocated after `countBefore`. `pointer` may be an array's handle.
    void name(const Block& block, std::size_t countBefore, const char* name, texelscope_rt::TypeFacts type);

    void noteTransferTo(Address address);
    void beginLaunch(const RunningLaunch& launch);
    /// From a run of the launch's first block alone.
    void learnRows(const RunTouches& touches);
    void endLaunch(const RunningLaunch& launch, const ByteSet& changed);

    /// Empty for one that does not exist now.
    [[nodiscard]] Range rangeOf(BufferId buffer) const;
    [[nodiscard]] std::optional<BufferPart> partAt(const Range& range) const;
    [[nodiscard]] std::vector<BufferId> live() const;
    [[nodiscard]] Buffer marksOf(BufferId buffer, const RunTouches& touches) const;

    [[nodiscard]] std::vector<BufferFacts> liveFacts() const;
    [[nodiscard]] std::vector<BufferFacts> allFacts() const;

private:
    struct Entry {
        BufferFacts facts;
        BlockPointer block; ///< null for a variable
        std::size_t allocation = 0;
        std::size_t rowDistance = 0; ///< in the running launch
        bool hasNamesake = false;    ///< as those of one helper have, so a kernel's name for it says more
    };

    Entry* holding(Address address);
    [[nodiscard]] static BufferFacts factsOf(const Entry& entry);
    void addClues(Entry& entry, const RunningLaunch& launch, bool writes);

    bool isKept_;
    BufferId nextId_ = 0;
    std::map<BufferId, Entry> entries_; ///< those that exist, and the first of the others
    std::map<Address, Entry*> live_;
    std::map<std::string, Address> lastWithName_;
};

} // namespace texelscope::emulator
