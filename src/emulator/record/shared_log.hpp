#pragma once

#include "emulator/checks/races.hpp"
#include "trace/detail.hpp"

namespace texelscope::emulator {

/// One worker's record of a block's shared accesses in a launch that is recorded in detail, for the window's chart.
class SharedLog {
public:
    explicit SharedLog(Worker& worker) : worker_(worker) {}

    void beginBlock();
    void add(const Access& access, std::size_t variable, Address variableStart);
    /// Of the access that was added last.
    void mark(SharedHazard hazard);
    void markRace(const Access& access, const Touch& other);
    void endBlock();
    [[nodiscard]] bool hasChart() const { return kept_.has_value(); }

    /// The chart of the first block with a hazard, or else of the first block.
    static std::optional<SharedChart> takeBest(std::span<Worker* const> workers);

private:
    struct Kept {
        bool isSound = true;
        std::uint64_t block = 0;
        SharedChart chart;
    };

    [[nodiscard]] SharedChart chart();

    Worker& worker_;
    bool logs_ = false;
    bool isCut_ = false;
    std::size_t hazards_ = 0;
    std::uint64_t lastBarrier_ = 0;
    std::uint16_t phase_ = 0;
    std::vector<SharedTouch> touches_;
    std::vector<Access> accesses_; ///< of each
    std::optional<Kept> kept_;
};

} // namespace texelscope::emulator
