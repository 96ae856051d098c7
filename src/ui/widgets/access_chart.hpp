#pragma once

#include "trace/detail.hpp"
#include "ui/widgets/widgets.hpp"

namespace texelscope {

struct ChartedAccess {
    int thread = 0;
    int index = 0;
    int phase = 0;
    bool write = false;
    SharedHazard hazard = SharedHazard::None;
    std::uint32_t caller = 0;
};

/// One block's accesses to one shared array.
struct AccessChart {
    int threads = 0;
    int arraySize = 0;
    std::vector<ChartedAccess> accesses;
};

/// The threads that are on screen.
struct ThreadRange {
    int first;
    int count;

    [[nodiscard]] int end() const { return first + count; }
    [[nodiscard]] bool holds(const ChartedAccess& access) const {
        return access.thread >= first && access.thread < end();
    }
};

/// Offers a slider where there are too many threads to show at once.
ThreadRange chooseThreads(int& firstThread, int threads);

/// Threads down, addresses across, for the accesses between two barriers. Returns the one under the pointer, or null.
const ChartedAccess* drawAccessChart(const AccessChart& chart, int phase, ThreadRange shown);

} // namespace texelscope
