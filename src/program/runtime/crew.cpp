#include "program/runtime/crew.hpp"

#include "program/runtime/ending.hpp"

#include <deque>
#include <semaphore.h>
#include <thread>

namespace texelscope::runtime {

namespace {

/// Shared variables are tied to their thread, and ending the program must reach each thread, so these are not a
/// library's pool.
class Helper {
public:
    Helper() {
        ::sem_init(&start_, 0, 0);
        ::sem_init(&done_, 0, 0);
        std::thread([this] { serve(); }).detach();
        await(done_);
    }

    [[nodiscard]] Worker& worker() const { return *worker_; }
    void start(std::uint64_t atOnce) {
        atOnce_ = atOnce;
        ::sem_post(&start_);
    }
    void finish() { await(done_); }

private:
    static void await(sem_t& semaphore) {
        while (::sem_wait(&semaphore) != 0) {
        }
    }

    [[noreturn]] void serve() {
        worker_ = &ownWorker();
        while (true) {
            ::sem_post(&done_);
            await(start_);
            worker_->runBlocks(atOnce_, worker_->grid->blocks());
        }
    }

    Worker* worker_ = nullptr;
    std::uint64_t atOnce_ = 1;
    sem_t start_{};
    sem_t done_{};
};

} // namespace

void runOnAllCores(Grid& grid) {
    // Enough threads at a time to hide the cost of taking them, and enough turns to even out the load.
    constexpr std::uint64_t threadsAtOnce = 4096;
    constexpr std::uint64_t turnsForEach = 8;
    const std::uint64_t left = grid.blocks() - grid.nextBlock;
    if (left == 0) return;
    const std::uint64_t cores = std::min<std::uint64_t>(threadLimit(), left);
    const std::uint64_t atOnce =
        std::clamp<std::uint64_t>(left / (cores * turnsForEach), 1, threadsAtOnce / grid.threadsInBlock());
    auto& helpers = immortal<std::deque<Helper>>();
    while (helpers.size() + 1 < cores) helpers.emplace_back();
    for (std::size_t i = 0; i + 1 < cores; ++i) helpers[i].worker().join(grid);
    for (std::size_t i = 0; i + 1 < cores; ++i) helpers[i].start(atOnce);
    ownWorker().runBlocks(atOnce, grid.blocks());
    for (std::size_t i = 0; i + 1 < cores; ++i) helpers[i].finish();
}

} // namespace texelscope::runtime
