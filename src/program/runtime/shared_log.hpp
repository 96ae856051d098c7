#pragma once

#include "program/runtime/races.hpp"
#include "trace/detail.hpp"

namespace texelscope::runtime {

/// One worker's record of a block's shared accesses in a watched launch, for the window's chart.
class SharedLog {
public:
    explicit SharedLog(Worker& worker) : worker_(worker) {}

    void beginBlock();
    void add(const Access& access, std::size_t variable, Address variableStart);
    /// Of the access that was added last.
    void mark(SharedHazard hazard);
    void markRace(const Access& access, const Touch& other);
    void endBlock();

    /// Adds the chart of the first block with a hazard, or else of the first block, to the detail.
    static void keepBest(std::span<Worker* const> crew);

private:
    struct Kept {
        bool isSound = true;
        std::uint64_t block = 0;
        SharedChart chart;
    };

    Worker& worker_;
    bool logs_ = false;
    bool isCut_ = false;
    std::size_t hazards_ = 0;
    std::uint64_t lastBarrier_ = 0;
    std::uint16_t phase_ = 0;
    std::vector<SharedTouch> touches_;
    std::vector<Address> addresses_; ///< of each
    std::optional<Kept> kept_;
};

} // namespace texelscope::runtime
